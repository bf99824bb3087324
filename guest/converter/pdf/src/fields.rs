//! Form fields. A field is shown by a widget annotation, which inherits entries from its parents.

use crate::annotations::text_of;
use crate::file::Document;
use crate::syntax::{Dict, Object};
use satchel_layout::Value;

/// Bits of a field's `Ff` entry.
pub const MULTILINE_FLAG: u32 = 1 << 12;
pub const PASSWORD_FLAG: u32 = 1 << 13;
const PUSH_BUTTON_FLAG: u32 = 1 << 16;
pub const COMB_FLAG: u32 = 1 << 24;
/// Ends a chain of parents that forms a loop.
const MAX_FIELD_DEPTH: usize = 16;
/// Together these bound the text of a list in which several entries are chosen.
const MAX_CHOICES: usize = 256;
const MAX_CHOICE_BYTES: usize = 1024;

/// A widget and the fields above it, from which it inherits.
pub fn field_chain(document: &Document, widget: &Dict) -> impl Iterator<Item = Dict> {
    let parent = |field: &Dict| Some(document.dict(field, "Parent")).filter(|it| !it.is_empty());
    std::iter::successors(Some(widget.clone()), parent).take(MAX_FIELD_DEPTH)
}

/// An entry of the widget, or of the nearest field above it that has one.
pub fn inherited(document: &Document, widget: &Dict, key: &str) -> Object {
    let owner = field_chain(document, widget).find(|it| it.has(key));
    owner.map(|field| document.get(&field, key)).unwrap_or_default()
}

/// `None` if only the widget's appearance can tell what it shows.
pub fn field_value(document: &Document, widget: &Dict) -> Option<Value> {
    let inherited = |key: &str| inherited(document, widget, key);
    let (value, flags) = (inherited("V"), inherited("Ff").int().unwrap_or(0u32));
    match inherited("FT").bytes() {
        b"Btn" if flags & PUSH_BUTTON_FLAG != 0 => Some(Value::Text(String::new())),
        b"Btn" => {
            let shown = document.get(widget, "AS");
            let states = document.dict(&document.dict(widget, "AP"), "N");
            let has_state = states.is_empty() || !states.raw(value.bytes()).is_null();
            let state = if shown.is_null() && has_state { value } else { shown };
            Some(Value::Check(!state.bytes().is_empty() && !state.is("Off")))
        }
        b"Tx" if flags & PASSWORD_FLAG != 0 => Some(Value::Text(String::new())),
        b"Tx" if !value.is_null() => Some(Value::Text(text_of(document, &value))),
        b"Ch" if !value.is_null() => {
            let options = inherited("Opt");
            let labels = value
                .list()
                .iter()
                .take(MAX_CHOICES)
                .map(|it| choice_label(document, it, &options));
            Some(Value::Text(labels.collect::<Vec<_>>().join(", ")))
        }
        _ => None,
    }
}

/// What a list shows for a chosen value.
fn choice_label(document: &Document, value: &Object, options: &Object) -> String {
    let value = document.resolve(value);
    let label = |option: &Object| match document.resolve(option).array() {
        [exported, label] if document.resolve(exported) == value => Some(document.resolve(label)),
        _ => None,
    };
    document.spend(options.array().len());
    let label = options.array().iter().find_map(label).unwrap_or(value).text();
    label[..label.floor_char_boundary(MAX_CHOICE_BYTES)].trim().into()
}
