//! Finds a phrase in plain text, whatever its case and its line breaks.

use satchel_document::index::Kind;
use satchel_io::{Error, Result};
use satchel_markdown::plain_text;
use std::ops::Range;

/// It also bounds the text that is carried from each line to the next, for a match that spans them.
const MAX_QUERY_BYTES: usize = 2000;
/// Shown on each side of a match.
const CONTEXT_BYTES: usize = 150;

/// The lengths of a number that may be written in groups: from a thousand to what 64 bits hold.
const GROUPED_DIGITS: Range<usize> = 4..20;

#[derive(Default)]
pub struct Matcher {
    /// As it was typed, and as it reads if it was copied from Markdown.
    queries: Vec<String>,
    /// The end of the text so far, in which a match may start.
    tail: String,
}

impl Matcher {
    pub fn new(query: &str) -> Result<Self> {
        if query.trim().is_empty() || query.len() > MAX_QUERY_BYTES {
            let message =
                format!("\"query\" must be some words, of up to {MAX_QUERY_BYTES} bytes.");
            return Err(Error::invalid_argument(message));
        }
        // The `x` keeps a leading `-` or `+` from being read as a list's marker. It is cut off
        // below.
        let unmarked =
            plain_text(Kind::Quote, &format!("x {}", query.trim().trim_start_matches('#'))).text;
        let mut queries = Vec::new();
        for form in [query, &unmarked[1..]] {
            let mut typed = String::new();
            push_as_typed(&mut typed, form);
            queries.push(fold(typed.trim()));
        }
        queries.extend(other_groupings(query.trim()));
        queries.retain(|query| !query.is_empty());
        queries.dedup();
        Ok(Self { queries, tail: String::new() })
    }

    /// No match reaches from the text so far into what follows.
    pub fn end_text(&mut self) {
        self.tail.clear();
    }

    /// The words around the first match that ends in this line. Must see every line.
    pub fn find(&mut self, line: &str) -> Option<String> {
        let mut text = std::mem::take(&mut self.tail);
        let own_start = text.len();
        push_as_typed(&mut text, line);
        push_as_typed(&mut text, " ");
        let tail_start =
            |query: &str, end: usize| text.ceil_char_boundary(end.saturating_sub(query.len() - 1));
        let longest = self.queries.iter().max_by_key(|query| query.len())?;
        self.tail = text[tail_start(longest, text.len())..].into();
        let folded = fold(&text);
        let (start, end) = self.queries.iter().find_map(|query| {
            let from = tail_start(query, own_start);
            folded[from..].find(query).map(|at| (from + at, from + at + query.len()))
        })?;
        // The context does not reach into an earlier line, though the match itself may.
        let earliest = own_start.min(start);
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES).max(earliest));
        let to = text.floor_char_boundary(end + CONTEXT_BYTES);
        let dots = |is_cut| if is_cut { "…" } else { "" };
        let (before, after) = (dots(from > own_start), dots(to < text.trim_end().len()));
        Some(format!("{before}{}{after}", text[from..to].trim()))
    }
}

/// `1577` and `1,577` find each other, and `1.577` and `1 577` too.
fn other_groupings(query: &str) -> Vec<String> {
    let digits = query.replace(',', "");
    if !GROUPED_DIGITS.contains(&digits.len()) || !digits.bytes().all(|byte| byte.is_ascii_digit())
    {
        return Vec::new();
    }
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let all = ["", ",", ".", " ", "'"].map(|mark| groups.join(mark));
    if all.iter().any(|it| it == query) { all.into() } else { Vec::new() }
}

/// Adds `text` as it would be typed: with straight quotes, plain hyphens and single spaces.
fn push_as_typed(typed: &mut String, text: &str) {
    for character in text.chars() {
        match character {
            '‘' | '’' => typed.push('\''),
            '“' | '”' => typed.push('"'),
            '‐'..='—' | '−' => typed.push('-'),
            _ if !character.is_whitespace() => typed.push(character),
            _ if !typed.ends_with(' ') => typed.push(' '),
            _ => {}
        }
    }
}

/// Lower case in which every character keeps its offset.
fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let lower = |c: char| c.to_lowercase().next().filter(|lower| lower.len_utf8() == c.len_utf8());
    text.chars().map(|c| lower(c).unwrap_or(c)).collect()
}
