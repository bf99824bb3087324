//! `search_upload`.

use super::{Input, Reply, max_answer_bytes};
use crate::lines::{Lines, Piece};
use satchel_io::{Error, Result};

const MAX_QUERY_BYTES: usize = 500;
const MAX_HITS: usize = 50;
/// Shown on each side of a match.
const CONTEXT_BYTES: usize = 100;

pub(super) fn run(input: &Input) -> Result<Reply> {
    let (name, text) = input.readable()?;
    let mut matcher = Matcher::new(&input.required("query")?)?;
    let (cursor, max_bytes) = (input.cursor()?, max_answer_bytes(input.session));
    let mut lines = Lines::new(&*text.source, text.is_paged);
    let (mut hits, mut total, mut next) = (String::new(), 0, None);
    while let Some(piece) = lines.next()? {
        let Some(snippet) = matcher.find(&piece).filter(|_| piece.offset >= cursor) else {
            continue;
        };
        total += 1;
        if next.is_none() {
            let page = piece.page.map(|page| format!("page {page}, ")).unwrap_or_default();
            let hit = format!("\n- {page}line {}: {snippet}", piece.line);
            if total > MAX_HITS || (total > 1 && hits.len() + hit.len() > max_bytes) {
                next = Some(piece.offset);
            } else {
                hits += &hit;
            }
        }
    }
    let more = next.map(|next| format!("\n[More follow. Call again with \"cursor\": {next}.]"));
    let further = if cursor > 0 { " further" } else { "" };
    Ok(match total {
        0 => format!("No{further} line of {name} has that text. Try fewer words."),
        1 => format!("1{further} line of {name} matches:{hits}"),
        _ => format!("{total}{further} lines of {name} match:{hits}{}", more.unwrap_or_default()),
    }
    .into())
}

/// Finds a phrase whatever its case, its emphasis and its line breaks.
struct Matcher {
    query: String,
    /// The end of the text so far, in which a match may start.
    tail: String,
}

impl Matcher {
    fn new(query: &str) -> Result<Self> {
        let mut plain = String::new();
        push_plain(&mut plain, query);
        let query = fold(plain.trim());
        if query.is_empty() || query.len() > MAX_QUERY_BYTES {
            let message =
                format!("\"query\" must be a word or phrase of up to {MAX_QUERY_BYTES} bytes.");
            return Err(Error::invalid_argument(message));
        }
        Ok(Self { query, tail: String::new() })
    }

    /// The words around the first match that ends in this piece. Must see every piece.
    fn find(&mut self, piece: &Piece) -> Option<String> {
        let mut text = std::mem::take(&mut self.tail);
        if piece.is_marker {
            return None;
        }
        let own_start = text.len();
        push_plain(&mut text, &piece.text);
        self.tail =
            text[text.ceil_char_boundary(text.len().saturating_sub(self.query.len() - 1))..].into();
        let start = fold(&text).find(&self.query)?;
        let from = start.saturating_sub(CONTEXT_BYTES).max(own_start.min(start));
        let from = text.floor_char_boundary(from);
        let to = text.floor_char_boundary(start + self.query.len() + CONTEXT_BYTES);
        let dots = |is_cut| if is_cut { "…" } else { "" };
        let (before, after) = (dots(from > own_start), dots(to < text.trim_end().len()));
        Some(format!("{before}{}{after}", text[from..to].trim()))
    }
}

/// Without Markdown's escapes and emphasis, and with the spaces and marks of a keyboard.
fn push_plain(plain: &mut String, text: &str) {
    for character in text.chars() {
        match character {
            '\\' | '*' | '`' => {}
            '‘' | '’' => plain.push('\''),
            '“' | '”' => plain.push('"'),
            '‐'..='—' | '−' => plain.push('-'),
            _ if !character.is_whitespace() => plain.push(character),
            _ if !plain.ends_with(' ') => plain.push(' '),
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
