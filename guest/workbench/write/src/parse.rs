//! From Markdown to blocks.

use crate::inline::Inline;
use pulldown_cmark::{Alignment, CodeBlockKind, Event, Parser, Tag, TagEnd};
use satchel_document::{Block, Cell, Marker, Role, Row, Style, Text};
use satchel_markdown::DIALECT;
use std::collections::{BTreeMap, HashMap};

/// Word has no deeper level.
const MAX_DEPTH: usize = 8;

#[derive(Default)]
pub struct Parsed {
    pub blocks: Vec<Block>,
    pub notes: BTreeMap<String, Text>,
    /// By the index of a table's block.
    pub alignments: HashMap<usize, Vec<Alignment>>,
}

#[derive(Default)]
struct Reader {
    parsed: Parsed,
    inline: Inline,
    /// A heading or code. Any other paragraph has its role from what is around it.
    role: Option<Role>,
    quotes: usize,
    /// For each open list, the number of its next item.
    lists: Vec<Option<u32>>,
    /// That of an item whose first paragraph is yet to come.
    marker: Option<Marker>,
    rows: Vec<Row>,
    /// The open footnote's label, and the blocks outside it.
    note: Option<(String, Vec<Block>)>,
}

impl Parsed {
    pub fn of(markdown: &str) -> Self {
        let mut reader = Reader::default();
        Parser::new_ext(markdown, DIALECT).for_each(|event| reader.take(event));
        reader.parsed
    }
}

impl Reader {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(tag) if !Inline::is_inline(tag.to_end()) => {
                self.end_paragraph();
                self.open(tag);
            }
            Event::End(TagEnd::TableCell) => {
                let cell = Cell::new(self.inline.take());
                if let Some(row) = self.rows.last_mut() {
                    row.push(cell);
                }
            }
            Event::End(tag) if !Inline::is_inline(tag) => {
                self.end_paragraph();
                self.close(tag);
            }
            Event::Rule => {
                self.end_paragraph();
                self.parsed.blocks.push(Block::Rule);
            }
            Event::TaskListMarker(done) => self.marker = Some(Marker::Task { done }),
            other => self.inline.add(other),
        }
    }

    fn open(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { level, .. } => self.role = Some(Role::heading(level as u8)),
            Tag::CodeBlock(kind) => {
                let language = if let CodeBlockKind::Fenced(name) = kind {
                    name.into_string()
                } else {
                    String::new()
                };
                self.role = Some(Role::Code { language });
            }
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::List(start) => {
                self.end_empty_item();
                self.lists.push(start.map(|start| start.try_into().unwrap_or(1)));
            }
            Tag::Item => {
                let number = self.lists.last_mut().and_then(Option::as_mut);
                self.marker =
                    Some(number.map_or(Marker::Bullet, |it| {
                        Marker::Number(std::mem::replace(it, *it + 1))
                    }));
            }
            Tag::Table(alignments) if self.note.is_none() => {
                _ = self.parsed.alignments.insert(self.parsed.blocks.len(), alignments)
            }
            Tag::TableHead | Tag::TableRow => self.rows.push(Row::new()),
            Tag::FootnoteDefinition(label) => {
                self.close(TagEnd::FootnoteDefinition);
                self.note = Some((label.to_lowercase(), std::mem::take(&mut self.parsed.blocks)));
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::List(_) => _ = self.lists.pop(),
            TagEnd::Item => self.end_empty_item(),
            TagEnd::Table => {
                let mut rows = std::mem::take(&mut self.rows);
                let width = rows.first().map_or(0, Vec::len);
                rows.iter_mut().for_each(|row| row.resize(width, Cell::default()));
                self.parsed.blocks.extend((width > 0).then_some(Block::Table(rows)));
            }
            TagEnd::FootnoteDefinition if let Some((label, outer)) = self.note.take() => {
                let mut note =
                    satchel_document::flatten(std::mem::replace(&mut self.parsed.blocks, outer));
                note.truncate(note.as_str().trim_end().len());
                self.parsed.notes.insert(label, note);
            }
            _ => {}
        }
    }

    fn depth(&self) -> u8 {
        self.lists.len().saturating_sub(1).min(MAX_DEPTH) as u8
    }

    /// Adds the open item if it has had no text, since it still takes up a number.
    fn end_empty_item(&mut self) {
        let item = self.marker.take().map(|marker| Role::Item { depth: self.depth(), marker });
        self.parsed.blocks.extend(item.map(|role| Block::Paragraph(role, Text::new())));
    }

    fn end_paragraph(&mut self) {
        let (mut text, own) = (self.inline.take(), self.role.take());
        if text.is_blank() {
            return;
        }
        text.truncate(text.as_str().trim_end().len());
        let role = match own {
            Some(Role::Heading { .. }) if self.marker.is_some() => {
                text = text.restyled(|_, style| Some(style | Style::BOLD));
                None
            }
            Some(own) => {
                self.end_empty_item();
                Some(own)
            }
            None => None,
        };
        let role = role.unwrap_or_else(|| match self.marker.take() {
            Some(marker) => Role::Item { depth: self.depth(), marker },
            None if self.quotes > 0 => Role::Quote,
            None if self.lists.is_empty() => Role::Body,
            None => Role::Item { depth: self.depth(), marker: Marker::Continuation },
        });
        self.parsed.blocks.push(Block::Paragraph(role, text));
    }
}
