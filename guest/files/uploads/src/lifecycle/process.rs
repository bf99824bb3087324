//! A caller's wait for an upload, during which it runs the upload if nobody else does.

use super::queue::QUEUED;
use super::retry::MAX_OUTAGE_MS;
use super::run::RunResult;
use crate::journal::{Phase, Record};
use crate::{Session, Upload};
use satchel_host::Progress;
use satchel_io::Result;

/// The pauses between looks at the upload double from this, so a quick one is seen soon.
const FIRST_POLL_MS: u64 = 2;
const LONGEST_POLL_MS: u64 = 200;
/// How long the next slice is left to the host's wake, which has CPU time of its own.
const HANDOVER_MS: u64 = 1_000;

impl Session<'_> {
    /// Runs a queued upload, or waits for the call that does. A file that fails is no error.
    pub fn process(&self, upload_id: &str) -> Result<Upload> {
        let mut record = self.find(upload_id)?;
        let mut poll = FIRST_POLL_MS;
        let mut outage_ms = 0;
        // Assumed until a slice is left waiting for it.
        let mut has_scheduler = true;
        while record.phase == Phase::Processing {
            self.with_retries(|| self.check_open())?;
            let backoff = record.next_at.saturating_sub(self.now());
            if let Some(failure) = record.failure.as_ref().filter(|_| backoff > 0) {
                if outage_ms >= MAX_OUTAGE_MS {
                    return Err(failure.into());
                }
                self.wait(backoff)?;
                outage_ms += backoff;
            }
            if has_scheduler && record.is_between_slices() {
                has_scheduler = self.wait_for_wake(&record)?;
            } else if let RunResult::Taken = self.with_retries(|| self.run(&record))? {
                self.wait(poll)?;
                poll = (poll * 2).min(LONGEST_POLL_MS);
            }
            record = self.with_retries(|| self.find(upload_id))?;
        }
        self.with_retries(|| self.get(upload_id))
    }

    /// Whether another call has taken the upload up in time. A host need not have a scheduler.
    fn wait_for_wake(&self, paused: &Record) -> Result<bool> {
        let mut waited = 0;
        while waited < HANDOVER_MS {
            let pause = waited.clamp(FIRST_POLL_MS, LONGEST_POLL_MS);
            self.wait(pause)?;
            waited += pause;
            let version = self.with_retries(|| self.load(&paused.id))?.map(|now| now.version);
            if version != Some(paused.version) {
                return Ok(true);
            }
        }
        Ok(self.progress_of(paused).is_some())
    }

    /// Sleeps, and fails if the caller has left. Its sleeps end at once then, so a loop would spin.
    pub(super) fn wait(&self, milliseconds: u64) -> Result<()> {
        self.host.control.sleep(milliseconds.try_into().unwrap_or(u32::MAX));
        self.host.monitor.report(&Progress { stage: QUEUED.into(), done: 0, total: 0 })
    }
}
