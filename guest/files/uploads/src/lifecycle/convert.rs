//! The work inside a run: checks the original, converts it or a slice of it, and stores the result.

use super::answers::RunLedger;
use super::intake::check_declared;
use crate::Session;
use crate::journal::{Event, Record, Report, StoredArtifact};
use crate::session::unless;
use satchel_host::{Progress, digest};
use satchel_io::{Code, Folder, Outcome, Result, Source, names, property, role};
use satchel_pipeline::{Job, Slice};

/// Long enough for a host's OCR of a long scan, and within the 15 minutes of a Worker's alarm.
const DEFAULT_TIMEOUT_MS: &str = "600000";

impl Session<'_> {
    /// Converts the file or a slice of it, and returns the events that say so. `follows_pause`
    /// tells that nothing has been written since the checkpoint.
    pub(super) fn convert_slice(&self, record: &Record, follows_pause: bool) -> Result<Vec<Event>> {
        let default = [("processingTimeoutMs".into(), DEFAULT_TIMEOUT_MS.into())];
        let options = [&default[..], &self.over_settings(&record.options)].concat();
        let mut job = Job::new(self.host, &record.file.filename, &options)?;
        let source = self.open_original(record)?;
        let checkpoint = self.checkpoint(record)?;
        if checkpoint.is_none() {
            self.clear_results(record)?;
            // On shared stores the blobs of earlier runs stay until the end, or a run that was
            // taken over could release those of its successor.
            if self.host_id.is_none() {
                self.release_unused_blobs(record);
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
        // An original that an earlier release stored may have the index's name. It then gets none.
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

    /// Removes what earlier runs have made.
    pub(super) fn clear_results(&self, record: &Record) -> Result<()> {
        let home = record.home();
        self.forget_checkpoint(home)?;
        self.forget_artifacts(home)?;
        unless(&[Code::Forbidden], self.clear_folder(home, record.local_original())).map(drop)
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
