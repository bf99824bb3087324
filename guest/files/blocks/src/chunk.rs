//! Chunks of about a given number of tokens, for a search index.
//!
//! Blocks are gathered until the next would not fit. A heading starts a new chunk once the present
//! one is half full, and never ends one. A table that does not fit is cut between rows, and goes on
//! under its header. Any other block is cut only if it would fill two chunks: between lines, or
//! else sentences, or else words.

use crate::Page;
use crate::place::{PageBox, Section, areas_of, joined_boxes, text_bytes, walk};
use satchel_document::Area;
use satchel_document::index::{Entry, Kind, RUN_BYTES};
use satchel_io::Result;
use satchel_markdown::{Reader, plain_text};
use satchel_providers::TokenCounter;
use serde::Serialize;
use std::ops::Range;

#[derive(Serialize)]
struct Chunk<'a> {
    /// Markdown.
    text: String,
    tokens: u64,
    start: u64,
    end: u64,
    #[serde(flatten)]
    section: &'a Section,
    headings: Vec<String>,
    pages: Vec<u32>,
    boxes: Vec<PageBox>,
}

/// A block, or a part of one. It is never cut.
struct Unit {
    kind: Kind,
    markdown: String,
    tokens: u64,
    span: Range<u64>,
    page: Option<u32>,
    table_start: Option<u64>,
    areas: Vec<Area>,
    section: Section,
}

struct Chunker<'a> {
    reader: &'a Reader<'a>,
    max_tokens: u64,
    units: Vec<Unit>,
    /// The header that the first unit needs above it.
    header: String,
    tokens: u64,
}

/// Where a long text may be cut, the best first. The empty string cuts between any characters.
const CUT_AFTER: [&str; 5] = ["\n", ". ", "。", " ", ""];
/// A table's header, the line under it, and its first row, which stay together.
const LINES_TO_FIRST_ROW: usize = 3;

pub fn list(reader: &Reader, cursor: u64, max_tokens: u64, page: &mut Page) -> Result<()> {
    let mut chunker =
        Chunker { reader, max_tokens, units: Vec::new(), header: String::new(), tokens: 0 };
    walk(reader, cursor, |entry, section| {
        for unit in chunker.units_of(&entry, section)? {
            if unit.span.end > cursor {
                chunker.add(unit, page)?;
            }
        }
        Ok(page.next.is_none())
    })?;
    chunker.end_chunk(chunker.units.len(), page);
    Ok(())
}

