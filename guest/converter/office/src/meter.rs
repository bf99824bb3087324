//! Holds a reader to the work budget and to the limits on what it keeps in memory.

use satchel_draft::Draft;
use satchel_io::{Budget, Error, Limits, Result};
use std::cell::Cell;

/// What an entry in a map costs beyond its strings.
const ENTRY_BYTES: u64 = 96;

pub struct Meter<'a> {
    pub budget: &'a Budget<'a>,
    pub limits: &'a Limits,
    indexed: Cell<u64>,
    repeated: Cell<u64>,
}

impl<'a> Meter<'a> {
    pub fn new(draft: &Draft<'a>) -> Self {
        let (indexed, repeated) = Default::default();
        Self { budget: draft.budget, limits: &draft.options.limits, indexed, repeated }
    }

    /// Counts an entry that is kept in a lookup table, such as a style or a part's name, towards
    /// `maxOfficeIndexBytes`. `bytes` is what it holds besides the entry itself.
    pub fn count_entry(&self, bytes: usize) -> Result<()> {
        self.indexed.set(self.indexed.get() + bytes as u64 + ENTRY_BYTES);
        if self.indexed.get() > self.limits.office.max_office_index_bytes {
            let message = "The file has more parts or styles than allowed (maxOfficeIndexBytes).";
            return Err(Error::limit_exceeded(message));
        }
        Ok(())
    }

    /// Gives back what a dropped entry was counted as.
    pub fn release(&self, bytes: usize) {
        self.indexed.set(self.indexed.get().saturating_sub(bytes as u64 + ENTRY_BYTES));
    }

    /// Counts the copies of a repeated row or cell towards `maxRepeatedBytes`, before they are
    /// made. The first of the `count` is free, and each other writes `bytes`. A refusal leaves the
    /// total as it was.
    pub fn repeat(&self, count: u32, bytes: u64) -> Result<()> {
        let added = u64::from(count.saturating_sub(1)).saturating_mul(bytes);
        let total = self.repeated.get().saturating_add(added);
        if total > self.limits.office.max_repeated_bytes {
            let message = "Rows or cells are repeated more often than allowed (maxRepeatedBytes).";
            return Err(Error::limit_exceeded(message));
        }
        self.repeated.set(total);
        Ok(())
    }

    /// Refuses to load a stream or record of this size.
    pub fn check_size(&self, bytes: u64) -> Result<()> {
        let max = self.limits.office.max_legacy_bytes;
        if bytes > max {
            return Err(Error::too_large(format!(
                "A part of the file has {bytes} bytes; at most {max} can be read (maxLegacyBytes)."
            )));
        }
        Ok(())
    }
}

/// Refuses to hold more than this of one paragraph, row or slide.
#[inline]
pub fn check_block(limits: &Limits, bytes: usize) -> Result<()> {
    if bytes as u64 > limits.office.max_office_block_bytes {
        let message = "A paragraph, row or slide is larger than allowed (maxOfficeBlockBytes).";
        return Err(Error::limit_exceeded(message));
    }
    Ok(())
}

#[inline]
pub fn check_depth(limits: &Limits, depth: usize) -> Result<()> {
    if depth as u64 > limits.office.max_office_depth {
        return Err(Error::limit_exceeded("The file nests deeper than allowed (maxOfficeDepth)."));
    }
    Ok(())
}
