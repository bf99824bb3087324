//! The work budget: what bounds a conversion where no clock moves.

use crate::{Error, Limits, Result, Spent};
use std::cell::Cell;

/// The host hears from a conversion after this much work: some tens of milliseconds.
const WORK_BETWEEN_REPORTS: u64 = 4 << 20;

/// How far a conversion has come, in units of its own choice (pages, bytes).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

/// Counts work and expansion, and lets the host stop the conversion.
///
/// A unit of work is about the cost of parsing one byte: 10 ns. Every loop whose length the
/// file decides must spend.
pub struct Budget<'a> {
    work: Cell<u64>,
    next_check: Cell<u64>,
    max_work: u64,
    expanded: Cell<u64>,
    max_expanded: u64,
    progress: Cell<Progress>,
    report: &'a dyn Fn(Progress) -> Result<()>,
}

impl<'a> Budget<'a> {
    /// An error from `report` stops the conversion.
    pub fn new(limits: &Limits, report: &'a dyn Fn(Progress) -> Result<()>) -> Self {
        let max_work = limits.convert.max_work;
        Self {
            work: Cell::new(0),
            next_check: Cell::new(WORK_BETWEEN_REPORTS.min(max_work)),
            max_work,
            expanded: Cell::new(0),
            max_expanded: limits.convert.max_expanded_bytes,
            progress: Cell::default(),
            report,
        }
    }

    /// A budget that reports to nobody.
    pub fn unwatched(limits: &Limits) -> Self {
        Self::new(limits, &|_| Ok(()))
    }

    #[inline]
    pub fn spend(&self, work: u64) -> Result<()> {
        self.work.set(self.work.get().saturating_add(work));
        if self.work.get() > self.next_check.get() { self.check() } else { Ok(()) }
    }

    /// Counts bytes unpacked into the folder, as expansion and as work.
    pub fn expand(&self, bytes: u64) -> Result<()> {
        self.expanded.set(self.expanded.get().saturating_add(bytes));
        if self.expanded.get() > self.max_expanded {
            let message = "The file unpacks to more bytes than allowed (maxExpandedBytes).";
            return Err(Error::limit_exceeded(message));
        }
        self.spend(bytes / 4)
    }

    /// Notes the progress, which goes out with the next report.
    pub fn reach(&self, done: u64, total: u64) {
        self.progress.set(Progress { done, total });
    }

    pub fn spent(&self) -> Spent {
        Spent { work: self.work.get(), expanded_bytes: self.expanded.get() }
    }

    #[cold]
    fn check(&self) -> Result<()> {
        if self.work.get() > self.max_work {
            return Err(Error::limit_exceeded("The file needs more work than allowed (maxWork)."));
        }
        // A refusal leaves `next_check` behind, so that a caller who swallows it is refused again.
        (self.report)(self.progress.get())?;
        let next = self.work.get().saturating_add(WORK_BETWEEN_REPORTS);
        self.next_check.set(next.min(self.max_work));
        Ok(())
    }
}
