//! Who runs an upload, where several processes share the stores.
//!
//! A process leases the upload in its log, and renews that while the run lasts. The log falls due
//! when the lease runs out, so any process then takes the run over. The first may only have been
//! frozen, and go on at any point, so nothing relies on its noticing in time:
//!
//! - Its events are refused, since each is decided on the lease in the very log that it goes to.
//! - Its files and other logs go to the upload's old [`Home`](crate::journal::Home), which its
//!   successor has left. It removes them when it finds out, as does the upload's erasing.
//!
//! A process that has the stores to itself takes no lease: `control.begin-run` says it all.

use super::fork::copy_file;
use super::run::RunResult;
use crate::Session;
use crate::journal::{Event, Opened, Phase, Record, RunLease};
use crate::session::{no_such_upload, unless};
use satchel_host::{Host, Owner, Progress};
use satchel_io::{Code, Error, Result};

/// A lease is renewed so many times in its span, so that a slow write or two do not end it.
const RENEWALS_PER_LEASE: u64 = 4;
/// The pause between looks at a run that another process has been told to stop.
const POLL_MS: u64 = 100;

/// `wit/leases.wit`: whether the run is to go on.
pub fn renew_lease(host: Host, run: &Owner) -> Result<bool> {
    let session = Session::in_background(host, &run.session_id)?;
    if !session.is_open()? {
        return Ok(false);
    }
    let renewed = session.update(&run.upload_id, |record| Ok(session.renewal(record)));
    let is_wanted = |it: Record| it.phase == Phase::Processing && !session.is_leased_elsewhere(&it);
    Ok(unless(&[Code::NotFound], renewed)?.is_some_and(is_wanted))
}

impl Session<'_> {
    /// Has `run` work on the upload as it stands, unless another process does.
    pub(super) fn with_lease(
        &self,
        id: &str,
        run: impl FnOnce(Record) -> Result<RunResult>,
    ) -> Result<RunResult> {
        let Some(holder) = &self.host_id else {
            return self.load(id)?.map_or(Ok(RunResult::Over), run);
        };
        let leased = self.update(id, |record| match &record.lease {
            _ if record.phase != Phase::Processing => Err(no_such_upload(id)),
            _ if self.is_leased_elsewhere(record) => Err(Error::conflict("It is leased.")),
            // Only another's lease is taken over. One of this process's own was left by a call that
            // has surely ended.
            Some(lease) if lease.holder != *holder => {
                Ok(vec![Event::TakenOver, Event::Leased(self.new_lease(id, holder))])
            }
            _ => Ok(vec![Event::Leased(self.new_lease(id, holder))]),
        });
        let Some(leased) = unless(&[Code::NotFound, Code::Conflict], leased)? else {
            return Ok(RunResult::Taken);
        };
        self.run_blobs.take();
        let turn = run(leased.clone());
        // If the upload was taken over or erased meanwhile, the run's errors mean nothing.
        if self.with_retries(|| self.end_run_lease(&leased))? { Ok(RunResult::Over) } else { turn }
    }

    /// Whether this process may record what its run has done. Its lease may have run out, as long
    /// as no other process has taken one since.
    pub(super) fn holds_lease(&self, record: &Record) -> bool {
        self.host_id.is_none()
            || record.lease.as_ref().map(|it| &it.holder) == self.host_id.as_ref()
    }

    pub(super) fn is_leased_elsewhere(&self, record: &Record) -> bool {
        !self.holds_lease(record) && record.lease.as_ref().is_some_and(|it| it.until > self.now())
    }

    /// Goes with the events that end a run.
    pub(super) fn lease_end(&self) -> Option<Event> {
        self.host_id.as_ref().map(|_| Event::LeaseEnded)
    }

    /// Takes the original out of reach of a process whose lease has run out.
    pub(super) fn move_home(&self, record: Record) -> Result<Record> {
        let new = record.newest_home();
        if record.home_number == new.number {
            return Ok(record);
        }
        if let Some(name) = record.local_original() {
            copy_file(&*self.upload_folder(record.home())?, &*self.upload_folder(new)?, name)?;
        }
        let moved = self.update(&record.id, |now| match now.phase {
            Phase::Processing if self.holds_lease(now) => {
                Ok(vec![Event::Moved { home: new.number }])
            }
            _ => Err(no_such_upload(&record.id)),
        })?;
        new.earlier().try_for_each(|home| self.remove_home(home))?;
        Ok(moved)
    }

    /// Waits until the upload's run has ended, in whichever process, or its lease has run out. The
    /// journal must already say why it is to stop, for its holder to see at the next renewal.
    pub(super) fn stop_run(&self, id: &str) -> Result<()> {
        self.host.control.stop_run(&self.owner(id));
        while self.host_id.is_some()
            && self.load(id)?.is_some_and(|it| self.is_leased_elsewhere(&it))
        {
            self.wait(POLL_MS)?;
        }
        Ok(())
    }

    /// The progress of the upload's run, in whichever process that is.
    pub(crate) fn progress_of(&self, record: &Record) -> Option<Progress> {
        match record.lease.as_ref().filter(|_| self.is_leased_elsewhere(record)) {
            Some(RunLease { progress: (stage, done, total), .. }) => {
                Some(Progress { stage: stage.clone(), done: *done, total: *total })
            }
            None => self.host.control.run_progress(&self.owner(&record.id)),
        }
    }

    /// Ends the lease if the run has not. If the upload was taken over or erased during the run,
    /// removes what the run has written since, and answers true.
    fn end_run_lease(&self, leased: &Record) -> Result<bool> {
        let end = |now: &Record| {
            Ok(self.lease_end().filter(|_| self.holds_lease(now)).into_iter().collect())
        };
        let now = unless(&[Code::NotFound], self.update(&leased.id, end))?;
        let blobs = self.run_blobs.borrow().clone();
        match now.filter(Record::is_live) {
            Some(now) if now.takeovers == leased.takeovers => return Ok(false),
            Some(now) => {
                now.home().earlier().try_for_each(|home| self.remove_home(home))?;
                // The successor may have released them before they were written.
                unless(&[Code::NotFound], self.hold(&now.id, &blobs))?;
                let now = self
                    .load(&now.id)?
                    .filter(|it| matches!(it.phase, Phase::Ready | Phase::Failed));
                now.iter().for_each(|now| self.release_unused_blobs(now));
            }
            None => {
                // Not the original's blob, which a purge under way may still have to read.
                let (file, held) = (Opened::default(), blobs.into_iter().collect());
                self.remove_late_contents(Record { file, held, ..leased.clone() })?;
                // The session may be gone too.
                self.forget_usage()?;
            }
        }
        Ok(true)
    }

    fn renewal(&self, record: &Record) -> Vec<Event> {
        let is_ours = record.phase == Phase::Processing && self.holds_lease(record);
        let Some(old) = record.lease.as_ref().filter(|_| is_ours) else { return Vec::new() };
        let new = self.new_lease(&record.id, &old.holder);
        let age = new.until.saturating_sub(old.until);
        let is_due = age >= self.limits().uploads.lease_ms / RENEWALS_PER_LEASE;
        if is_due || new.progress != old.progress { vec![Event::Leased(new)] } else { Vec::new() }
    }

    fn new_lease(&self, id: &str, holder: &str) -> RunLease {
        let Progress { stage, done, total } =
            self.host.control.run_progress(&self.owner(id)).unwrap_or_default();
        let until = self.now().saturating_add(self.limits().uploads.lease_ms);
        RunLease { holder: holder.into(), until, progress: (stage, done, total) }
    }
}
