//! A caller's wait for an upload, during which it runs the upload if nobody else does.

use super::retry::PATIENCE_MS;
use super::run::Turn;
use crate::journal::{Phase, Record};
use crate::{Session, Upload};
use satchel_host::Progress;
use satchel_io::Result;

const FIRST_POLL_MS: u64 = 2;
const LONGEST_POLL_MS: u64 = 200;
/// How long the next slice is left to the host's wake, which has CPU time of its own.
const HANDOVER_MS: u64 = 1_000;

impl Session<'_> {
    /// Runs a queued upload, or waits for the call that does. A file that fails is no error.
    pub fn process(&self, upload_id: &str) -> Result<Upload> {
        let mut record = self.find(upload_id)?;
        let (mut poll, mut outage_ms, mut wake_comes) = (FIRST_POLL_MS, 0, true);
        while record.phase == Phase::Processing {
            self.patiently(|| self.check_open())?;
            let backoff = record.next_at.saturating_sub(self.now());
            if let Some(failure) = record.failure.as_ref().filter(|_| backoff > 0) {
                if outage_ms >= PATIENCE_MS {
                    return Err(failure.into());
                }
                self.wait(backoff)?;
                outage_ms += backoff;
            }
            if wake_comes && record.is_between_slices() {
                wake_comes = self.wait_for_wake(&record)?;
            } else if let Turn::Taken = self.patiently(|| self.run(&record))? {
                self.wait(poll)?;
                poll = (poll * 2).min(LONGEST_POLL_MS);
            }
            record = self.patiently(|| self.find(upload_id))?;
        }
        self.patiently(|| self.get(upload_id))
    }

    /// Whether another call has taken the upload up in time. A host need not have a scheduler.
    fn wait_for_wake(&self, paused: &Record) -> Result<bool> {
        let mut waited = 0;
        while waited < HANDOVER_MS {
            let pause = waited.clamp(FIRST_POLL_MS, LONGEST_POLL_MS);
            self.wait(pause)?;
            waited += pause;
            let version = self.patiently(|| self.load(&paused.id))?.map(|now| now.version);
            if version != Some(paused.version) {
                return Ok(true);
            }
        }
        Ok(self.progress_of(paused).is_some())
    }

    /// Fails if the caller has left, which ends a sleep at once.
    fn wait(&self, milliseconds: u64) -> Result<()> {
        self.host.control.sleep(milliseconds.try_into().unwrap_or(u32::MAX));
        self.host.monitor.report(&Progress { stage: "queued".into(), done: 0, total: 0 })
    }
}
