//! `search_upload`.

use crate::matcher::Matcher;
use crate::{Input, Reply, max_answer_bytes};
use satchel_document::index::{Kind, RUN_BYTES};
use satchel_io::{PageSet, Result};
use satchel_json::quote;
use satchel_library::{Text, caveat_line, unless_fault};
use satchel_markdown::{PlainText, Syntax, plain_text};
use std::collections::BTreeSet;

const MAX_HITS: usize = 50;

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
        self.matcher.end_text();
        let (reader, cursor) = (text.reader()?, self.cursor.saturating_sub(start));
        // From a little before the cursor, since a match may start there.
        for entry in text.entries(&reader, |segment| segment.span.end + RUN_BYTES > cursor) {
            let entry = entry?;
            if entry.kind.is_marker() {
                pages.extend(entry.page.filter(|page| Some(*page) <= text.page_count));
                self.matcher.end_text();
            }
            let markdown = reader.text(entry.span.clone())?;
            for (index, line) in (0..).zip(searched_lines(text.syntax, entry.kind, markdown)) {
                // No entry has more lines than bytes, so this is the line's own number.
                let offset = start + entry.span.start + index;
                if let Some(snippet) = self.matcher.find(&line).filter(|_| offset >= self.cursor) {
                    let page = entry.page.map(|page| format!("page {page}, ")).unwrap_or_default();
                    self.add(
                        offset,
                        &format!("\n- {place}{page}line {}: {snippet}", entry.line + index),
                    );
                }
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

/// An entry's lines as a person reads them, with the targets of their links.
fn searched_lines(syntax: Syntax, kind: Kind, markdown: String) -> Vec<String> {
    let PlainText { text, links } = match syntax {
        Syntax::Markdown => plain_text(kind, &markdown),
        Syntax::Plain => PlainText { text: markdown, links: Vec::new() },
    };
    let line = |line: &str| match kind {
        Kind::Table if !line.is_empty() => format!("| {} |", line.replace('\t', " | ")),
        _ => line.into(),
    };
    let mut lines: Vec<String> = text.split('\n').map(line).collect();
    for (index, target) in links {
        lines.get_mut(index).into_iter().for_each(|line| line.extend([" (", &target, ")"]));
    }
    lines
}
