//! `read_upload`.

use crate::{Input, Reply, max_answer_bytes, more_text, range};
use satchel_blocks::{Lines, Piece, header_at, last_line};
use satchel_document::index::{self, Entry, Segment};
use satchel_io::{Error, PageSet, Result};
use satchel_library::{Text, caveat_line};
use satchel_markdown::Reader;

/// So many headings are named to a model that asked for a sheet that does not exist.
const LISTED_HEADINGS: usize = 40;

pub(crate) fn run(input: &Input) -> Result<Reply> {
    if let Some(range) = input.text("range")? {
        return Ok(range::read(input, &range)?.into());
    }
    let (name, text) = input.readable()?;
    let selection = Selection { pages: input.ranges("pages")?, lines: input.ranges("lines")? };
    let mut section = input.text("sheet")?.map(Section::named);
    let (cursor, max_bytes) = (input.cursor()?, max_answer_bytes(input.session));
    let caveats = if cursor == 0 { caveat_line(&text.caveats) } else { String::new() };
    let (reader, mut excerpt) = (text.reader()?, Excerpt::default());
    let has_section = section.is_some();
    let is_wanted = |segment: &Segment| {
        (segment.span.end > cursor && selection.may_be_in(segment))
            || (has_section && segment.has_headings)
    };
    for entry in text.entries(&reader, is_wanted) {
        let entry = entry?;
        let is_in_section = section.as_mut().is_none_or(|section| section.holds(&entry));
        if !is_in_section || entry.next <= cursor || !is_chosen(&selection.pages, entry.page) {
            continue;
        }
        for piece in Lines::of(&reader, &entry) {
            let piece = piece?;
            if piece.end <= cursor || !is_chosen(&selection.lines, piece.line.try_into().ok()) {
                continue;
            }
            if !excerpt.text.is_empty() && excerpt.text.len() + piece.text.len() > max_bytes {
                let more = more_text(piece.offset);
                return Ok((excerpt.headed(&name) + &caveats + &more).into());
            }
            excerpt.push(&piece, &entry, &reader)?;
        }
    }
    if excerpt.text.is_empty() {
        return Err(nothing_in(&name, &text, &reader, section)?);
    }
    Ok((excerpt.headed(&name) + &caveats).into())
}

#[derive(Default)]
struct Excerpt {
    text: String,
    first_line: u64,
    last_line: u64,
    /// The page on which it starts, unless it starts with that page's marker.
    page: Option<u32>,
    /// Of the last table that it has rows of.
    table_start: Option<u64>,
}

impl Excerpt {
    /// Rows that come without the start of their table get its header.
    fn push(&mut self, piece: &Piece, entry: &Entry, reader: &Reader) -> Result<()> {
        let is_first = self.text.is_empty();
        if let Some(start) = entry.table_start.filter(|_| piece.text.starts_with('|'))
            && self.table_start.replace(start) != Some(start)
            && piece.offset > start
        {
            let header = header_at(reader, start)?;
            self.text += &header[..header.floor_char_boundary((piece.offset - start) as usize)];
        }
        if is_first {
            let is_marker = entry.kind.is_marker() && piece.offset == entry.span.start;
            (self.first_line, self.page) = (piece.line, entry.page.filter(|_| !is_marker));
        }
        self.last_line = piece.line;
        self.text += &piece.text;
        Ok(())
    }

    fn headed(&self, name: &str) -> String {
        let Self { text, first_line, last_line, page, .. } = self;
        let page = page.map(|page| format!(", from within page {page}")).unwrap_or_default();
        format!("[{name}, lines {first_line}-{last_line}{page}]\n{text}")
    }
}

struct Selection {
    pages: Option<PageSet>,
    lines: Option<PageSet>,
}

impl Selection {
    fn may_be_in(&self, segment: &Segment) -> bool {
        let [first, last] = [segment.lines.start(), segment.lines.end()]
            .map(|line| (*line).try_into().unwrap_or(u32::MAX));
        self.pages.as_ref().is_none_or(|pages| pages.meets(&segment.pages))
            && self.lines.as_ref().is_none_or(|lines| lines.meets(&(first..=last)))
    }
}

/// Whether `number` is among those `chosen`. With no choice, all are.
fn is_chosen(chosen: &Option<PageSet>, number: Option<u32>) -> bool {
    chosen.as_ref().is_none_or(|chosen| number.is_some_and(|number| chosen.contains(number)))
}

/// The error for a selection that holds no text. It says what the file has instead.
fn nothing_in(name: &str, text: &Text, reader: &Reader, section: Option<Section>) -> Result<Error> {
    let is_last = |segment: &Segment| text.pages.is_some() || segment.span.end == reader.size();
    let last = text.entries(reader, is_last).last().transpose()?.unwrap_or_default();
    let pages = last.page.map_or("no pages".into(), |pages| format!("pages up to {pages}"));
    let (lines, caveats) = (last_line(reader, &last)?, &text.caveats);
    let mut message =
        format!("There is no such text. {name} has {lines} lines and {pages}.{caveats}");
    if let Some(section) = section {
        message += &format!(" Its first headings: {}.", section.headings.join("; "));
    }
    Ok(Error::not_found(message))
}

/// From a heading to the next one of its level or above. Each sheet has a heading.
#[derive(Default)]
struct Section {
    wanted: String,
    /// The level of the wanted heading, while under it.
    level: Option<u8>,
    headings: Vec<String>,
}

impl Section {
    fn named(name: String) -> Self {
        Self { wanted: comparable(&name), ..Self::default() }
    }

    /// Must see every heading.
    fn holds(&mut self, entry: &Entry) -> bool {
        if let Some(level) = entry.kind.heading_level() {
            self.level = self.level.filter(|open| *open < level);
            if comparable(&entry.title) == self.wanted {
                self.level = self.level.or(Some(level));
            }
            if self.headings.len() < LISTED_HEADINGS {
                self.headings.push(entry.title.clone());
            }
        }
        self.level.is_some()
    }
}

/// A model may copy a heading with its escapes and its marks.
fn comparable(title: &str) -> String {
    index::title(title).to_lowercase().trim_end_matches(" (hidden)").replace(['\\', '*', '`'], "")
}
