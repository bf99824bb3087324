//! What lies behind a place on a slide.

use super::Frame;
use satchel_document::Paint;

/// A slide with more shapes that paint has something behind all its text.
const MAX_FRAMES: usize = 256;

#[derive(Clone)]
pub struct Backdrop {
    pub background: Paint,
    /// The shapes so far that paint something; none if one of them could be anywhere.
    painted: Option<Vec<Frame>>,
}

impl Default for Backdrop {
    fn default() -> Self {
        Self { background: Paint::Unknown, painted: Some(Vec::new()) }
    }
}

impl Backdrop {
    /// Notes a shape that paints something. One that is turned has no `frame`.
    pub fn add(&mut self, frame: Option<Frame>) {
        match (&mut self.painted, frame) {
            (Some(frames), Some(frame)) if frames.len() < MAX_FRAMES => frames.push(frame),
            _ => self.painted = None,
        }
    }

    pub fn behind(&self, frame: Option<Frame>) -> Paint {
        let is_apart = |other: &Frame| frame.is_some_and(|frame| frame.overlap(*other) <= 0.0);
        let is_bare = self.painted.as_ref().is_some_and(|frames| frames.iter().all(is_apart));
        if is_bare { self.background } else { Paint::Unknown }
    }

    pub fn held_bytes(&self) -> usize {
        self.painted.as_deref().map_or(0, size_of_val)
    }
}
