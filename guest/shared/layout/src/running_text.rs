//! Keeps a paragraph together where a column or a page ends in the middle of it. Footnotes, captions
//! and floating tables give way.
//!
//! Within a page the halves are joined. Across pages each half stays under its own page's marker, so
//! that pages can be cited, and nothing but that marker stands between them.

use crate::flow::marker;
use crate::parts::Part;
use crate::text::{Vocabulary, script};
use satchel_document::{Block, Role, Style};

/// How far back the start of a cut paragraph is looked for, in parts.
const MAX_ASIDES: usize = 12;
/// Type that is smaller by this share is a note's, and type that differs by less is the same.
const SIZE_STEP: f32 = 0.05;
/// In ems: a narrower paragraph is a label.
const MIN_WIDTH: f32 = 10.0;
/// In ems: a paragraph that is taller has several lines.
const TWO_LINES: f32 = 2.0;
/// In ems: the gap between two lines of one paragraph.
const LINE_GAP: f32 = 0.5;
/// A last line with this share of the paragraph's width has ended for want of room.
const FULL_LINE: f32 = 0.85;

/// The paragraph in whose middle a page has ended.
#[derive(Clone, Copy)]
pub(crate) struct OpenParagraph {
    page: u32,
    size: f32,
}

/// Joins up the paragraphs that the end of a column has cut, or a box that they flow around.
/// What stood between the halves then follows the whole.
pub(crate) fn join_cut_paragraphs(parts: Vec<Part>, vocabulary: &Vocabulary) -> Vec<Part> {
    let mut mended: Vec<Part> = Vec::with_capacity(parts.len());
    for part in parts {
        if let Block::Paragraph(Role::Body, rest) = &part.block
            && let Some(start) =
                mended.iter_mut().rev().take(MAX_ASIDES).find(|start| !is_aside(start, part.size))
            && leads_to(start, &part)
            && let are_tall = start.rect.height().min(part.rect.height()) > TWO_LINES * part.size
            && let Block::Paragraph(Role::Body | Role::Item { .. }, text) = &mut start.block
            && runs_on(text.as_str(), rest.as_str(), are_tall)
        {
            if vocabulary.close_line(text, rest.as_str()) {
                text.push(" ", Style::PLAIN);
            }
            text.append(rest);
            start.rect = part.rect;
            start.origin.extend(&part.origin);
        } else {
            mended.push(part);
        }
    }
    mended
}

/// Puts the rest of the paragraph that was `open` first, and one that this page leaves open last.
pub(crate) fn bridge_pages(
    parts: &mut [Part],
    page: u32,
    body: f32,
    open: &mut Option<OpenParagraph>,
) {
    if let Some(open) = open.take().filter(|open| open.page.wrapping_add(1) == page)
        && let Some(at) = parts.iter().take(MAX_ASIDES).position(|it| !is_aside(it, open.size))
        && text_of(&parts[at]).is_some_and(|text| text.starts_with(char::is_lowercase))
    {
        parts[..=at].rotate_right(1);
    }
    let Some(at) = parts.iter().rposition(|part| !is_aside(part, body)) else { return };
    let last = &parts[at];
    let is_full = matches!(&last.origin.areas[..], [.., above, line]
        if line.right - line.left > FULL_LINE * (above.right - above.left));
    let is_cut = text_of(last).is_some_and(|text| is_open(text) || text.ends_with('-'));
    // A table that has no caption is what the paragraph leads up to.
    let introduces = parts.get(at + 1).is_some_and(|next| matches!(next.block, Block::Table(_)));
    if is_full && is_cut && !introduces && last.rect.width() > MIN_WIDTH * last.size {
        *open = Some(OpenParagraph { page, size: last.size });
        parts[at..].rotate_left(1);
    }
}

fn text_of(part: &Part) -> Option<&str> {
    match &part.block {
        Block::Paragraph(Role::Body, text) => Some(text.as_str()),
        _ => None,
    }
}

/// Whether it is a note, a caption, a picture or a table, which running text of `size` may pass by.
fn is_aside(part: &Part, size: f32) -> bool {
    match &part.block {
        Block::Paragraph(Role::Body | Role::Item { .. }, text) => {
            part.size < (1.0 - SIZE_STEP) * size || marker::is_caption(text.as_str())
        }
        Block::Table(_) => true,
        _ => false,
    }
}

/// Whether `next` starts a column further on, or stands right below `part`.
fn leads_to(part: &Part, next: &Part) -> bool {
    let (rect, em) = (part.rect, next.size);
    let is_next_column =
        next.rect.top < rect.bottom - TWO_LINES * em && next.rect.left >= rect.right;
    let is_below = (0.0..LINE_GAP * em).contains(&(next.rect.top - rect.bottom))
        && (next.rect.left - rect.left).abs() < em;
    (part.size - em).abs() < SIZE_STEP * em
        && rect.width() > MIN_WIDTH * em
        && (is_next_column || is_below)
}

fn is_open(text: &str) -> bool {
    text.ends_with(|c: char| c.is_lowercase() || c == ',' || script::is_caseless(c))
}

/// Whether `rest` goes on with a sentence. Between paragraphs of several lines, an open end is enough.
fn runs_on(text: &str, rest: &str, are_tall: bool) -> bool {
    !script::ends_sentence(text)
        && (rest.starts_with(char::is_lowercase) || (are_tall && is_open(text)))
}
