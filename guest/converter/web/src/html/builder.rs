//! Turns tags and text into blocks, and supplies the end tags that HTML lets authors leave out.

use super::Pictures;
use super::element::{Kind, Tag, ends_sibling};
use super::flow::Flow;
use crate::picture;
use satchel_document::{Block, Marker, Role, Style, Text};
use satchel_draft::Draft;
use satchel_io::{Limits, Result};
use satchel_text::transfer;
use std::rc::Rc;

/// Browsers stop nesting at this depth too.
const MAX_DEPTH: usize = 512;
const MAX_LIST_DEPTH: u8 = 16;
/// Names are compared by this many bytes.
const NAME_BYTES: usize = 40;
/// A link is repeated in each block that it spans; no address that works is longer.
const MAX_LINK_BYTES: usize = 8 << 10;
/// A block that grows past this is written, and goes on as another.
const BLOCK_BYTES: usize = 256 << 10;
const TAG_WORK: u64 = 40;

/// What the open elements make of the text inside them.
#[derive(Clone, Default)]
struct Format {
    style: Style,
    link: Option<Rc<str>>,
    heading: Option<u8>,
    lists: u8,
    in_item: bool,
    in_quote: bool,
    in_code: bool,
    keeps_lines: bool,
    is_hidden: bool,
}

struct Open {
    name: Box<[u8]>,
    kind: Kind,
    /// The format that comes back when the element ends.
    outer: Format,
    /// The number of an ordered list's next item.
    next_number: Option<u32>,
}

pub(super) struct Builder<'a, 'd> {
    flow: Flow<'a, 'd>,
    pictures: Pictures<'a>,
    stack: Vec<Open>,
    format: Format,
    text: Text,
    /// For the first block of the open list item.
    marker: Option<Marker>,
    language: String,
    wants_title: bool,
}

impl<'a, 'd> Builder<'a, 'd> {
    pub fn new(draft: &'a mut Draft<'d>, pictures: Pictures<'a>) -> Self {
        Self {
            flow: Flow::new(draft),
            pictures,
            stack: Vec::new(),
            format: Format::default(),
            text: Text::new(),
            marker: None,
            language: String::new(),
            wants_title: false,
        }
    }

    pub fn with_title(self) -> Self {
        Self { wants_title: true, ..self }
    }

    pub fn limits(&self) -> &Limits {
        &self.flow.draft.options.limits
    }

    pub fn open(&mut self, tag: &Tag) -> Result<()> {
        self.flow.draft.budget.spend(TAG_WORK + self.stack.len() as u64)?;
        let mut kind = Kind::of(&tag.name);
        if self.stack.last().is_some_and(|open| ends_sibling(&tag.name, &open.name)) {
            self.unwind(self.stack.len() - 1)?;
        }
        match kind {
            Kind::Ignored => return Ok(()),
            Kind::RowGroup => return self.end_row_group(),
            Kind::Void if self.format.is_hidden || tag.is_hidden() => return Ok(()),
            Kind::Void => return self.void(tag),
            Kind::Row | Kind::Cell if self.find(|it| it.kind == Kind::Table, &[]).is_none() => {
                kind = Kind::Block;
            }
            _ => self.end_implied(kind)?,
        }
        self.unwind(MAX_DEPTH - 1)?;
        let is_unseen = kind == Kind::Unseen || (kind == Kind::Title && !self.wants_title);
        let is_hidden = self.format.is_hidden || is_unseen || tag.is_hidden();
        if !is_hidden {
            self.separate(kind)?;
        }
        let next_number = (tag.name == b"ol").then(|| tag.number("start").unwrap_or(1));
        let name = shortened(&tag.name).into();
        self.stack.push(Open { name, kind, outer: self.format.clone(), next_number });
        self.format.is_hidden = is_hidden;
        if is_hidden { Ok(()) } else { self.enter(kind, tag).and_then(|()| self.end_long_block()) }
    }

    pub fn close(&mut self, name: &[u8]) -> Result<()> {
        self.flow.draft.budget.spend(TAG_WORK + self.stack.len() as u64)?;
        let kind = Kind::of(name);
        let found = match kind {
            Kind::RowGroup => return self.end_row_group(),
            Kind::Void | Kind::Ignored => None,
            Kind::Heading(_) => self.find(|it| matches!(it.kind, Kind::Heading(_)), &[Kind::Table]),
            _ => self.find(|it| *it.name == *shortened(name), &[Kind::Table]),
        };
        let Some(index) = found else {
            return if kind == Kind::Paragraph { self.separate(kind) } else { Ok(()) };
        };
        let is_styling = matches!(kind, Kind::Inline(_) | Kind::Link) && !self.format.is_hidden;
        if !(is_styling && self.stack[index..].iter().any(|open| open.kind.is_block())) {
            return self.unwind(index);
        }
        // `<b><p>one</b> two</p>`: the style ends, and the block goes on.
        let Format { style, link, .. } = self.stack.remove(index).outer;
        let inner = self.stack[index..].iter_mut().map(|open| &mut open.outer);
        for format in inner.chain([&mut self.format]) {
            (format.style, format.link) = (style, link.clone());
        }
        Ok(())
    }

