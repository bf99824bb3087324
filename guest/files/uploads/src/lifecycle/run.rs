//! Begins and ends a run of an upload, and decides from its end whether there will be another.

use super::file::configure;
use super::retry::{backoff_ms, retries_after};
use crate::journal::{Event, LastRun, Phase, Record};
use crate::session::{no_such_upload, unless};
use crate::{Session, Upload};
use satchel_io::{Code, Error, Result};

/// The status of a `cancelled` that says: the caller has left, and nothing was closed.
const CALLER_LEFT: u16 = 499;

/// What came of asking for an upload's run.
pub(super) enum RunResult {
    /// Another call has the run.
    Taken,
    /// The run has ended or paused, or none was needed.
    Over,
    /// A passing fault ended the run, and another is due.
    Interrupted(Error),
}

impl Session<'_> {
    /// Queues a ready or failed upload anew. `options` take the place of the earlier ones. But a
    /// failed upload keeps its `pages`, which a person who only gives the password has not changed.
    pub fn reprocess(&self, upload_id: &str, options: &[(String, String)]) -> Result<Upload> {
        configure(options)?;
        self.find(upload_id)?;
        self.check_open()?;
        self.check_queue()?;
        let requeued = self.update(upload_id, |record| match record.phase {
            Phase::Ready | Phase::Failed => {
                let requeued =
                    Event::Requeued { at: self.now(), round: record.round.wrapping_add(1) };
                let stays =
                    |(name, _): &&(String, _)| name == "pages" && record.phase == Phase::Failed;
                let kept = record.options.iter().filter(stays);
                let options: Vec<_> = kept.chain(options).cloned().collect();
                Ok([vec![requeued], configure(&options)?].concat())
            }
            Phase::Processing => Err(Error::conflict("The upload is still being processed.")),
            _ => Err(no_such_upload(upload_id)),
        })?;
        self.acknowledge(&requeued)
    }

    pub(super) fn run(&self, queued: &Record) -> Result<RunResult> {
        if self.is_leased_elsewhere(queued) {
            return Ok(RunResult::Taken);
        }
        // A file that was running during a crash may be its cause. It runs alone, so that another
        // crash does not count against other uploads.
        let is_alone = queued.was_in_crash || queued.last_run == LastRun::Unended;
        let turn = self.host.control.begin_run(&self.owner(&queued.id), is_alone);
        let Some(_run) = unless(&[Code::Cancelled], turn)?.flatten() else {
            return Ok(RunResult::Taken);
        };
        self.with_lease(&queued.id, |leased| self.run_leased(leased))
    }

    fn run_leased(&self, before: Record) -> Result<RunResult> {
        if before.phase != Phase::Processing || !self.is_open()? {
            return Ok(RunResult::Over);
        }
        let Some(before) = unless(&[Code::NotFound, Code::Cancelled], self.move_home(before))?
        else {
            return Ok(RunResult::Over);
        };
        // Only a run that a crash or a closing has ended counts towards `maxRuns`.
        let attempt = match before.last_run {
            LastRun::Resumable => before.attempts.max(1),
            LastRun::Unended | LastRun::Stopped => before.attempts.saturating_add(1),
        };
        if u64::from(attempt) > self.limits().uploads.max_runs {
            let error = Error::crashed("Processing interrupted by restart");
            return self.fail(&before, &error).map(|()| RunResult::Over);
        }
        let started = self.update(&before.id, |now| match now.phase {
            Phase::Processing if self.holds_lease(now) => Ok(vec![Event::Started { attempt }]),
            _ => Err(no_such_upload(&before.id)),
        });
        match unless(&[Code::NotFound], started) {
            Ok(Some(run)) => {
                self.end_run(&run, self.convert_slice(&run, before.is_between_slices()))
            }
            Ok(None) => Ok(RunResult::Over),
            // The write may have taken effect all the same.
            Err(error) => {
                self.end_run(&before.with(&[Event::Started { attempt }]), Err(error.clone()))?;
                Err(error)
            }
        }
    }

    /// Records the end of a run. One whose end is not recorded passes for a crash, so this waits
    /// out a journal that is down.
    fn end_run(&self, run: &Record, outcome: Result<Vec<Event>>) -> Result<RunResult> {
        let max_retries = self.limits().uploads.max_retries;
        let (events, turn) = match outcome {
            Ok(events) => (events, RunResult::Over),
            Err(Error { code: Code::Cancelled, status: CALLER_LEFT, .. }) => {
                (vec![Event::Paused { at: self.now() }], RunResult::Over)
            }
            Err(Error { code: Code::Cancelled, .. }) => (vec![Event::Stopped], RunResult::Over),
            Err(error) if u64::from(run.faults) < retries_after(&error, max_retries) => {
                let retry_at = self.now() + backoff_ms(run.faults);
                let interrupted = Event::Interrupted { retry_at, error: (&error).into() };
                (vec![interrupted], RunResult::Interrupted(error))
            }
            Err(error) => return self.fail(run, &error).map(|()| RunResult::Over),
        };
        self.conclude(run, events).map(|()| turn)
    }

    /// Records the events that end a run, and then wakes the host or tidies up. It records nothing
    /// if the run has already been ended, by this call or another, or was taken over.
    fn conclude(&self, run: &Record, events: Vec<Event>) -> Result<()> {
        let is_this_run = |now: &Record| {
            self.holds_lease(now)
                && (now.phase, now.round, now.attempts, now.last_run)
                    == (Phase::Processing, run.round, run.attempts, run.last_run)
        };
        let events: Vec<_> = events.into_iter().chain(self.lease_end()).collect();
        let decide = |now: &Record| Ok(if is_this_run(now) { events.clone() } else { Vec::new() });
        let ended =
            self.with_retries(|| unless(&[Code::NotFound], self.update(&run.id, decide)))?;
        match ended.filter(Record::is_live) {
            Some(record) if record.phase == Phase::Processing => {
                self.host.control.wake(&self.id, record.next_at)?;
            }
            Some(record) => self.release_unused_blobs(&record),
            None => self.restore_meta(run.home())?,
        }
        Ok(())
    }

    fn fail(&self, run: &Record, error: &Error) -> Result<()> {
        // A store that stays down must not keep the upload from failing. Erasing takes the rest.
        drop(self.with_retries(|| self.clear_results(run)));
        self.conclude(run, vec![Event::Failed { at: self.now(), error: error.into() }])
    }
}
