//! The one indexer for Markdown whose blocks are not known: a Markdown file, an older upload,
//! another preprocessor's answer.
//!
//! It goes by lines and holds one, where a parser from a library would need the whole text. So it
//! finds the blocks at the top level, and each list item, but nothing that is nested in a quote.

use crate::fence::{CODE_INDENT, Fence};
use crate::line_kind::{marker, opened_by, paragraph_kind};
use crate::plain_text;
use satchel_document::index::{self, Entry, Kind, RUN_BYTES};

/// A longer line is taken in parts.
const PART_BYTES: usize = 32 << 10;
/// So much of a line's start, and as much of its end, is enough to tell its kind.
const END_BYTES: usize = 1 << 10;

/// How a text is to be understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Markdown,
    /// Lines without markup, such as those of a CSV file. They count as code.
    Plain,
}

pub struct Indexer {
    syntax: Syntax,
    /// The start of a line whose end has not come yet.
    held: Vec<u8>,
    /// Where `held` starts.
    offset: u64,
    line: u64,
    starts_line: bool,
    page: Option<u32>,
    fence: Option<Fence>,
    /// The last entry, which may still grow.
    last: Option<Entry>,
    /// The last line with text, which the next may turn into a heading or a table's header.
    previous_line: Vec<u8>,
    done: Vec<Entry>,
}

impl Indexer {
    /// For a text that starts at this place in a longer one.
    pub fn new(syntax: Syntax, offset: u64, line: u64, page: Option<u32>) -> Self {
        let (held, previous_line, done) = Default::default();
        Self {
            syntax,
            held,
            offset,
            line,
            starts_line: true,
            page,
            fence: None,
            last: None,
            previous_line,
            done,
        }
    }

    /// Takes the next bytes, which may end anywhere, and returns the entries that are complete.
    pub fn feed(&mut self, mut bytes: &[u8]) -> Vec<Entry> {
        let mut held = std::mem::take(&mut self.held);
        while !bytes.is_empty() {
            let room = &bytes[..bytes.len().min(PART_BYTES + 1 - held.len())];
            let length = memchr::memchr(b'\n', room).map_or(room.len(), |at| at + 1);
            held.extend_from_slice(&bytes[..length]);
            bytes = &bytes[length..];
            if held.ends_with(b"\n") || held.len() > PART_BYTES {
                let end = part_length(&held, PART_BYTES);
                self.read_line(&held[..end]);
                held.drain(..end);
            }
        }
        self.held = held;
        std::mem::take(&mut self.done)
    }

    /// The remaining entries.
    pub fn finish(mut self) -> Vec<Entry> {
        let held = std::mem::take(&mut self.held);
        if !held.is_empty() {
            self.read_line(&held);
        }
        self.done.extend(self.last);
        self.done
    }

    fn read_line(&mut self, line: &[u8]) {
        let end = self.offset + line.len() as u64;
        let is_inside = self.last.as_ref().is_some_and(|last| last.span.end == self.offset);
        if self.syntax == Syntax::Plain || (is_inside && !self.starts_line) {
            self.continue_block(Kind::Code, end);
        } else if self.fence.is_some() {
            if matches!(line.trim_ascii_start(), [b'`' | b'~', ..]) {
                self.fence = Fence::after(self.fence, self.unindented(&start_and_end(line)));
            }
            self.continue_block(Kind::Code, end);
        } else if line.trim_ascii().is_empty() {
            if self.last.as_ref().is_none_or(|last| end - last.span.end > RUN_BYTES) {
                self.begin(Kind::Blank, end);
            }
        } else {
            self.read_text_line(&start_and_end(line), is_inside, end);
            self.previous_line.clear();
            self.previous_line.extend_from_slice(line);
        }
        self.offset = end;
        self.starts_line = line.ends_with(b"\n");
        self.line += u64::from(self.starts_line);
    }

    fn read_text_line(&mut self, line: &str, is_inside: bool, end: u64) {
        let last_kind = self.last.as_ref().map(|last| last.kind);
        let open_kind = last_kind.filter(|_| is_inside);
        let text = line.trim_ascii();
        let indent = &line[..line.len() - line.trim_ascii_start().len()];
        let is_indented = indent.len() >= CODE_INDENT || indent.contains('\t');
        let is_in_list = matches!(last_kind, Some(Kind::Item | Kind::Note));
        let takes_lines = |kind: &Kind| {
            use Kind::*;
            matches!(kind, Paragraph | Item | Quote | Note | Table | Image | Notice)
        };
        let running = open_kind.filter(takes_lines);

        if is_indented && !is_in_list {
            return match running.or(open_kind.filter(|kind| *kind == Kind::Code)) {
                Some(kind) => self.continue_block(kind, end),
                None => self.begin(Kind::Code, end),
            };
        }
        if open_kind == Some(Kind::Paragraph) && self.read_underline(text, end) {
            return;
        }
        if let Some((kind, number)) = marker(line) {
            self.page = Some(number).filter(|number| *number > 0);
            self.begin(kind, end);
            return;
        }
        self.fence = Fence::after(None, text);
        match if self.fence.is_some() { Some(Kind::Code) } else { opened_by(text) } {
            Some(Kind::Quote) if running == Some(Kind::Quote) => {
                self.continue_block(Kind::Quote, end)
            }
            Some(kind @ Kind::Heading(_)) => {
                self.push(Entry { title: title_of(kind, text), ..self.entry(kind, end) })
            }
            Some(kind) => self.begin(kind, end),
            None => match running {
                Some(kind) => self.continue_block(kind, end),
                None if is_in_list && line.starts_with("  ") => self.begin(Kind::Item, end),
                None => self.begin(paragraph_kind(text), end),
            },
        }
    }

