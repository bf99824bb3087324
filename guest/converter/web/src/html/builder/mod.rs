//! Turns tags and text into blocks, and supplies the end tags that HTML lets authors leave out.

mod lists;
mod menus;
mod objects;
mod styling;

use super::capture::Capture;
use super::css::{Declared, Display, Identity, Sheets};
use super::element::{Kind, ends_sibling};
use super::flow::Flow;
use super::look::Look;
use super::tag::{COMPARED_BYTES, Tag, shortened};
use super::{Find, Pictures};
use lists::Count;
use satchel_document::{Block, Marker, Role, Style, Text};
use satchel_draft::Draft;
use satchel_io::{Limits, Result};
use std::rc::Rc;

/// Browsers stop nesting at this depth too.
const MAX_DEPTH: usize = 512;
const MAX_LIST_DEPTH: u8 = 16;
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
    presence: Presence,
    look: Look,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Presence {
    #[default]
    Shown,
    /// It is text that nobody can see.
    LeftOut,
    /// It is no text at all, such as a script.
    NoText,
}

/// Where an element's edge puts a space into the text.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    #[default]
    None,
    /// Only between two digits. It may be a box of its own, and `4` beside `18.00` must not become
    /// `418.00`.
    Figures,
    Words,
}

struct Open {
    identity: Identity,
    kind: Kind,
    is_menu: bool,
    gap: Gap,
    /// Whether each of its children is a box of its own.
    holds_boxes: bool,
    /// The format that comes back when the element ends.
    outer: Format,
    count: Option<Count>,
}