    /// Ends an element that was written as `<name/>`.
    pub fn close_empty(&mut self, name: &[u8]) -> Result<()> {
        // Pages that are not XHTML write `<td/>` for `<td>`; either way the next one ends it.
        match Kind::of(name) {
            Kind::Cell | Kind::Row | Kind::Item | Kind::Table => Ok(()),
            _ => self.close(name),
        }
    }

    pub fn text(&mut self, text: &str) -> Result<()> {
        if self.format.is_hidden {
            return Ok(());
        }
        let keeps_lines = self.format.keeps_lines || self.format.in_code;
        let (mut shown, mut rest) = (String::with_capacity(text.len()), text);
        // The first bytes of the characters below: what lies between them is copied at once.
        let may_change = |byte| matches!(byte, b'\n' | b'\r' | 0x0c | 0xc2 | 0xe2 | 0xef);
        while let Some(at) = rest.bytes().position(may_change) {
            shown.push_str(&rest[..at]);
            let mut characters = rest[at..].chars();
            shown.extend(characters.next().and_then(|c| match c {
                '\u{ad}' | '\u{200b}' | '\u{feff}' => None,
                '\n' if keeps_lines => Some(c),
                '\n' | '\r' | '\u{c}' | '\u{a0}' => Some(' '),
                _ => Some(c),
            }));
            rest = characters.as_str();
        }
        self.push(&(shown + rest));
        self.end_long_block()
    }

    pub fn finish(mut self) -> Result<()> {
        self.unwind(0)?;
        self.end_block()?;
        self.flow.finish()
    }

    /// The innermost open element that is wanted, unless one of `fences` lies nearer.
    fn find(&self, is_wanted: impl Fn(&Open) -> bool, fences: &[Kind]) -> Option<usize> {
        let index = self.stack.iter().rposition(|it| is_wanted(it) || fences.contains(&it.kind))?;
        is_wanted(&self.stack[index]).then_some(index)
    }

    fn end_implied(&mut self, kind: Kind) -> Result<()> {
        let (ended, fences): (&[Kind], &[Kind]) = match kind {
            Kind::Row => (&[Kind::Cell, Kind::Row], &[Kind::Table]),
            Kind::Cell => (&[Kind::Cell], &[Kind::Table]),
            Kind::Table => (&[Kind::Paragraph, Kind::Table], &[Kind::Cell]),
            Kind::Item => (&[Kind::Paragraph, Kind::Item], &[Kind::List, Kind::Table]),
            Kind::Link => (&[Kind::Link], &[Kind::Table, Kind::Item, Kind::Block]),
            _ if kind.is_block() => (&[Kind::Paragraph], &[Kind::Table, Kind::Unseen]),
            _ => return Ok(()),
        };
        for ended in ended {
            if let Some(index) = self.find(|open| open.kind == *ended, fences) {
                self.unwind(index)?;
            }
        }
        Ok(())
    }

    fn end_row_group(&mut self) -> Result<()> {
        self.end_implied(Kind::Row)?;
        if !self.format.is_hidden {
            self.flow.end_row_spans();
        }
        Ok(())
    }

    fn enter(&mut self, kind: Kind, tag: &Tag) -> Result<()> {
        let format = &mut self.format;
        format.keeps_lines = tag.keeps_lines().unwrap_or(format.keeps_lines);
        match kind {
            Kind::Inline(style) => format.style = tag.restyle(format.style | style),
            Kind::Link => {
                let is_useful = |href: &&str| (1..MAX_LINK_BYTES).contains(&href.len());
                let href = tag.get("href").filter(is_useful);
                format.link = href.filter(|href| !href.starts_with('#')).map(Rc::from);
            }
            Kind::Heading(level) => format.heading = Some(level),
            Kind::Quote => format.in_quote = true,
            Kind::Code => format.in_code = true,
            Kind::List => format.lists = (format.lists + 1).min(MAX_LIST_DEPTH),
            Kind::Item => self.begin_item(tag),
            Kind::Table => {
                *format = Format { in_quote: format.in_quote, ..Format::default() };
                self.flow.begin_table();
            }
            Kind::Row => self.flow.begin_row()?,
            Kind::Cell => {
                let span = |name| tag.number(name).unwrap_or(1);
                self.flow.begin_cell(tag.name == b"th", span("colspan"), span("rowspan"))?;
            }
            Kind::Math => {
                if let Some(latex) = tag.get("alttext") {
                    self.text.push_math(latex);
                    format.is_hidden = true;
                }
            }
            _ => {}
        }
        if let Some(language) = tag.language().filter(|_| self.format.in_code) {
            self.language = language.chars().take(NAME_BYTES).collect();
        }
        Ok(())
    }

    fn begin_item(&mut self, tag: &Tag) {
        let list = self.stack.iter_mut().rfind(|open| open.kind == Kind::List);
        let number = list.and_then(|list| list.next_number.as_mut()).map(|next| {
            let number = tag.number("value").unwrap_or(*next);
            *next = number.saturating_add(1);
            number
        });
        self.marker = Some(number.map_or(Marker::Bullet, Marker::Number));
        self.format.in_item = true;
    }

