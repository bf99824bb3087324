//! The text of a block as a person reads it, without Markdown's marks and escapes.

use crate::Fence;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use satchel_document::{check_box, index::Kind};

/// Stands before a cell's text, which then cannot open a block.
const GUARD: &str = "x ";

#[derive(Debug, Default, PartialEq, Eq)]
pub struct PlainText {
    /// A line for each line of the Markdown, empty if that holds only marks. Tabs part the cells of
    /// a row. Marks that change the meaning stay: `10^5`, `~~struck~~`, `<del>` and `<ins>`.
    pub text: String,
    /// Where its links and pictures lead, each with the index of its line.
    pub links: Vec<(usize, String)>,
}

/// `markdown` is the span of an entry of this kind.
pub fn plain_text(kind: Kind, markdown: &str) -> PlainText {
    let mut plain = PlainText::default();
    match kind {
        Kind::Page | Kind::Slide | Kind::Rule | Kind::Blank => {}
        Kind::Math => plain.text.push_str(markdown.trim().trim_matches('$')),
        Kind::Code => plain.push_code(markdown),
        Kind::Table => {
            markdown.lines().enumerate().for_each(|(line, row)| plain.push_row(row, line))
        }
        Kind::Paragraph if !has_marks(markdown) => plain.text.push_str(markdown),
        // An item is indented by its depth, which by itself would make it code.
        _ => plain.push_parsed(markdown.trim_ascii_start(), 0, '\n'),
    }
    plain.text.truncate(plain.text.trim_end().len());
    plain
}

/// The rows in the span of a table's entry, each with the index of its line and its cells' texts.
pub fn table_rows(markdown: &str) -> impl Iterator<Item = (usize, Vec<String>)> {
    markdown.lines().enumerate().filter_map(|(line, row)| {
        let mut plain = PlainText::default();
        plain.push_row(&row.replace('\t', " "), line);
        let cells = plain.text.trim_end_matches('\n');
        (!cells.trim().is_empty()).then(|| (line, cells.split('\t').map(String::from).collect()))
    })
}

impl PlainText {
    fn push_code(&mut self, code: &str) {
        let mut lines = code.lines().enumerate().peekable();
        while let Some((index, line)) = lines.next() {
            let is_outermost = index == 0 || lines.peek().is_none();
            if !(is_outermost && Fence::after(None, line).is_some()) {
                self.text.push_str(line);
            }
            self.text.push('\n');
        }
    }

    fn push_row(&mut self, row: &str, line: usize) {
        // A row of single dashes, with spaces around them, is data.
        let is_delimiter = line == 1
            && (row.contains("--") || !row.contains(' '))
            && row.bytes().all(|it| b"|-: ".contains(&it));
        let row = row.trim();
        let mut rest = if is_delimiter { "" } else { row.strip_prefix('|').unwrap_or(row) };
        let is_plain = !has_marks(rest);
        while !rest.is_empty() {
            let is_bar = |at: &usize| !rest[..*at].ends_with('\\');
            let end = memchr::memchr_iter(b'|', rest.as_bytes()).find(is_bar).unwrap_or(rest.len());
            let cell = rest[..end].trim();
            if is_plain || !has_marks(cell) {
                self.text.push_str(cell);
            } else {
                self.push_cell(cell, line);
            }
            rest = rest.get(end + 1..).unwrap_or_default();
            self.text.push_str(if rest.is_empty() { "" } else { "\t" });
        }
        self.text.push('\n');
    }

    fn push_cell(&mut self, cell: &str, line: usize) {
        let start = self.text.len();
        self.push_parsed(&format!("{GUARD}{}", cell.replace("\\|", "|")), line, ' ');
        if self.text[start..].starts_with(GUARD) {
            self.text.drain(start..start + GUARD.len());
        }
    }

    fn push_parsed(&mut self, markdown: &str, first_line: usize, line_break: char) {
        let options = Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_OLD_FOOTNOTES
            | Options::ENABLE_TASKLISTS;
        let (mut line, mut counted) = (first_line, 0);
        for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
            let passed = markdown.get(counted..range.start).unwrap_or_default();
            for _ in passed.matches('\n') {
                self.text.push(line_break);
                line += 1;
            }
            counted = counted.max(range.start);
            match event {
                Event::Text(text) | Event::Code(text) | Event::Html(text) => {
                    self.text.push_str(text.trim_end_matches('\n'));
                }
                Event::InlineHtml(tag) => self.text.push_str(match &*tag {
                    "<br>" => " ",
                    "<sup>" => "^",
                    "</sup>" | "<sub>" | "</sub>" => "",
                    other => other,
                }),
                Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
                    self.text.push_str("~~");
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    self.links.push((line, dest_url.into_string()))
                }
                Event::TaskListMarker(done) => self.text.extend([check_box(done), " "]),
                _ => {}
            }
        }
    }
}

/// Without branches, so that many bytes are tested at once.
fn has_marks(markdown: &str) -> bool {
    let is_mark = |byte: u8| {
        let is_among_brackets = byte.wrapping_sub(b'[') <= b'`' - b'[';
        is_among_brackets | (byte == b'*') | (byte == b'<') | (byte == b'&')
    };
    markdown.bytes().fold(false, |found, byte| found | is_mark(byte))
}