pub(super) struct Builder<'a, 'd> {
    flow: Flow<'a, 'd>,
    pictures: Pictures<'a>,
    stack: Vec<Open>,
    format: Format,
    sheets: Sheets,
    find_script: Option<Find<'a>>,
    menus: menus::Menus<'a>,
    page: styling::Page,
    capture: Option<Capture>,
    text: Text,
    /// The gap that the edges since the last text have left.
    gap: Gap,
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
            sheets: Sheets::default(),
            find_script: None,
            menus: menus::Menus::default(),
            page: styling::Page::default(),
            capture: None,
            text: Text::new(),
            gap: Gap::None,
            marker: None,
            language: String::new(),
            wants_title: false,
        }
    }

    /// For a page of its own, whose scripts would run.
    pub fn for_page(self, find_script: Find<'a>, find_main: Find<'a>) -> Self {
        let menus = menus::Menus::new(find_main);
        Self { wants_title: true, find_script: Some(find_script), menus, ..self }
    }

    pub fn limits(&self) -> &Limits {
        &self.flow.draft.options.limits
    }

    pub fn open(&mut self, tag: &Tag) -> Result<()> {
        self.flow.draft.budget.spend(TAG_WORK + self.stack.len() as u64)?;
        if self.capture.as_mut().is_some_and(|capture| capture.open(tag)) {
            return Ok(());
        }
        self.end_capture()?;
        if tag.brings_rules() && !std::mem::replace(&mut self.sheets.has_unknown_rules, true) {
            self.style_page()?;
        }
        let (mut kind, identity) = (Kind::of(&tag.name), tag.identity(!self.sheets.is_empty()));
        if self.stack.last().is_some_and(|open| ends_sibling(&tag.name, &open.identity.name)) {
            self.unwind(self.stack.len() - 1)?;
        }
        match kind {
            Kind::Ignored | Kind::RowGroup | Kind::Void => {
                return self.open_empty(kind, tag, &identity);
            }
            Kind::Row | Kind::Cell if self.find(|it| it.kind == Kind::Table, &[]).is_none() => {
                kind = Kind::Block;
            }
            _ => self.end_implied(kind)?,
        }
        self.unwind(MAX_DEPTH - 1)?;
        let is_menu = self.is_left_out_as_menu(tag)?;
        let declared = self.declared(tag, &identity)?;
        // A picture that is laid over its parent may be behind the text beside it.
        if declared.is_placed && !declared.is_gone() {
            self.format.look.mark_background_unknown();
        }
        let (presence, style) =
            self.presence_of(if is_menu { Kind::NoText } else { kind }, tag, &declared);
        if presence == Presence::Shown {
            self.separate(kind)?;
        }
        let (gap, holds_boxes) =
            (self.gap_around(kind, tag, &declared), declared.display == Some(Display::Boxes));
        let (outer, count) = (self.format.clone(), Count::of(tag, &declared));
        self.stack.push(Open { identity, kind, is_menu, gap, holds_boxes, outer, count });
        (self.format.presence, self.format.style) = (presence, style);
        if presence == Presence::Shown {
            self.gap = self.gap.max(gap);
            self.enter(kind, tag, &declared)?;
        }
        self.begin_capture(kind, tag);
        self.end_long_block()
    }

    /// Takes the tag of an element that does not stay open.
    fn open_empty(&mut self, kind: Kind, tag: &Tag, identity: &Identity) -> Result<()> {
        if kind == Kind::RowGroup {
            self.end_row_group()?;
        }
        let declared = self.declared(tag, identity)?;
        self.pass_over(tag, &declared)?;
        let is_shown = self.format.presence == Presence::Shown && !tag.is_hidden(&declared);
        if kind == Kind::Void && is_shown { self.void(tag) } else { Ok(()) }
    }

    /// What becomes of the content of an element, and the style that it starts with.
    fn presence_of(&mut self, kind: Kind, tag: &Tag, declared: &Declared) -> (Presence, Style) {
        let Format { presence, style, .. } = self.format;
        // A picture of an equation stands beside its hidden MathML.
        let is_no_text = kind == Kind::NoText
            || (kind == Kind::Title && !self.wants_title)
            || (kind == Kind::Math && presence == Presence::LeftOut)
            || tag.is_drawn_equation();
        if is_no_text {
            return (Presence::NoText, style);
        }
        let style = style | Style::PLAIN.with(Style::HIDDEN, tag.is_hidden(declared));
        let is_kept = self.flow.draft.admit("", style).is_some();
        (if is_kept { presence } else { presence.max(Presence::LeftOut) }, style)
    }

    pub fn close(&mut self, name: &[u8]) -> Result<()> {
        self.flow.draft.budget.spend(TAG_WORK + self.stack.len() as u64)?;
        if self.capture.as_mut().is_some_and(|capture| capture.close(name)) {
            return Ok(());
        }
        self.end_capture()?;
        let kind = Kind::of(name);
        let found = match kind {
            Kind::RowGroup => return self.end_row_group(),
            Kind::Void | Kind::Ignored => None,
            Kind::Heading(_) => self.find(|it| matches!(it.kind, Kind::Heading(_)), &[Kind::Table]),
            _ => self.find(|it| *it.identity.name == *shortened(name), &[Kind::Table]),
        };
        let Some(index) = found else {
            return if kind == Kind::Paragraph { self.separate(kind) } else { Ok(()) };
        };
        let is_styling =
            matches!(kind, Kind::Inline(_) | Kind::Link) && self.format.presence == Presence::Shown;
        if !(is_styling && self.stack[index..].iter().any(|open| open.kind.is_block())) {
            return self.unwind(index);
        }
        // `<b><p>one</b> two</p>`: the style ends, and the block goes on.
        let Format { style, link, look, .. } = self.stack.remove(index).outer;
        let inner = self.stack[index..].iter_mut().map(|open| &mut open.outer);
        for format in inner.chain([&mut self.format]) {
            (format.style, format.link) = (style, link.clone());
            format.look.leave_early(look);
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
        if self.capture.as_mut().is_some_and(|capture| capture.text(text)) {
            return Ok(());
        }
        self.end_capture()?;
        match self.format.presence {
            Presence::Shown => {}
            Presence::LeftOut => {
                self.flow.draft.admit(text, Style::HIDDEN);
                return Ok(());
            }
            Presence::NoText => return Ok(()),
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
        self.end_capture()?;
        self.unwind(0)?;
        self.end_block()?;
        self.report_menus()?;
        self.flow.finish()
    }

    /// The innermost open element that is wanted, unless one of `fences` lies nearer.
    fn find(&self, is_wanted: impl Fn(&Open) -> bool, fences: &[Kind]) -> Option<usize> {
        let index = self.stack.iter().rposition(|it| is_wanted(it) || fences.contains(&it.kind))?;
        is_wanted(&self.stack[index]).then_some(index)
    }

    /// Ends the elements that the start of this kind closes, as a new cell closes the one before.
    fn end_implied(&mut self, kind: Kind) -> Result<()> {
        let (ended, fences): (&[Kind], &[Kind]) = match kind {
            Kind::Row => (&[Kind::Cell, Kind::Row], &[Kind::Table]),
            Kind::Cell => (&[Kind::Cell], &[Kind::Table]),
            Kind::Table => (&[Kind::Paragraph, Kind::Table], &[Kind::Cell]),
            Kind::Item => (&[Kind::Paragraph, Kind::Item], &[Kind::List, Kind::Table]),
            Kind::Link => (&[Kind::Link], &[Kind::Table, Kind::Item, Kind::Block]),
            _ if kind.is_block() => (&[Kind::Paragraph], &[Kind::Table, Kind::NoText]),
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
        if self.format.presence == Presence::Shown {
            self.flow.end_row_spans();
        }
        Ok(())
    }

    fn enter(&mut self, kind: Kind, tag: &Tag, declared: &Declared) -> Result<()> {
        let (is_unknown, format) = (self.is_unknown(tag), &mut self.format);
        format.look.enter(declared, is_unknown);
        format.style = format.style | Style::PLAIN.with(Style::STRIKE, declared.is_struck);
        format.keeps_lines = tag.keeps_lines().unwrap_or(format.keeps_lines);
        match kind {
            Kind::Inline(style) => {
                format.style = tag.restyle(format.style | style | declared.script)
            }
            Kind::Link => {
                let is_useful = |href: &&str| (1..MAX_LINK_BYTES).contains(&href.len());
                let href = tag.get("href").filter(is_useful);
                format.link = href.filter(|href| !href.starts_with('#')).map(Rc::from);
            }
            Kind::Heading(level) => format.heading = Some(level),
            Kind::Quote => format.in_quote = true,
            Kind::Code => format.in_code = true,
            Kind::List => format.lists = (format.lists + 1).min(MAX_LIST_DEPTH),
            Kind::Item => self.begin_item(tag, declared),
            Kind::Table => {
                let (style, look) = (format.style & (Style::STRIKE | Style::HIDDEN), format.look);
                *format = Format { style, look, in_quote: format.in_quote, ..Format::default() };
                self.flow.begin_table();
            }
            Kind::Row => self.flow.begin_row()?,
            Kind::Cell => {
                let span = |name| tag.number(name).unwrap_or(1);
                self.flow.begin_cell(tag.name == b"th", span("colspan"), span("rowspan"))?;
            }
            _ => {}
        }
        if let Some(language) = tag.language().filter(|_| self.format.in_code) {
            self.language = language.chars().take(COMPARED_BYTES).collect();
        }
        Ok(())
    }

    /// Ends open elements until `depth` are left.
    fn unwind(&mut self, depth: usize) -> Result<()> {
        while self.stack.len() > depth
            && let Some(Open { kind, gap, outer, .. }) = self.stack.pop()
        {
            match kind {
                _ if self.format.presence != Presence::Shown => {}
                Kind::Title => {
                    self.wants_title = false;
                    self.flow.set_title(std::mem::take(&mut self.text));
                }
                _ => {
                    self.leave(kind)?;
                    self.gap = self.gap.max(gap);
                }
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
