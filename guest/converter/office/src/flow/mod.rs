//! What the readers of documents and slides write to. Blocks go straight to the draft, except
//! while they are captured: for a cell, a note, or a shape that is yet to be put in order.

mod bold_headings;
mod emphasis;
mod fields;
mod form_control;
mod headers;
mod html;
mod ink;
mod lists;
mod marked_tables;
mod marks;
mod named_styles;
mod notes;
mod numbering;
mod pictures;
mod table;

pub use emphasis::Emphasis;
pub use fields::Fields;
pub use form_control::FormControl;
pub use headers::HeaderFilter;
pub use ink::Ink;
pub use lists::{Counters, Level, Levels, MAX_LEVELS};
pub use marked_tables::MarkedTables;
pub use marks::ParagraphEnd;
pub use named_styles::{role_of_outline_level, role_of_style};
pub use notes::Notes;
pub use numbering::{Instance, Numbering};
pub use pictures::Picture;
pub use table::Table;

use crate::meter::check_block;
use crate::ooxml::Theme;
use pictures::Pictures;
use satchel_document::{Block, Marker, Paint, Role, Style, Text};
use satchel_draft::Draft;
use satchel_io::{Error, Result};
use std::collections::HashSet;

/// Ends a chain of styles that is a cycle.
pub const MAX_ANCESTORS: usize = 16;

/// What a run of text, and a block or a cell, cost in memory beyond their characters.
const RUN_BYTES: usize = 48;
const BLOCK_BYTES: usize = 128;

/// Text is copied as it is captured, joined and escaped.
const TEXT_COPIES: usize = 3;
/// Markdown has no deeper one.
const MAX_HEADING_LEVEL: u8 = 6;

pub struct Flow<'f, 'd> {
    pub draft: &'f mut Draft<'d>,
    /// The slide that pictures are noted under.
    pub page: Option<u32>,
    /// Slides written so far.
    pub slide_count: u64,
    /// The marks that all text gets for now, as inside a tracked insertion or a hidden shape.
    pub enclosing_marks: Style,
    /// What the open cell or box is filled with.
    pub background: Paint,
    /// The colours of the open slide.
    pub theme: Theme,
    /// The embedded files met so far, since each is stored once.
    pub embedded: HashSet<String>,
    /// The blocks of each open capture, the innermost last.
    captures: Vec<Vec<Block>>,
    /// Bytes gathered since the last block was written.
    held: usize,
    /// Paragraphs of code that will share one fence.
    code: String,
    /// Whether this is a document, in which a bold paragraph may serve as a heading.
    pub finds_headings: bool,
    /// Such a paragraph, which waits until the next block shows whether it is a heading.
    pending_heading: Option<(Role, Text)>,
    /// The level of the last heading that has a style. A bold one goes one level below it.
    heading_level: u8,
    /// The depths that the file gives to the open list's levels; they may skip some.
    list_depths: Vec<u8>,
    pictures: Pictures,
}

impl<'f, 'd> Flow<'f, 'd> {
    /// Runs `write`, then writes out what is pending.
    pub fn run(
        draft: &'f mut Draft<'d>,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (captures, code, list_depths, pictures) = Default::default();
        let mut flow = Self {
            draft,
            page: None,
            slide_count: 0,
            enclosing_marks: Style::PLAIN,
            background: Paint::Unset,
            theme: Theme::default(),
            embedded: HashSet::new(),
            captures,
            held: 0,
            code,
            finds_headings: false,
            pending_heading: None,
            heading_level: 1,
            list_depths,
            pictures,
        };
        let written = write(&mut flow);
        written.and(flow.end_pending())
    }

    /// Runs `write` on the body of a document.
    pub fn with_bold_headings(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.finds_headings = true;
        write(self)?;
        self.finds_headings = false;
        self.end_pending()
    }

    /// Adds a run to `text`, within the limit on what is held.
    pub fn push(
        &mut self,
        text: &mut Text,
        run: &str,
        style: Style,
        link: Option<&str>,
    ) -> Result<()> {
        let Some(style) = self.draft.admit(run, style | self.enclosing_marks) else {
            // The words on both sides of it are still apart.
            text.push(if is_spaced_out(run, style) { " " } else { "" }, Style::PLAIN);
            return Ok(());
        };
        self.hold(TEXT_COPIES * (run.len() + link.map_or(0, str::len)))?;
        text.push_linked(run, style, link);
        Ok(())
    }

    /// Counts `bytes` towards `maxOfficeBlockBytes`, until the block that they belong to is
    /// written.
    pub fn hold(&mut self, bytes: usize) -> Result<()> {
        self.held += bytes + RUN_BYTES;
        check_block(&self.draft.options.limits, self.held)
    }

    pub fn paragraph(&mut self, role: Role, text: &Text) -> Result<()> {
        // The automatic number of an empty paragraph is all that its cell shows.
        let is_number =
            matches!(role, Role::Item { marker: Marker::Number(_) | Marker::Label(_), .. });
        if is_number && text.is_blank() && self.is_capturing() && self.page.is_none() {
            let mut number = Text::new();
            role.append(text, &mut number);
            return self.paragraph(Role::Body, &number);
        }
        if text.is_blank() && role != Role::CODE {
            if !self.is_capturing() {
                self.held = self.code.len();
                self.list_embedded()?;
            }
            return Ok(());
        }
        match self.captures.last_mut() {
            Some(blocks) => {
                blocks.push(Block::Paragraph(role, text.clone()));
                self.hold(BLOCK_BYTES)
            }
            None => self.write(&role, text).and_then(|()| self.list_embedded()),
        }
    }

