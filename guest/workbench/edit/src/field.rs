//! A form's field: what it is, what it takes, and what it holds.

use crate::objects::{self, array, dictionary, get, resolve, text};
use lopdf::{Dictionary, Document, Object, ObjectId};
use satchel_io::{Error, Result};
use serde_json::Value;

// The bits of a field's flags, `Ff`.
pub const READ_ONLY: u32 = 1;
pub const MULTILINE: u32 = 1 << 12;
pub const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;
pub const DROP_DOWN: u32 = 1 << 17;
pub const EDITABLE: u32 = 1 << 18;
pub const MULTI_SELECT: u32 = 1 << 21;
pub const COMB: u32 = 1 << 24;
const INHERITED: [&str; 7] = ["FT", "Ff", "V", "DA", "Q", "Opt", "MaxLen"];
/// Fields that seem to nest deeper are a loop.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    List,
    /// A check box, or a group of which one can be on.
    Boxes,
    Signature,
}

pub struct Choice {
    /// For a box, the name of its state.
    pub stored: Object,
    pub name: String,
    /// What a person reads, if that differs.
    pub label: String,
}

pub struct Field {
    pub id: ObjectId,
    pub name: String,
    pub label: String,
    pub kind: Kind,
    pub flags: u32,
    /// Its own entries, with those that it inherits.
    pub entries: Dictionary,
    pub widgets: Vec<ObjectId>,
    /// For boxes, one for each widget.
    pub choices: Vec<Choice>,
}

/// What a field is to hold.
pub enum Filling {
    Text(String),
    /// Indices among its choices.
    Chosen(Vec<usize>),
}

/// Adds the fields at and below `id` to `all`. `prefix` is the name of its parent, and `inherited`
/// has the parent's entries.
pub fn collect(
    document: &Document,
    id: ObjectId,
    prefix: &str,
    inherited: &Dictionary,
    depth: usize,
    all: &mut Vec<Field>,
) {
    let Ok(own) = document.get_dictionary(id) else { return };
    let mut entries = own.clone();
    for (key, value) in inherited {
        if !own.has(key) && INHERITED.iter().any(|it| it.as_bytes() == key) {
            entries.set(key.clone(), value.clone());
        }
    }
    let name = [prefix, &text(get(document, own, "T"))].join(".").trim_matches('.').to_owned();
    let kids = array(document, own, "Kids").iter().filter_map(|kid| kid.as_reference().ok());
    let is_field = |kid: &ObjectId| {
        document.get_dictionary(*kid).is_ok_and(|it| it.has(b"T") || it.has(b"Kids"))
    };
    let (fields, mut widgets): (Vec<_>, Vec<_>) = kids.partition(is_field);
    widgets.extend((!own.has(b"Kids")).then_some(id));
    for kid in fields.into_iter().filter(|_| depth < MAX_DEPTH) {
        collect(document, kid, &name, &entries, depth + 1, all);
    }
    all.extend(Field::new(document, id, name, entries, widgets));
}

impl Field {
    fn new(
        document: &Document,
        id: ObjectId,
        name: String,
        entries: Dictionary,
        widgets: Vec<ObjectId>,
    ) -> Option<Self> {
        let flags = get(document, &entries, "Ff").as_i64().unwrap_or(0) as u32;
        let kind = match get(document, &entries, "FT").as_name().ok()? {
            b"Tx" => Kind::Text,
            b"Ch" => Kind::List,
            b"Btn" if flags & PUSH_BUTTON == 0 => Kind::Boxes,
            b"Sig" => Kind::Signature,
            _ => return None,
        };
        let options =
            array(document, &entries, "Opt").iter().map(|option| resolve(document, option));
        let choices = match kind {
            Kind::Boxes => {
                let mut names = options.map(text);
                widgets
                    .iter()
                    .map(|widget| choice_of_box(document, *widget, names.next()))
                    .collect()
            }
            _ => options.map(|option| choice_of_list(document, option)).collect(),
        };
        // Some programs fill the tooltip with the name.
        let tip = Some(text(get(document, &entries, "TU")))
            .filter(|tip| !tip.is_empty() && !name.ends_with(tip.as_str()));
        let mut field =
            Self { id, name, label: String::new(), kind, flags, entries, widgets, choices };
        let near = label_near(document, *field.widgets.first()?);
        field.label = tip.unwrap_or(if field.is_group() { String::new() } else { near });
        Some(field)
    }

    /// Whether it is a group of options, and not one check box.
    pub fn is_group(&self) -> bool {
        self.kind == Kind::Boxes
            && self.choices.iter().any(|choice| choice.stored != self.choices[0].stored)
    }

