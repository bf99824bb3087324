//! Pauses that grow, for as long as a store is down.

use crate::Session;
use satchel_io::{Code, Error, Result};

/// Between runs that a store's fault has ended. It doubles each time.
const FIRST_BACKOFF_MS: u64 = 1_000;
const LONGEST_BACKOFF_MS: u64 = 60_000;
/// Between tries of one step inside a call. It doubles too, from less, since a caller is waiting.
const FIRST_PAUSE_MS: u32 = 50;
const LONGEST_PAUSE_MS: u32 = 4_000;
/// How long a call stays with a store that is down. What is left then goes on in the background.
pub(super) const MAX_OUTAGE_MS: u64 = 60_000;

/// The status by which a host says that a store has no room left.
const FULL: u16 = 507;
/// Another upload's failure may make room. But one that does not fit fills the store again at each
/// try, so there are few.
const RETRIES_WHEN_FULL: u64 = 2;

/// How often a run that ended in `error` is tried again.
pub(super) fn retries_after(error: &Error, max_retries: u64) -> u64 {
    match error.code {
        Code::Storage if error.status == FULL => max_retries.min(RETRIES_WHEN_FULL),
        Code::Storage | Code::Unavailable => max_retries,
        _ => 0,
    }
}

fn is_outage(error: &Error) -> bool {
    error.code == Code::Storage && error.status != FULL
}

/// The wait before the next run, when stores have ended so many runs before this one.
pub(super) fn backoff_ms(earlier_faults: u32) -> u64 {
    FIRST_BACKOFF_MS.saturating_mul(2_u64.saturating_pow(earlier_faults)).min(LONGEST_BACKOFF_MS)
}

impl Session<'_> {
    /// Repeats a step while a store is down. It adds up its pauses, and those inside the step,
    /// since a Worker's clock cannot be relied on.
    pub(super) fn with_retries<T>(&self, step: impl Fn() -> Result<T>) -> Result<T> {
        let (mut pause, gives_up_at) = (FIRST_PAUSE_MS, self.paused_ms.get() + MAX_OUTAGE_MS);
        loop {
            match step() {
                Err(error) if is_outage(&error) && self.paused_ms.get() < gives_up_at => {}
                answer => return answer,
            }
            self.host.control.sleep(pause);
            self.paused_ms.update(|paused| paused + u64::from(pause));
            pause = (pause * 2).min(LONGEST_PAUSE_MS);
        }
    }
}
