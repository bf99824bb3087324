//! What the readers of presentations share: which slides are wanted, and how one is written.

mod order;

pub use order::{Frame, Shape, in_reading_order};

use crate::flow::Flow;
use satchel_document::{Block, Role, Style, Text, flatten};
use satchel_io::{Error, Result};

/// Writes slide `number`, if it is wanted. Damage in it leaves the other slides whole.
pub fn write(
    flow: &mut Flow,
    number: u32,
    read: impl FnOnce(&mut Flow) -> Result<()>,
) -> Result<()> {
    if begin(flow, number)? { flow.attempt(&format!("Slide {number}"), read) } else { Ok(()) }
}

/// Tells whether slide `number` is wanted, and if so writes its marker.
pub fn begin(flow: &mut Flow, number: u32) -> Result<bool> {
    let options = flow.draft.options;
    let is_wanted = options.pages.as_ref().is_none_or(|pages| pages.contains(number));
    if !is_wanted {
        return Ok(false);
    }
    flow.slide_count += 1;
    if flow.slide_count > options.limits.convert.max_pages {
        return Err(Error::limit_exceeded("There are more slides than allowed (maxPages)."));
    }
    flow.page = Some(number);
    flow.block(&Block::Slide(number)).map(|()| true)
}

/// Notes how many slides there are, and refuses a choice of pages that has none of them.
pub fn finish(flow: &mut Flow, count: u32) -> Result<()> {
    flow.draft.outcome.pages = Some(count);
    match &flow.draft.options.pages {
        Some(pages) if flow.slide_count == 0 => Err(Error::invalid_argument(format!(
            "The presentation has {count} slides, and none of them is among {pages}."
        ))),
        _ => Ok(()),
    }
}

#[derive(Default)]
pub struct Slide {
    pub is_hidden: bool,
    pub title: Vec<Block>,
    pub shapes: Vec<Shape>,
    pub notes: Vec<Block>,
}

impl Slide {
    /// Adds a shape. The first title is the slide's; any other is ordinary text.
    pub fn add(&mut self, shape: Shape, is_title: bool) {
        if is_title && self.title.is_empty() {
            self.title = shape.blocks;
        } else if !shape.blocks.is_empty() {
            self.shapes.push(shape);
        }
    }

    pub fn write(mut self, flow: &mut Flow) -> Result<()> {
        for block in &mut self.title {
            if let Block::Paragraph(role, _) = block {
                *role = Role::Body;
            }
        }
        flow.paragraph(Role::heading(2), &flatten(self.title))?;
        if self.is_hidden {
            flow.paragraph(Role::Notice, &"This slide is hidden.".into())?;
        }
        flow.replay(in_reading_order(self.shapes))?;
        if !self.notes.is_empty() {
            flow.paragraph(Role::Body, &Text::styled("Speaker notes:", Style::BOLD))?;
        }
        flow.replay(self.notes)
    }
}
