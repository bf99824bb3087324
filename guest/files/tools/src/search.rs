//! `search_upload`.

use crate::{Input, Reply, max_answer_bytes};
use satchel_io::{Error, PageSet, Result};
use satchel_json::quote;
use satchel_library::lines::Piece;
use satchel_library::{Text, caveat_line, unless_fault};
use std::collections::BTreeSet;

const MAX_QUERY_BYTES: usize = 500;
const MAX_HITS: usize = 50;
/// Shown on each side of a match.
const CONTEXT_BYTES: usize = 100;

pub(crate) fn run(input: &Input) -> Result<Reply> {
    let (name, text) = input.readable()?;
    let mut search = Search {
        matcher: Matcher::new(&input.required("query")?)?,
        cursor: input.cursor()?,
        max_bytes: max_answer_bytes(input.session),
        ..Search::default()
    };
    let unread = unread_pages(&text, &search.scan(&text, "")?);
    let mut lost = 0;
    for (file, text) in input.linked_members()? {
        match unless_fault(text)? {
            Ok(text) => drop(search.scan(&text, &format!("file {}, ", quote(&file)))?),
            Err(_) => lost += 1,
        }
    }
    let mut caveats = String::new();
    if search.total == 0 && search.cursor == 0 {
        caveats = unread.unwrap_or_default() + &text.caveats;
    }
    if lost > 0 {
        caveats += &format!(" {lost} of the files in it are gone, and were not searched.");
    }
    Ok(search.answer(&name, &caveat_line(&caveats)).into())
}

/// A sentence on the pages that the text does not hold.
fn unread_pages(text: &Text, seen: &BTreeSet<u32>) -> Option<String> {
    let count = text.page_count.filter(|_| !seen.is_empty())?;
    let starts = seen.iter().map(|page| page.saturating_add(1));
    let ends = seen.iter().map(|page| page.saturating_sub(1)).chain([count]);
    let unread = PageSet::of_ranges([1].into_iter().chain(starts).zip(ends).collect());
    let verb = if unread.is_single() { "was" } else { "were" };
    (!unread.is_empty()).then(|| format!(" {} of {count} {verb} never read.", unread.label()))
}

/// Goes through texts in turn. Offsets count through all of them.
#[derive(Default)]
struct Search {
    matcher: Matcher,
    cursor: u64,
    max_bytes: usize,
    /// Where the text that comes next starts.
    start: u64,
    hits: String,
    total: usize,
    /// The first hit that found no room.
    next: Option<u64>,
}

impl Search {
    /// `place` stands before each hit. Returns the pages that it went through.
    fn scan(&mut self, text: &Text, place: &str) -> Result<BTreeSet<u32>> {
        let (start, mut pages) = (self.start, BTreeSet::new());
        self.start += text.source.size();
        if self.start <= self.cursor {
            return Ok(pages);
        }
        self.matcher.tail.clear();
        let mut lines = text.lines();
        while let Some(piece) = lines.next()? {
            let offset = start + piece.offset;
            pages.extend(
                piece.page.filter(|page| piece.is_marker && Some(*page) <= text.page_count),
            );
            if let Some(snippet) = self.matcher.find(&piece).filter(|_| offset >= self.cursor) {
                let page = piece.page.map(|page| format!("page {page}, ")).unwrap_or_default();
                self.add(offset, &format!("\n- {place}{page}line {}: {snippet}", piece.line));
            }
        }
        Ok(pages)
    }

    fn add(&mut self, offset: u64, hit: &str) {
        self.total += 1;
        let is_full = self.total > 1 && self.hits.len() + hit.len() > self.max_bytes;
        match self.next {
            Some(_) => {}
            None if is_full || self.total > MAX_HITS => self.next = Some(offset),
            None => self.hits += hit,
        }
    }

    fn answer(&self, name: &str, caveat: &str) -> String {
        let Self { hits, total, next, .. } = self;
        let further = if self.cursor > 0 { " further" } else { "" };
        let found = match total {
            0 => format!("No{further} line of {name} has that text. Try fewer words."),
            1 => format!("1{further} line of {name} matches:{hits}"),
            _ => format!("{total}{further} lines of {name} match:{hits}"),
        };
        let more = next.map(|next| format!("\n[More follow. Call again with \"cursor\": {next}.]"));
        format!("{found}{caveat}{}", more.unwrap_or_default())
    }
}

/// Finds a phrase whatever its case, its emphasis and its line breaks.
#[derive(Default)]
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
