//! Finds a quotation, and the lines of the page that it stands in.
//!
//! The quotation and the text are both *normalized*: reduced to the characters in which a quotation
//! never differs from its source. The normalized text streams through a window that is a little
//! longer than the quotation, so a match may span blocks. The blocks that the window reaches into
//! are kept, to map a match back to their plain text, and from there to lines of Markdown and boxes
//! on the page.

use crate::Page;
use crate::place::{PageBox, Section, areas_of, text_bytes, walk};
use satchel_document::index::{Entry, Kind};
use satchel_io::{Error, Result};
use satchel_markdown::{Reader, plain_text};
use serde::Serialize;
use std::collections::VecDeque;
use std::ops::Range;

/// It also bounds the window.
const MAX_QUOTE_BYTES: usize = 16 << 10;

#[derive(Serialize)]
struct Location<'a> {
    /// Of the lines of Markdown that it touches.
    start: u64,
    end: u64,
    #[serde(flatten)]
    section: &'a Section,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<String>,
    /// One for each line of the page.
    boxes: Vec<PageBox>,
}

/// An entry that a match may reach into.
struct Passage {
    entry: Entry,
    markdown: Vec<u8>,
    plain: String,
    /// Where its normalized text lies in that of the whole text.
    normalized: Range<u64>,
}

pub fn list(reader: &Reader, cursor: u64, quote: &str, page: &mut Page) -> Result<()> {
    let as_plain = plain_text(Kind::Quote, &quote[..quote.floor_char_boundary(MAX_QUOTE_BYTES)]);
    let wanted: String = normalized(&as_plain.text).map(|(_, c)| c).collect();
    if wanted.is_empty() || quote.len() > MAX_QUOTE_BYTES {
        let message =
            format!("The quote must have some text, and at most {MAX_QUOTE_BYTES} bytes.");
        return Err(Error::invalid_argument(message));
    }
    // The normalized text from `window_start` on, and the passages that it comes from.
    let mut window = String::new();
    let mut window_start = 0;
    let mut passages = VecDeque::new();
    let mut last_start = None;
    walk(reader, cursor, |entry, section| {
        let markdown = reader.bytes(entry.span.clone())?;
        let plain = plain_text(entry.kind, &String::from_utf8_lossy(&markdown)).text;
        let start = window_start + window.len() as u64;
        window.extend(normalized(&plain).map(|(_, c)| c));
        let end = window_start + window.len() as u64;
        if end > start {
            passages.push_back(Passage { entry, markdown, plain, normalized: start..end });
        }
        let mut searched = 0;
        for (at, _) in window.match_indices(&wanted) {
            searched = at + wanted.len();
            let found = window_start + at as u64..window_start + searched as u64;
            let location = locate(&passages, found, section);
            // One answer for each line of Markdown, which has the boxes of its first match.
            let is_new = location.start >= cursor
                && last_start.replace(location.start) != Some(location.start);
            if is_new && !page.add(location.start, &location) {
                return Ok(false);
            }
        }
        // Only the end of the window can still be the start of a match.
        let tail_start = window.len().saturating_sub(wanted.len() - 1);
        let passed = window.floor_char_boundary(tail_start).max(searched);
        window.drain(..passed);
        window_start += passed as u64;
        passages.retain(|passage| passage.normalized.end > window_start);
        Ok(true)
    })
}

fn locate<'a>(
    passages: &VecDeque<Passage>,
    found: Range<u64>,
    section: &'a Section,
) -> Location<'a> {
    let mut location =
        Location { start: u64::MAX, end: 0, section, page: None, cells: None, boxes: Vec::new() };
    let is_touched =
        |it: &&Passage| it.normalized.start < found.end && it.normalized.end > found.start;
    for passage in passages.iter().filter(is_touched) {
        let Passage { entry, plain, .. } = passage;
        let part = passage.plain_range(&found);
        let lines = passage.markdown_lines(&part);
        let share = text_bytes(&plain[..part.start])..text_bytes(&plain[..part.end]);
        location
            .boxes
            .extend(areas_of(entry, share, text_bytes(plain)).into_iter().map(PageBox::from));
        (location.start, location.end) = (location.start.min(lines.start), lines.end);
        location.page = location.page.or(entry.page);
        location.cells = location.cells.or(entry.origin.cells.map(|cells| cells.to_string()));
    }
    location
}

impl Passage {
    /// The part of the plain text that a range of the normalized text comes from.
    fn plain_range(&self, found: &Range<u64>) -> Range<usize> {
        let (mut reached, mut part) = (self.normalized.start, None);
        for (source, c) in normalized(&self.plain) {
            if reached >= found.end {
                break;
            }
            if reached >= found.start {
                part.get_or_insert(source.clone()).end = source.end;
            }
            reached += c.len_utf8() as u64;
        }
        part.unwrap_or_default()
    }

    /// The lines of Markdown that a part of the plain text comes from.
    fn markdown_lines(&self, part: &Range<usize>) -> Range<u64> {
        let [first, last] = [part.start, part.end].map(|at| self.plain[..at].matches('\n').count());
        let lines = || self.markdown.split_inclusive(|byte| *byte == b'\n').map(<[u8]>::len);
        let (start, end): (usize, usize) =
            (lines().take(first).sum(), lines().take(last + 1).sum());
        let end = self.markdown[..end].trim_ascii_end().len();
        self.entry.span.start + start as u64..self.entry.span.start + end as u64
    }
}

/// The characters that are compared, each with the bytes that it comes from. A quotation may differ
/// from its source in case, spacing, hyphens, quotation marks and Markdown's marks.
fn normalized(text: &str) -> impl Iterator<Item = (Range<usize>, char)> {
    let counts = |(_, c): &(usize, char)| {
        !c.is_whitespace()
            && !matches!(c, '-' | '‐'..='—' | '−' | '\u{ad}' | '"' | '\'' | '‘'..='„' | '«' | '»')
            && !matches!(c, '*' | '_' | '`' | '~' | '^' | '|' | '\\' | '#')
    };
    let lower =
        |(at, c): (usize, char)| c.to_lowercase().map(move |it| (at..at + c.len_utf8(), it));
    text.char_indices().filter(counts).flat_map(lower)
}
