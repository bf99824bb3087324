//! One run of an upload through the pipeline.

use super::answers::RunLedger;
use super::file::configure;
use super::intake::check_declared;
use crate::host::Progress;
use crate::journal::{Event, Failure, Phase, Record, Report, StoredArtifact};
use crate::pipeline::{Job, remark};
use crate::session::{no_such_upload, unless};
use crate::{Session, Upload, digest};
use satchel_io::{Code, Error, Folder, Outcome, Result, Source, names, property, role};

/// Long enough for a host's OCR of a long scan, and within the 15 minutes of a Worker's alarm.
const DEFAULT_TIMEOUT_MS: &str = "600000";
/// The wait, for each run so far, before a run that met a passing fault is repeated.
const BACKOFF_MS: u64 = 1000;
const LONGEST_POLL_MS: u32 = 200;

/// What came of asking for an upload's run.
pub(super) enum Turn {
    /// Another call has the run.
    Taken,
    /// The run has ended, or none was needed.
    Over,
    /// A passing fault ended the run, and another is due.
    Interrupted(Error),
}

impl Session<'_> {
    /// Runs a queued upload, or waits for the call that does. A file that fails is no error.
    pub fn process(&self, upload_id: &str) -> Result<Upload> {
        let mut pause = 2;
        loop {
            let record = self.find(upload_id)?;
            if record.phase != Phase::Processing {
                return self.show(&record);
            }
            self.admit()?;
            match self.run(&record)? {
                Turn::Over => {}
                Turn::Taken => self.host.control.sleep(pause),
                Turn::Interrupted(_) => self.host.control.sleep(BACKOFF_MS as u32),
            }
            pause = (pause * 2).min(LONGEST_POLL_MS);
        }
    }

    /// Queues a ready or failed upload anew. `options` take the place of the earlier ones.
    pub fn reprocess(&self, upload_id: &str, options: &[(String, String)]) -> Result<Upload> {
        let events = [vec![Event::Requeued { at: self.now() }], configure(options)?].concat();
        self.find(upload_id)?;
        self.admit()?;
        self.check_queue()?;
        self.acknowledge(&self.update(upload_id, |record| match record.phase {
            Phase::Ready | Phase::Failed => Ok(events.clone()),
            Phase::Processing => Err(Error::conflict("The upload is still being processed.")),
            _ => Err(no_such_upload(upload_id)),
        })?)
    }

    pub(super) fn run(&self, queued: &Record) -> Result<Turn> {
        // A file that has been in a crash runs alone, so that it cannot use up others' runs.
        let turn = self.host.control.begin_run(&self.owner(&queued.id), queued.attempts > 0);
        let Some(_run) = unless(&[Code::Cancelled], turn)?.flatten() else {
            return Ok(Turn::Taken);
        };
        let record = self.load(&queued.id)?.filter(|record| record.phase == Phase::Processing);
        let (Some(record), true) = (record, self.is_open()?) else { return Ok(Turn::Over) };
        if u64::from(record.attempts) >= self.limits().uploads.max_runs {
            let by_restart = || Error::crashed("Processing interrupted by restart");
            self.fail(&record, &record.failure.as_ref().map_or_else(by_restart, Error::from))?;
            return Ok(Turn::Over);
        }
        let started = vec![Event::Started { attempt: record.attempts.saturating_add(1) }];
        let Some(record) = self.advance(&record, started)? else { return Ok(Turn::Over) };
        match self.attempt(&record) {
            Ok(events) => self.conclude(&record, events)?,
            Err(error) if error.code == Code::Cancelled => {}
            Err(error) if matches!(error.code, Code::Storage | Code::Unavailable) => {
                let retry_at = self.now() + BACKOFF_MS * u64::from(record.attempts);
                self.advance(
                    &record,
                    vec![Event::Interrupted { retry_at, error: failure(&error) }],
                )?;
                return Ok(Turn::Interrupted(error));
            }
            Err(error) => self.fail(&record, &error)?,
        }
        Ok(Turn::Over)
    }

    /// Records a step of the run. Answers none, and records nothing, if the run has been ended.
    fn advance(&self, run: &Record, events: Vec<Event>) -> Result<Option<Record>> {
        let updated = self.update(&run.id, |now| {
            if now.phase != Phase::Processing || now.attempts != run.attempts {
                return Err(no_such_upload(&run.id));
            }
            Ok(events.clone())
        });
        unless(&[Code::NotFound], updated)
    }

    fn conclude(&self, run: &Record, events: Vec<Event>) -> Result<()> {
        match self.advance(run, events)? {
            Some(record) => self.release_strays(&record),
            None => self.restore_meta(&run.id)?,
        }
        Ok(())
    }

    fn fail(&self, run: &Record, error: &Error) -> Result<()> {
        unless(&[Code::Forbidden], self.clear_folder(&run.id, run.local_original()))?;
        self.conclude(run, vec![Event::Failed { at: self.now(), error: failure(error) }])
    }

    /// Converts the file, and returns the events that make it ready.
    fn attempt(&self, record: &Record) -> Result<Vec<Event>> {
        self.clear_folder(&record.id, record.local_original())?;
        self.release_strays(record);
        let default = [("processingTimeoutMs".into(), DEFAULT_TIMEOUT_MS.into())];
        let options = [&default[..], &self.over_settings(&record.options)].concat();
        let mut job = Job::new(self.host, &record.file.filename, &options)?;
        let source = self.open_original(record)?;
        self.verify(record, &*source)?;
        if property(&record.options, "convert")? == Some(false) {
            return Ok(vec![Event::Finished { at: self.now(), report: Report::asset_only() }]);
        }

        let limits = job.context.options.limits.clone();
        let ledger = RunLedger { session: self, upload_id: &record.id, limits: &limits };
        job.ledger = Some(&ledger);
        job.reserved = record.local_original().into_iter().chain([names::META]).collect();
        job.context.session_id = Some(self.id.clone());
        job.context.upload_id = Some(record.id.clone());
        job.context.attempt = record.attempts;
        let folder = self.upload_folder(&record.id)?;
        let mut outcome = job.run(&*source, record.mime_type(), &*folder)?;
        self.offload(&record.id, &mut outcome, &*folder, limits.uploads.max_local_artifact_bytes)?;

        let report = Report::of(&outcome, &*folder, &limits)?;
        let artifacts: Vec<_> = outcome.artifacts.iter().map(StoredArtifact::from).collect();
        Ok(Event::produced(&artifacts)
            .chain([Event::Finished { at: self.now(), report }])
            .collect())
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

/// An error as clients may see it: never in a store's own words.
fn failure(error: &Error) -> Failure {
    let message = if error.code == Code::Storage { "A store failed." } else { &error.message };
    Failure { code: remark(error.code.as_str()), message: remark(message) }
}