impl Chunker<'_> {
    fn add(&mut self, unit: Unit, page: &mut Page) -> Result<()> {
        let is_heading = |unit: &Unit| unit.kind.heading_level().is_some();
        // The headings after the last other unit belong to what follows them.
        let body_end = self.units.iter().rposition(|unit| !is_heading(unit)).map(|last| last + 1);
        let is_full = self.tokens + unit.tokens > self.max_tokens;
        let is_half_full = 2 * self.tokens >= self.max_tokens;
        let begins_file_or_sheet = matches!(unit.kind, Kind::Sheet | Kind::Member);
        match body_end {
            Some(_) if begins_file_or_sheet => self.end_chunk(self.units.len(), page),
            Some(end) if is_full || (is_heading(&unit) && is_half_full) => {
                self.end_chunk(end, page)
            }
            // Headings alone make a chunk only if they overfill one.
            None if self.tokens > self.max_tokens => self.end_chunk(self.units.len(), page),
            _ => {}
        }
        if let Some(start) = unit.table_start
            && start < unit.span.start
            && self.units.is_empty()
        {
            self.header = header_at(self.reader, start)?;
            self.tokens += TokenCounter::of(&self.header);
        }
        self.tokens += unit.tokens;
        self.units.push(unit);
        Ok(())
    }

    /// Makes a chunk of the first units.
    fn end_chunk(&mut self, count: usize, page: &mut Page) {
        let units: Vec<Unit> = self.units.drain(..count).collect();
        let mut text = std::mem::take(&mut self.header);
        self.tokens = self.units.iter().map(|unit| unit.tokens).sum();
        let (Some(first), Some(last)) = (units.first(), units.last()) else { return };
        let mut reached = first.span.start;
        for unit in &units {
            text.extend([if unit.span.start > reached { "\n" } else { "" }, &unit.markdown]);
            reached = unit.span.end;
        }
        text.truncate(text.trim_end().len());
        let mut pages: Vec<u32> = units.iter().filter_map(|unit| unit.page).collect();
        pages.dedup();
        let is_same_table =
            |a: &Unit, b: &Unit| a.table_start.is_some() && a.table_start == b.table_start;
        let boxes = units.chunk_by(is_same_table).flat_map(|block| {
            let areas: Vec<_> = block.iter().flat_map(|unit| &unit.areas).copied().collect();
            joined_boxes(block[0].kind, &areas)
        });
        let section =
            &units.iter().find(|unit| unit.kind.heading_level().is_none()).unwrap_or(last).section;
        let blank_end = last.markdown.len() - last.markdown.trim_ascii_end().len();
        let chunk = Chunk {
            tokens: TokenCounter::of(&text),
            text,
            start: first.span.start,
            end: last.span.end - blank_end as u64,
            section,
            headings: section.headings(),
            pages,
            boxes: boxes.collect(),
        };
        page.add(chunk.start, &chunk);
    }

    fn units_of(&self, entry: &Entry, section: &Section) -> Result<Vec<Unit>> {
        let bytes = self.reader.bytes(entry.span.clone())?;
        // Each byte that is not UTF-8 becomes one `?`, so that offsets stay right.
        let repaired =
            bytes.utf8_chunks().flat_map(|it| [it.valid().into(), "?".repeat(it.invalid().len())]);
        let markdown: String = repaired.collect();
        let parts = self.cut(entry, &markdown);
        let has_areas = parts.len() > 1 && !entry.origin.areas.is_empty();
        let lengths: Vec<u64> = match has_areas {
            true => {
                parts.iter().map(|part| text_bytes(&plain_text(entry.kind, part).text)).collect()
            }
            false => vec![1; parts.len()],
        };
        let (whole, mut start, mut before) = (lengths.iter().sum(), entry.span.start, 0);
        let unit = |(part, length): (&str, u64)| {
            let (span, share) = (start..start + part.len() as u64, before..before + length);
            (start, before) = (span.end, share.end);
            Unit {
                kind: entry.kind,
                markdown: part.into(),
                tokens: TokenCounter::of(part),
                span,
                page: entry.page,
                table_start: entry.table_start,
                areas: areas_of(entry, share, whole),
                section: section.clone(),
            }
        };
        Ok(parts.into_iter().zip(lengths).map(unit).collect())
    }

    fn cut<'t>(&self, entry: &Entry, markdown: &'t str) -> Vec<&'t str> {
        if entry.kind != Kind::Table {
            return self.cut_text(markdown, &CUT_AFTER);
        }
        let has_header = entry.table_start == Some(entry.span.start);
        if has_header && TokenCounter::of(markdown) <= self.max_tokens {
            return vec![markdown];
        }
        let first_lines = if has_header { LINES_TO_FIRST_ROW } else { 1 };
        let first = markdown.split_inclusive('\n').take(first_lines).map(str::len).sum();
        let (first, rest) = markdown.split_at(first);
        [first].into_iter().chain(rest.split_inclusive('\n')).collect()
    }

    /// Cuts a text that would fill two chunks after each of the first of `ends`, and any part that
    /// still would after each of the next.
    fn cut_text<'t>(&self, text: &'t str, ends: &[&str]) -> Vec<&'t str> {
        match ends.split_first().filter(|_| TokenCounter::of(text) > 2 * self.max_tokens) {
            Some((end, worse)) => {
                let parts = text.split_inclusive(end).filter(|part| !part.is_empty());
                parts.flat_map(|part| self.cut_text(part, worse)).collect()
            }
            None => vec![text],
        }
    }
}

/// The two lines of the header of the table at `start`; nothing if they are very long.
pub fn header_at(reader: &Reader, start: u64) -> Result<String> {
    let mut text = reader.text(start..start + 2 * RUN_BYTES)?;
    text.truncate(text.match_indices('\n').nth(1).map_or(0, |(end, _)| end + 1));
    Ok(text)
}