    /// Ends open elements until `depth` are left.
    fn unwind(&mut self, depth: usize) -> Result<()> {
        while self.stack.len() > depth
            && let Some(Open { kind, outer, .. }) = self.stack.pop()
        {
            match kind {
                _ if self.format.is_hidden => {}
                Kind::Title => {
                    self.wants_title = false;
                    self.flow.set_title(std::mem::take(&mut self.text));
                }
                _ => self.leave(kind)?,
            }
            self.format = outer;
        }
        Ok(())
    }

    fn leave(&mut self, kind: Kind) -> Result<()> {
        self.separate(kind)?;
        match kind {
            Kind::Item => self.marker = None,
            Kind::Cell => self.flow.end_cell(),
            Kind::Table => self.flow.end_table()?,
            _ => {}
        }
        Ok(())
    }

    /// Keeps the text on the two sides of an element's start or end apart.
    fn separate(&mut self, kind: Kind) -> Result<()> {
        let is_line_of_code = self.format.in_code && matches!(kind, Kind::Block | Kind::Paragraph);
        if kind == Kind::Spaced {
            self.push(" ");
        } else if is_line_of_code && !self.text.as_str().ends_with('\n') {
            self.push("\n");
        } else if kind.is_block() && !is_line_of_code {
            self.end_block()?;
        }
        Ok(())
    }

    fn void(&mut self, tag: &Tag) -> Result<()> {
        let ends_line = || self.text.as_str().trim_end_matches([' ', '\t']).ends_with('\n');
        match &tag.name[..] {
            b"br" if ends_line() && !self.format.in_code => self.end_block()?,
            b"br" => self.push("\n"),
            b"hr" => self.end_block().and_then(|()| self.flow.add(Block::Rule))?,
            b"img" => self.image(tag)?,
            b"input" => self.input(tag),
            _ => {}
        }
        self.end_long_block()
    }

    fn image(&mut self, tag: &Tag) -> Result<()> {
        let description = tag.get("alt").unwrap_or_default();
        let src =
            tag.get("data-src").filter(|it| !it.is_empty()).or(tag.get("src")).unwrap_or_default();
        if tag.number("height").is_some_and(|height| height <= 1) {
            return Ok(());
        }
        let draft = &mut *self.flow.draft;
        if tag.has_lost_picture {
            let message = "A picture is longer than allowed (maxPieceBytes) and was left out.";
            draft.outcome.warn("image-skipped", message);
        }
        let stored = match src.strip_prefix("data:").and_then(|url| url.split_once(";base64,")) {
            Some((mime_type, text)) => {
                picture::store(mime_type, &mut transfer::base64(text.as_bytes()), draft)?
            }
            None => (self.pictures)(src, draft)?,
        };
        let is_remote = ["http:", "https:", "//"].iter().any(|start| src.starts_with(start));
        match stored {
            Some(path) => self.text.push_image(description, &path),
            None if description.is_empty() => {}
            None if is_remote => self.text.push_image(description, src),
            None => self.push(&format!(" {description} ")),
        }
        Ok(())
    }

    fn input(&mut self, tag: &Tag) {
        let done = tag.get("checked").is_some();
        match tag.get("type").unwrap_or("text").to_ascii_lowercase().as_str() {
            "checkbox" if self.marker == Some(Marker::Bullet) && self.text.is_blank() => {
                self.marker = Some(Marker::Task { done });
            }
            "checkbox" | "radio" => self.push(if done { " ☒ " } else { " ☐ " }),
            "hidden" | "password" | "submit" | "button" | "reset" => {}
            _ => self.push(&format!(" {} ", tag.get("value").unwrap_or_default())),
        }
    }

    fn push(&mut self, text: &str) {
        self.text.push_linked(text, self.format.style, self.format.link.as_deref());
    }

    fn end_long_block(&mut self) -> Result<()> {
        if self.text.held_bytes() > BLOCK_BYTES { self.end_block() } else { Ok(()) }
    }

    fn end_block(&mut self) -> Result<()> {
        if self.text.is_blank() {
            self.text.clear();
            return Ok(());
        }
        self.flow.draft.budget.spend(self.text.held_bytes() as u64 / 4)?;
        let (mut text, format) = (std::mem::take(&mut self.text), &self.format);
        let role = match format.heading {
            _ if format.in_code => {
                if text.as_str().starts_with('\n') {
                    text = text.as_str().trim_start_matches('\n').into();
                }
                Role::Code { language: std::mem::take(&mut self.language) }
            }
            Some(level) => Role::heading(level),
            None if format.in_item => {
                let marker = self.marker.take().unwrap_or(Marker::Continuation);
                Role::Item { depth: format.lists.saturating_sub(1), marker }
            }
            None if format.in_quote => Role::Quote,
            None => Role::Body,
        };
        self.flow.add(Block::Paragraph(role, text))
    }
}

fn shortened(name: &[u8]) -> &[u8] {
    &name[..name.len().min(NAME_BYTES)]
}