    pub fn max_length(&self, document: &Document) -> Option<usize> {
        objects::number(document, &self.entries, "MaxLen")
            .map(|it| it as usize)
            .filter(|it| *it > 0)
    }

    pub fn current(&self, document: &Document) -> Filling {
        let value = get(document, &self.entries, "V");
        let values = value.as_array().map_or(std::slice::from_ref(value), |all| all);
        let values: Vec<_> = values.iter().map(text).collect();
        let chosen =
            (0..self.choices.len()).filter(|at| values.contains(&text(&self.choices[*at].stored)));
        match chosen.collect::<Vec<_>>() {
            chosen if self.kind == Kind::Boxes || !chosen.is_empty() => Filling::Chosen(chosen),
            _ => Filling::Text(values.join(", ")),
        }
    }

    /// Fails, with what it would take, for a value that it cannot hold.
    pub fn accept(&self, document: &Document, value: &Value) -> Result<Filling> {
        let refuse = |reason: String| {
            Err(Error::invalid_argument(format!("The field {:?} {reason}.", self.name)))
        };
        let given = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let words: Vec<_> = match value {
            Value::Null => Vec::new(),
            Value::Array(all) => all.iter().map(given).collect(),
            one => Vec::from_iter(Some(given(one)).filter(|it| !it.is_empty())),
        };
        let chosen: Option<Vec<_>> = words.iter().map(|word| self.find_choice(word)).collect();
        let text = words.join(", ");
        let is_any = |all: &[&str]| words.len() == 1 && all.contains(&&*words[0].to_lowercase());
        match (self.kind, chosen) {
            (Kind::Signature, _) => refuse("is for a signature, and cannot be filled".into()),
            _ if self.flags & READ_ONLY != 0 => refuse("is read-only".into()),
            (Kind::Text, _) => {
                match self.max_length(document).filter(|max| text.chars().count() > *max) {
                    Some(max) => refuse(format!("takes {max} characters at most")),
                    None if self.flags & MULTILINE == 0 => {
                        Ok(Filling::Text(text.replace(['\r', '\n'], " ")))
                    }
                    None => Ok(Filling::Text(text)),
                }
            }
            (_, Some(chosen))
                if chosen.len() <= 1
                    || (self.kind == Kind::List && self.flags & MULTI_SELECT != 0) =>
            {
                Ok(Filling::Chosen(chosen))
            }
            (Kind::List, None) if self.flags & EDITABLE != 0 => Ok(Filling::Text(text)),
            (Kind::Boxes, _) if is_any(&["false", "off", "no", "0"]) => {
                Ok(Filling::Chosen(Vec::new()))
            }
            (Kind::Boxes, _) if !self.is_group() && is_any(&["true", "on", "yes", "x", "1"]) => {
                Ok(Filling::Chosen(vec![0]))
            }
            _ => refuse(format!("has no choice {text:?}. It takes {}", self.takes(document))),
        }
    }

    fn find_choice(&self, wanted: &str) -> Option<usize> {
        let is_like = |it: &str| it.trim().to_lowercase() == wanted.trim().to_lowercase();
        let find = |test: &dyn Fn(&Choice) -> bool| self.choices.iter().position(test);
        find(&|it| it.name == wanted)
            .or_else(|| find(&|it| is_like(&it.name)))
            .or_else(|| find(&|it| is_like(&it.label)))
    }
}

fn choice_of_list(document: &Document, option: &Object) -> Choice {
    let (stored, label) = match option.as_array().map(Vec::as_slice) {
        Ok([stored, label]) => (resolve(document, stored), resolve(document, label)),
        _ => (option, option),
    };
    Choice { stored: stored.clone(), name: text(stored), label: text(label) }
}

/// Where the field lists names, the states are only their indices.
fn choice_of_box(document: &Document, widget: ObjectId, name: Option<String>) -> Choice {
    let own = document.get_dictionary(widget).cloned().unwrap_or_default();
    let states = dictionary(document, &dictionary(document, &own, "AP"), "N");
    let state = states.iter().map(|(state, _)| &state[..]).find(|state| *state != b"Off");
    let stored = Object::Name(state.unwrap_or(b"Yes").into());
    Choice {
        name: name.unwrap_or_else(|| text(&stored)),
        stored,
        label: label_near(document, widget),
    }
}

/// The words on the page beside it, which the converter has found.
fn label_near(document: &Document, widget: ObjectId) -> String {
    let label = document
        .get_dictionary(widget)
        .and_then(|it| it.get(satchel_io::LABEL_KEY.as_bytes())?.as_str());
    String::from_utf8_lossy(label.unwrap_or_default()).into()
}
