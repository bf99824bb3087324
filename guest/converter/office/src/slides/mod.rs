//! What the readers of presentations share: which slides are wanted, and how one is written.

mod backdrop;
mod frame;
mod grid;
mod order;

pub use backdrop::Backdrop;
pub use frame::Frame;
pub use order::{Shape, in_reading_order};

use crate::flow::Flow;
use satchel_document::{Block, Role, Style, Text, flatten};
use satchel_io::{Error, Result};

/// A text is hidden if a later box covers this share of its frame. The rest is the frame's margin.
const COVERED_SHARE: f64 = 0.9;
const MAX_COVERS: usize = 256;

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
    is_hidden: bool,
    /// Whether shapes may come and go, so that none covers another for good.
    pub is_animated: bool,
    pub notes: Vec<Block>,
    /// In the order of drawing.
    shapes: Vec<Shape>,
    title: Option<usize>,
    /// Each opaque box, with the number of shapes that were drawn before it.
    covers: Vec<(usize, Frame)>,
}

impl Slide {
    pub fn new(is_hidden: bool) -> Self {
        Self { is_hidden, ..Self::default() }
    }

    /// Adds a shape. The first title is the slide's; any other is ordinary text.
    pub fn add(&mut self, shape: Shape, is_title: bool) {
        if !shape.blocks.is_empty() {
            self.title = self.title.or(is_title.then_some(self.shapes.len()));
            self.shapes.push(shape);
        }
    }

    /// Notes a box that nothing shows through, before its own text is added.
    pub fn cover(&mut self, frame: Option<Frame>) {
        let cover = frame.filter(|_| self.covers.len() < MAX_COVERS);
        self.covers.extend(cover.map(|frame| (self.shapes.len(), frame)));
    }

    pub fn write(mut self, flow: &mut Flow) -> Result<()> {
        (flow.enclosing_marks, flow.background) = Default::default();
        for (index, shape) in self.shapes.iter_mut().enumerate().filter(|_| !self.is_animated) {
            let frame = shape.frame.unwrap_or_default();
            let least = COVERED_SHARE * frame.width * frame.height;
            if self
                .covers
                .iter()
                .any(|(under, cover)| index < *under && cover.overlap(frame) > least)
            {
                shape.blocks.iter_mut().for_each(|block| flow.hide(block));
            }
        }
        let mut title =
            self.title.map(|index| self.shapes.remove(index)).unwrap_or_default().blocks;
        for block in &mut title {
            if let Block::Paragraph(role, _) = block {
                *role = Role::Body;
            }
        }
        flow.paragraph(Role::heading(2), &flatten(title))?;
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