    pub fn heading(&mut self, level: u8, text: &str) -> Result<()> {
        self.paragraph(Role::heading(level), &text.into())
    }

    pub fn note(&mut self, label: &str, text: &Text) -> Result<()> {
        self.write(&Role::Note { label: label.into() }, text)
    }

    /// Writes a block at once, past any capture.
    pub fn block(&mut self, block: &Block) -> Result<()> {
        if let Block::Paragraph(role, text) = block {
            return self.write(role, text);
        }
        self.end_pending_heading(matches!(block, Block::Table(_)))?;
        self.begin_block()?;
        self.list_depths.clear();
        self.draft.block(block)
    }

    pub fn is_capturing(&self) -> bool {
        !self.captures.is_empty()
    }

    /// Collects the blocks that follow instead of writing them, up to `end_capture`. Captures nest.
    pub fn begin_capture(&mut self) {
        self.captures.push(Vec::new());
    }

    pub fn end_capture(&mut self) -> Vec<Block> {
        self.captures.pop().unwrap_or_default()
    }

    /// Writes blocks that were captured, or adds them to the capture around them.
    pub fn replay(&mut self, blocks: Vec<Block>) -> Result<()> {
        if let Some(captured) = self.captures.last_mut() {
            captured.extend(blocks);
            return Ok(());
        }
        blocks.iter().try_for_each(|block| self.block(block))?;
        self.list_embedded()
    }

    /// Runs `write`. If it meets damage, says that `what` is incomplete and carries on.
    pub fn attempt(
        &mut self,
        what: &str,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (captures, outer) = (self.captures.len(), (self.enclosing_marks, self.background));
        match write(self) {
            Err(error) if error.is_damage() => {
                (self.enclosing_marks, self.background) = outer;
                while self.captures.len() > captures {
                    let blocks = self.end_capture();
                    self.replay(blocks)?;
                }
                self.report(what, &error)
            }
            other => other,
        }
    }

    /// Says, in place and in the outcome, that `what` is incomplete.
    pub fn report(&mut self, what: &str, error: &Error) -> Result<()> {
        let message = format!("{what} could not be read in full. {error}");
        if self.is_capturing() {
            self.draft.outcome.raise(satchel_io::flag::TRUNCATED);
            self.draft.outcome.warn(error.code.as_str(), &message);
            return self.paragraph(Role::Notice, &message.as_str().into());
        }
        self.end_pending()?;
        self.draft.omit(error.code.as_str(), &message)
    }

    fn write(&mut self, role: &Role, text: &Text) -> Result<()> {
        let heads_this = |(own, _): &(Role, Text)| bold_headings::heads(own, role, text);
        self.end_pending_heading(self.pending_heading.as_ref().is_some_and(heads_this))?;
        if let Role::Heading { level, .. } = role {
            self.heading_level = *level;
        }
        if self.finds_headings && bold_headings::is_candidate(role, text) {
            self.begin_block()?;
            self.pending_heading = Some((role.clone(), text.clone()));
            return Ok(());
        }
        self.write_now(role, text)
    }

    fn end_pending_heading(&mut self, is_heading: bool) -> Result<()> {
        let Some((role, text)) = self.pending_heading.take() else { return Ok(()) };
        let level = (self.heading_level + 1).min(MAX_HEADING_LEVEL);
        let (role, text) =
            if is_heading { bold_headings::promoted(role, &text, level) } else { (role, text) };
        self.write_now(&role, &text)
    }

    fn write_now(&mut self, role: &Role, text: &Text) -> Result<()> {
        if *role == Role::CODE {
            self.code.extend([text.as_str(), "\n"]);
            self.held = self.code.len();
            return Ok(());
        }
        self.begin_block()?;
        let Role::Item { depth, marker } = role else {
            self.list_depths.clear();
            return self.draft.paragraph(role, text);
        };
        self.list_depths.retain(|outer| outer < depth);
        let shown = Role::Item { depth: self.list_depths.len() as u8, marker: marker.clone() };
        self.list_depths.push(*depth);
        self.draft.paragraph(&shown, text)
    }

    /// Lists the embedded files met so far, unless a block is pending. Those of a slide wait for
    /// its end, since its shapes are put in order only then.
    fn list_embedded(&mut self) -> Result<()> {
        if self.page.is_some() || !self.code.is_empty() || self.pending_heading.is_some() {
            Ok(())
        } else {
            self.draft.list_members()
        }
    }

    fn begin_block(&mut self) -> Result<()> {
        self.held = 0;
        self.end_pending()
    }

    /// Writes what waits for the next block, before anything is written past this flow.
    pub fn end_pending(&mut self) -> Result<()> {
        self.end_pending_heading(false)?;
        if self.code.is_empty() {
            return Ok(());
        }
        let code = std::mem::take(&mut self.code);
        self.draft.block(&Block::code("", &code))
    }
}

/// Whether a hidden run holds the space that parts its neighbours.
fn is_spaced_out(run: &str, style: Style) -> bool {
    style & Style::STANDING == Style::HIDDEN && run.contains(char::is_whitespace)
}
