//! How busy the host is, for health checks and metrics.

use crate::{Result, Satchel, clock::now};
use std::time::Duration;

/// Enough to tell a queue that is full.
const COUNTED_LOGS: u32 = 10_000;

/// How busy a [`Satchel`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Load {
    /// Runs that are under way in this process.
    pub runs: usize,
    /// Uploads and chores that are due, for any process, counted up to 10,000.
    pub due: usize,
    /// How long the earliest of them has been due.
    pub longest_due: Duration,
}

impl Satchel {
    /// Fails if the journal does not answer.
    pub fn load(&self) -> Result<Load> {
        let (logs, now) = (self.services.journal.due(COUNTED_LOGS)?, now());
        let waits: Vec<_> = logs.iter().map_while(|log| now.checked_sub(log.due_at)).collect();
        let longest_due = Duration::from_millis(waits.first().copied().unwrap_or_default());
        Ok(Load { runs: self.services.runs.under_way().len(), due: waits.len(), longest_due })
    }
}
