//! One run of an upload through the pipeline, and what its end costs the upload.

use super::answers::RunLedger;
use super::file::configure;
use super::intake::check_declared;
use super::retry::{backoff_ms, retries_after};
use crate::journal::{Event, LastRun, Phase, Record, Report, StoredArtifact};
use crate::session::{no_such_upload, unless};
use crate::{Session, Upload};
use satchel_host::{Progress, digest};
use satchel_io::{Code, Error, Folder, Outcome, Result, Source, names, property, role};
use satchel_pipeline::{Job, Slice};

/// Long enough for a host's OCR of a long scan, and within the 15 minutes of a Worker's alarm.
const DEFAULT_TIMEOUT_MS: &str = "600000";
/// The status of a `cancelled` that says: the caller has left, and nothing was closed.
const CALLER_LEFT: u16 = 499;

/// What came of asking for an upload's run.
pub(super) enum Turn {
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
        self.acknowledge(&self.update(upload_id, |record| match record.phase {
            Phase::Ready | Phase::Failed => {
                let requeued =
                    Event::Requeued { at: self.now(), round: record.round.wrapping_add(1) };
                let stays =
                    |(name, _): &&(String, _)| name == "pages" && record.phase == Phase::Failed;
                let options: Vec<_> =
                    record.options.iter().filter(stays).chain(options).cloned().collect();
                Ok([vec![requeued], configure(&options)?].concat())
            }
            Phase::Processing => Err(Error::conflict("The upload is still being processed.")),
            _ => Err(no_such_upload(upload_id)),
        })?)
    }

    pub(super) fn run(&self, queued: &Record) -> Result<Turn> {
        if self.is_leased_elsewhere(queued) {
            return Ok(Turn::Taken);
        }
        // A file that has been in a crash runs alone, so that it cannot use up others' runs.
        let is_alone = queued.was_in_crash || queued.last_run == LastRun::Unended;
        let turn = self.host.control.begin_run(&self.owner(&queued.id), is_alone);
        let Some(_run) = unless(&[Code::Cancelled], turn)?.flatten() else {
            return Ok(Turn::Taken);
        };
        self.with_lease(&queued.id, |leased| self.run_leased(leased))
    }

    fn run_leased(&self, before: Record) -> Result<Turn> {
        if before.phase != Phase::Processing || !self.is_open()? {
            return Ok(Turn::Over);
        }
        let Some(before) = unless(&[Code::NotFound, Code::Cancelled], self.move_home(before))?
        else {
            return Ok(Turn::Over);
        };
        // Only a crash or a close uses up a run.
        let attempt = match before.last_run {
            LastRun::Resumable => before.attempts.max(1),
            LastRun::Unended | LastRun::Stopped => before.attempts.saturating_add(1),
        };
        if u64::from(attempt) > self.limits().uploads.max_runs {
            let error = Error::crashed("Processing interrupted by restart");
            return self.fail(&before, &error).map(|()| Turn::Over);
        }
        let started = self.update(&before.id, |now| match now.phase {
            Phase::Processing if self.holds_lease(now) => Ok(vec![Event::Started { attempt }]),
            _ => Err(no_such_upload(&before.id)),
        });
        match unless(&[Code::NotFound], started) {
            Ok(Some(run)) => self.end_run(&run, self.attempt(&run, before.is_between_slices())),
            Ok(None) => Ok(Turn::Over),
            // The write may have taken effect all the same.
            Err(error) => {
                self.end_run(&before.with(&[Event::Started { attempt }]), Err(error.clone()))?;
                Err(error)
            }
        }
    }

    /// Records the end of a run. One whose end is not recorded passes for a crash, so this waits
    /// out a journal that is down.
    fn end_run(&self, run: &Record, outcome: Result<Vec<Event>>) -> Result<Turn> {
        let max_retries = self.limits().uploads.max_retries;
        let (events, turn) = match outcome {
            Ok(events) => (events, Turn::Over),
            Err(Error { code: Code::Cancelled, status: CALLER_LEFT, .. }) => {
                (vec![Event::Paused { at: self.now() }], Turn::Over)
            }
            Err(Error { code: Code::Cancelled, .. }) => (vec![Event::Stopped], Turn::Over),
            Err(error) if u64::from(run.faults) < retries_after(&error, max_retries) => {
                let retry_at = self.now() + backoff_ms(run.faults);
                let interrupted = Event::Interrupted { retry_at, error: (&error).into() };
                (vec![interrupted], Turn::Interrupted(error))
            }
            Err(error) => return self.fail(run, &error).map(|()| Turn::Over),
        };
        self.conclude(run, events).map(|()| turn)
    }

    /// Records nothing if the run has been ended, by this call or another, or was taken over.
    fn conclude(&self, run: &Record, events: Vec<Event>) -> Result<()> {
        let is_this_run = |now: &Record| {
            self.holds_lease(now)
                && (now.phase, now.round, now.attempts, now.last_run)
                    == (Phase::Processing, run.round, run.attempts, run.last_run)
        };
        let events: Vec<_> = events.into_iter().chain(self.lease_end()).collect();
        let decide = |now: &Record| Ok(if is_this_run(now) { events.clone() } else { Vec::new() });
        let ended = self.patiently(|| unless(&[Code::NotFound], self.update(&run.id, decide)))?;
        match ended.filter(Record::is_live) {
            Some(record) if record.phase == Phase::Processing => {
                self.host.control.wake(&self.id, record.next_at)?;
            }
            Some(record) => self.release_strays(&record),
            None => self.restore_meta(run.home())?,
        }
        Ok(())
    }

    fn fail(&self, run: &Record, error: &Error) -> Result<()> {
        // A store that stays down must not keep the upload from failing. Erasing takes the rest.
        drop(self.patiently(|| self.clear(run)));
        self.conclude(run, vec![Event::Failed { at: self.now(), error: error.into() }])
    }

    /// Removes what earlier runs have made.
    fn clear(&self, record: &Record) -> Result<()> {
        let home = record.home();
        self.forget_checkpoint(home)?;
        self.forget_artifacts(home)?;
        unless(&[Code::Forbidden], self.clear_folder(home, record.local_original())).map(drop)
    }

    /// Converts the file or a slice of it, and returns the events that say so. `follows_pause`
    /// tells that nothing has been written since the checkpoint.
    fn attempt(&self, record: &Record, follows_pause: bool) -> Result<Vec<Event>> {
        let default = [("processingTimeoutMs".into(), DEFAULT_TIMEOUT_MS.into())];
        let options = [&default[..], &self.over_settings(&record.options)].concat();
        let mut job = Job::new(self.host, &record.file.filename, &options)?;
        let source = self.open_original(record)?;
        let checkpoint = self.checkpoint(record)?;
        if checkpoint.is_none() {
            self.clear(record)?;
            // On shared stores they wait for the end: a late run would take its successor's blobs.
            if self.host_id.is_none() {
                self.release_strays(record);
            }
            self.verify(record, &*source)?;
        }
        if property(&record.options, "convert")? == Some(false) {
            return Ok(vec![Event::Finished { at: self.now(), report: Report::asset_only() }]);
        }

        let conversion = job.context.clone();
        let limits = &conversion.options.limits;
        let ledger = RunLedger { session: self, home: record.home(), limits };
        job.ledger = Some(&ledger);
        job.reserved = record.local_original().into_iter().chain([names::META]).collect();
        // The release before the index let an original have its name.
        job.context.options.index =
            !job.reserved.iter().any(|it| it.eq_ignore_ascii_case(names::INDEX));
        job.has_leftovers = checkpoint.is_some() && !follows_pause;
        job.context.session_id = Some(self.id.clone());
        job.context.upload_id = Some(record.id.clone());
        job.context.attempt = record.attempts;
        let folder = self.upload_folder(record.home())?;
        let mut outcome = match job.run_slice(&*source, record.mime_type(), &*folder, checkpoint)? {
            Slice::Last(outcome) => outcome,
            Slice::Paused(checkpoint) => {
                self.keep_checkpoint(record, checkpoint)?;
                return Ok(vec![Event::Paused { at: self.now() }]);
            }
        };
        outcome.artifacts.extend(self.unlock(record, &*source, &conversion, &*folder)?);
        self.offload(&record.id, &mut outcome, &*folder, limits.uploads.max_local_artifact_bytes)?;

        let report = Report::of(&outcome, &*folder, limits)?;
        let artifacts: Vec<_> = outcome.artifacts.into_iter().map(StoredArtifact::from).collect();
        self.charge(StoredArtifact::total_size(&artifacts))?;
        let mut events = self.list_artifacts(record.home(), artifacts)?;
        events.push(Event::Finished { at: self.now(), report });
        Ok(events)
    }

    /// A local original was hashed as it came in; a stored one has not been read yet.
    fn verify(&self, record: &Record, source: &dyn Source) -> Result<()> {
        let (file, total) = (&record.file, source.size());
        check_declared(file, total, None)?;
        if file.blob_ref.is_some() && file.sha256.is_some() {
            let report = |done| {
                self.host.monitor.report(&Progress { stage: "verifying".into(), done, total })
            };
            check_declared(file, total, Some(&digest::of_source(source, report)?))?;
        }
        Ok(())
    }

    /// Moves large artifacts to the blob store, if the host has one.
    fn offload(
        &self,
        id: &str,
        outcome: &mut Outcome,
        folder: &dyn Folder,
        max: u64,
    ) -> Result<()> {
        for artifact in &mut outcome.artifacts {
            let is_for_agent = matches!(&*artifact.role, role::CONTENT | role::MEMBER_CONTENT);
            if artifact.size > max && artifact.blob_ref.is_none() && !is_for_agent {
                let stored = self.store_blob(id, &*folder.open(&artifact.path)?);
                artifact.blob_ref = unless(&[Code::Unsupported], stored)?;
                if artifact.blob_ref.is_some() {
                    folder.remove(&artifact.path)?;
                }
            }
        }
        Ok(())
    }
}
