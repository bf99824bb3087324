//! Copies a document with some of its spans replaced.

use crate::{Document, Output};
use satchel_io::{Result, Sink};
use std::ops::Range;

/// An array's element and the commas around it.
#[derive(Clone)]
pub struct Place {
    pub span: Range<u64>,
    pub(crate) previous_end: Option<u64>,
    pub(crate) next_start: Option<u64>,
}

/// Edits must come in the document's order.
pub struct Splicer<'a> {
    document: &'a Document<'a>,
    output: Output<'a>,
    position: u64,
}

impl<'a> Splicer<'a> {
    pub fn new(document: &'a Document<'a>, sink: &'a mut dyn Sink) -> Self {
        Self { document, output: Output::new(sink), position: 0 }
    }

    /// Copies up to `span` and leaves that out. The caller writes what takes its place.
    pub fn replace(&mut self, span: Range<u64>) -> Result<&mut Output<'a>> {
        self.document.copy(self.position..span.start, &mut self.output)?;
        self.position = span.end;
        Ok(&mut self.output)
    }

    pub fn insert(&mut self, offset: u64) -> Result<&mut Output<'a>> {
        self.replace(offset..offset)
    }

    /// Leaves out an element with the comma before it, or the one after if it now comes first.
    pub fn remove(&mut self, place: &Place) -> Result<()> {
        let Range { start, end } = place.span;
        let span = match place.previous_end {
            Some(previous_end) if previous_end >= self.position => previous_end..end,
            _ => start..place.next_start.unwrap_or(end),
        };
        self.replace(span).map(drop)
    }

    /// Copies the rest. The sink stays open.
    pub fn finish(mut self) -> Result<()> {
        self.document.check()?;
        self.insert(self.document.size())?.flush()
    }
}
