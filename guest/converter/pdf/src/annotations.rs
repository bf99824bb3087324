//! Links, form fields, comments and pinned files.

use crate::content::Interpreter;
use crate::file::Document;
use crate::markup;
use crate::syntax::{Dict, Object, decode_text};
use satchel_layout::{Comment, Field, Link, Page, Rect, Value};

const HIDDEN_FLAGS: u32 = 1 << 1 | 1 << 5;
pub const PASSWORD_FLAG: u32 = 1 << 13;
const PUSH_BUTTON_FLAG: u32 = 1 << 16;
const MAX_FIELD_DEPTH: usize = 16;
/// Annotations can share one long string, so the text taken from those of a page is bounded.
const MAX_TEXT_BYTES: usize = 2 << 20;

pub fn read(document: &Document, page: &Dict, interpreter: &mut Interpreter) {
    let mut text_bytes = 0;
    for annotation in document.get(page, "Annots").array() {
        let annotation = document.resolve_once(annotation).dict();
        text_bytes += add(document, &annotation, interpreter).unwrap_or(0);
        if text_bytes > MAX_TEXT_BYTES {
            return document.note_loss();
        }
    }
}

/// Returns about how many bytes the annotation added to the page.
fn add(document: &Document, annotation: &Dict, interpreter: &mut Interpreter) -> Option<usize> {
    let flags = document.get(annotation, "F").int().unwrap_or(0u32);
    if flags & HIDDEN_FLAGS != 0 || interpreter.hides(annotation) || !document.spend(32) {
        return None;
    }
    let corners = document.numbers(annotation, "Rect")?;
    let rect = interpreter.page_matrix.bounds(corners);
    markup::apply(document, annotation, corners, interpreter);
    let page = &mut interpreter.sheet.page;
    let taken = match document.get(annotation, "Subtype").bytes() {
        b"Popup" => return None,
        b"Link" => Some(add_link(document, annotation, rect, page)?),
        b"Widget" => field_value(document, annotation).map(|value| add_field(value, rect, page)),
        b"FileAttachment" => {
            interpreter.sheet.attachments.push(document.dict(annotation, "FS"));
            Some(0)
        }
        b"FreeText" | b"Stamp" | b"Watermark" => add_comment(document, annotation, rect, page),
        _ => Some(add_comment(document, annotation, rect, page)?),
    };
    // Where the annotation's entries do not tell what it shows, its appearance does.
    let appearance = || document.get(&document.dict(annotation, "AP"), "N");
    if taken.is_none()
        && let Some(form) = appearance().stream()
    {
        interpreter.draw_appearance(form, corners);
    }
    Some(taken.unwrap_or(0) + 64)
}

fn add_link(document: &Document, annotation: &Dict, rect: Rect, page: &mut Page) -> Option<usize> {
    let target = document.get(&document.dict(annotation, "A"), "URI").text();
    let target = Some(target.trim()).filter(|target| !target.is_empty())?;
    page.links.push(Link { rect, target: target.into() });
    Some(target.len())
}

fn add_field(value: Value, rect: Rect, page: &mut Page) -> usize {
    let length = if let Value::Text(text) = &value { text.len() } else { 1 };
    page.fields.extend((length > 0).then_some(Field { rect, value }));
    length
}

fn add_comment(
    document: &Document,
    annotation: &Dict,
    rect: Rect,
    page: &mut Page,
) -> Option<usize> {
    let text = Some(comment_text(document, annotation)).filter(|text| !text.is_empty())?;
    let author = document.get(annotation, "T").text();
    let length = text.len() + author.len();
    page.comments.push(Comment { rect, author, text });
    Some(length)
}

/// The text of a string, or of a stream that stands in for a long one.
fn text_of(document: &Document, value: &Object) -> String {
    let streamed = value.stream().and_then(|stream| document.tolerate(document.read_whole(stream)));
    let bytes = streamed.as_deref().unwrap_or(value.bytes());
    document.spend(bytes.len());
    decode_text(&bytes[..bytes.len().min(MAX_TEXT_BYTES)]).trim().into()
}

pub fn comment_text(document: &Document, annotation: &Dict) -> String {
    let plain = text_of(document, &document.get(annotation, "Contents"));
    if !plain.is_empty() {
        return plain;
    }
    let rich = text_of(document, &document.get(annotation, "RC")).replace("</p>", "\n");
    let between_tags = rich.split('<').map(|piece| piece.split_once('>').map_or(piece, |it| it.1));
    let entities =
        [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#13;", "\n"), ("&amp;", "&")];
    let text: String = between_tags.collect();
    entities.iter().fold(text, |text, (entity, c)| text.replace(entity, c)).trim().into()
}

/// A widget and the fields above it, from which it inherits.
pub fn lineage(document: &Document, widget: &Dict) -> impl Iterator<Item = Dict> {
    let parent = |field: &Dict| Some(document.dict(field, "Parent")).filter(|it| !it.is_empty());
    std::iter::successors(Some(widget.clone()), parent).take(MAX_FIELD_DEPTH)
}

pub fn inherited(document: &Document, widget: &Dict, key: &str) -> Object {
    let owner = lineage(document, widget).find(|it| it.has(key));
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
            let labels = value.list().iter().take(256).map(|it| choice(document, it, &options));
            Some(Value::Text(labels.collect::<Vec<_>>().join(", ")))
        }
        _ => None,
    }
}

/// What a list shows for a chosen value.
fn choice(document: &Document, value: &Object, options: &Object) -> String {
    let value = document.resolve(value);
    let label = |option: &Object| match document.resolve(option).array() {
        [exported, label] if document.resolve(exported) == value => Some(document.resolve(label)),
        _ => None,
    };
    document.spend(options.array().len());
    let label = options.array().iter().find_map(label).unwrap_or(value).text();
    label[..label.floor_char_boundary(1024)].trim().into()
}