    /// Whether the line makes the one above it a table's header or a heading.
    fn read_underline(&mut self, text: &str, end: u64) -> bool {
        let start = self.offset - self.previous_line.len() as u64;
        let Some(last) = self.last.as_mut().filter(|last| last.span.start <= start) else {
            return false;
        };
        let consists_of = |marks: &[u8]| text.bytes().all(|byte| marks.contains(&byte));
        // Under a rule at the very start, the lines are a file's front matter.
        let is_front_matter = last.line == 2 && start == "---\n".len() as u64;
        let is_alone = last.span.start == start && !is_front_matter;
        let kind = if consists_of(b"|-: ") && text.contains('|') && text.contains('-') {
            Kind::Table
        } else if is_alone && consists_of(b"=") {
            Kind::Heading(1)
        } else if is_alone && consists_of(b"-") {
            Kind::Heading(2)
        } else {
            return false;
        };
        if last.span.start < start {
            last.span.end = start;
            self.done.extend(self.last.take());
        }
        let title = match kind {
            Kind::Table => String::new(),
            _ => title_of(Kind::Paragraph, &start_and_end(&self.previous_line)),
        };
        let (line, page, table_start) =
            (self.line - 1, self.page, (kind == Kind::Table).then_some(start));
        self.last = Some(Entry {
            kind,
            span: start..end,
            line,
            page,
            title,
            table_start,
            ..Entry::default()
        });
        true
    }

    /// Adds the line to the last block, which is of `usual_kind` if there is none.
    fn continue_block(&mut self, usual_kind: Kind, end: u64) {
        let Some(last) = &mut self.last else { return self.begin(usual_kind, end) };
        if matches!(last.kind, Kind::Image | Kind::Notice) {
            last.kind = Kind::Paragraph;
        }
        if last.span.end - last.span.start < RUN_BYTES {
            last.span.end = end;
            return;
        }
        let kind = if last.kind.heading_level().is_some() { Kind::Paragraph } else { last.kind };
        let table_start = last.table_start;
        self.push(Entry { table_start, ..self.entry(kind, end) });
    }

    fn begin(&mut self, kind: Kind, end: u64) {
        self.push(self.entry(kind, end));
    }

    fn entry(&self, kind: Kind, end: u64) -> Entry {
        Entry { kind, span: self.offset..end, line: self.line, page: self.page, ..Entry::default() }
    }

    fn push(&mut self, entry: Entry) {
        self.done.extend(self.last.replace(entry));
    }

    /// A fence in a list item is indented as the item's text is, and so is the one that closes it.
    fn unindented<'a>(&self, line: &'a str) -> &'a str {
        let indent = self.previous_line.iter().take_while(|byte| **byte == b' ').count();
        let own = line.len() - line.trim_start_matches(' ').len();
        &line[own.min(indent)..]
    }
}

/// How much of `text` to take, if at most `max` bytes: up to a line's end, or else to a space, or
/// else so that a link's target stays whole, or else to the start of a character.
pub(crate) fn part_length(text: &[u8], max: usize) -> usize {
    if text.len() <= max || (text.len() == max + 1 && text.ends_with(b"\n")) {
        return text.len();
    }
    let after = |byte| memchr::memrchr(byte, &text[max / 2..max]).map(|at| max / 2 + at + 1);
    let character = || (max - 3..=max).rfind(|at| text[*at] & 0xc0 != 0x80);
    after(b'\n').or_else(|| after(b' ')).or_else(|| after(b'[')).or_else(character).unwrap_or(max)
}

fn start_and_end(line: &[u8]) -> std::borrow::Cow<'_, str> {
    if line.len() <= 2 * END_BYTES {
        return String::from_utf8_lossy(line);
    }
    let ends = [&line[..END_BYTES], &line[line.len() - END_BYTES..]].concat();
    String::from_utf8_lossy(&ends).into_owned().into()
}

fn title_of(kind: Kind, markdown: &str) -> String {
    index::title(&plain_text(kind, markdown).text)
}
