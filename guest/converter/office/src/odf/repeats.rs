//! Rows and cells that stand for many equal ones. A few bytes can ask for billions, so their cost
//! is counted before any is written.

use super::Reader;
use crate::container::Xml;
use satchel_document::Block;
use satchel_io::Result;

/// What a cell writes beyond its text: a bar and two spaces.
pub const CELL_BYTES: u64 = 3;

/// How many rows the current `table-row` element stands for.
pub fn rows(xml: &Xml) -> u32 {
    xml.number("number-rows-repeated").unwrap_or(1)
}

/// How many cells the current child of a row stands for.
pub fn columns(xml: &Xml) -> u32 {
    xml.number("number-columns-repeated").unwrap_or(1)
}

impl Reader<'_, '_, '_> {
    /// How often to write a row of `bytes` that is repeated `count` times. If that would pass the
    /// limit it is written once, and a notice is added to `notices`. This is no error, since such a
    /// row usually just fills a sheet to its end, and other sheets follow.
    pub(super) fn allowed_rows(
        &mut self,
        count: u32,
        bytes: u64,
        notices: &mut Vec<Block>,
    ) -> Result<u32> {
        let Err(error) = self.package.meter.repeat(count, bytes) else { return Ok(count) };
        self.flow.begin_capture();
        self.flow.report(&format!("A run of {count} equal rows"), &error)?;
        notices.extend(self.flow.end_capture());
        Ok(1)
    }
}
