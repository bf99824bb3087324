//! Reads a page's annotations: links, the values of form fields, comments and attached files.

use crate::content::Interpreter;
use crate::fields::field_value;
use crate::file::Document;
use crate::markup;
use crate::syntax::{Dict, Object, decode_text};
use satchel_layout::{Comment, Field, Link, Page, Rect, Value};

/// The flags Hidden and NoView.
const HIDDEN_FLAGS: u32 = 1 << 1 | 1 << 5;
/// Annotations can share one long string, so the text taken from those of a page is bounded.
const MAX_TEXT_BYTES: usize = 2 << 20;
/// What an annotation counts towards that bound, besides its text.
const ANNOTATION_BYTES: usize = 64;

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
    let page = &mut interpreter.content.page;
    let added_bytes = match document.get(annotation, "Subtype").bytes() {
        b"Popup" => return None,
        b"Link" => Some(add_link(document, annotation, rect, page)?),
        b"Widget" => field_value(document, annotation).map(|value| add_field(value, rect, page)),
        b"FileAttachment" => {
            interpreter.content.attachments.push(document.dict(annotation, "FS"));
            Some(0)
        }
        b"FreeText" | b"Stamp" | b"Watermark" => add_comment(document, annotation, rect, page),
        _ => Some(add_comment(document, annotation, rect, page)?),
    };
    // Where the annotation's entries do not tell what it shows, its appearance does.
    let appearance = || document.get(&document.dict(annotation, "AP"), "N");
    if added_bytes.is_none()
        && let Some(form) = appearance().stream()
    {
        interpreter.draw_appearance(form, corners);
    }
    Some(added_bytes.unwrap_or(0) + ANNOTATION_BYTES)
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
pub fn text_of(document: &Document, value: &Object) -> String {
    let streamed = value.stream().and_then(|stream| document.tolerate(document.read_whole(stream)));
    let bytes = streamed.as_deref().unwrap_or(value.bytes());
    document.spend(bytes.len());
    decode_text(&bytes[..bytes.len().min(MAX_TEXT_BYTES)]).trim().into()
}

/// A comment's plain text, or else its rich text without the XHTML tags.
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
