//! The work that no request waits for, across all sessions.

use super::gate::SESSION_LOG;
use super::lease::is_lease;
use super::run::Turn;
use crate::host::{DueLog, Owner};
use crate::journal::{Phase, Record};
use crate::{Host, Session, ids::is_id};
use satchel_io::{Error, Result};

/// The due time of an upload whose session is closed: later than any clock gets.
pub(super) const PARKED: u64 = (1 << 48) - 1;
/// How long a call has to finish erasing before another takes over.
pub(super) const RETRY_MS: u64 = 30_000;
/// The wait after a step failed, which lets the logs behind it have their turn.
const POSTPONE_MS: u64 = 2_000;
/// How often a run that another call holds is looked at, in case that call traps.
const WATCH_MS: u64 = 2_000;
const LOGS_PER_CALL: u32 = 256;

/// Does work that is due, with one run at most, and returns when to call again.
pub fn run_due(host: Host) -> Result<Option<u64>> {
    let now = host.control.now();
    let mut first_error = None;
    for log in host.journal.due(LOGS_PER_CALL)?.iter().filter(|log| log.due_at <= now) {
        if is_running(host, log) {
            continue;
        }
        let session = Session::new(host, &log.id.session_id)?;
        match session.step(&log.id.name) {
            Ok(Turn::Taken) => {}
            Ok(Turn::Over) => break,
            Ok(Turn::Interrupted(error)) => return Err(error),
            Err(error) => {
                drop(session.postpone(&log.id.name));
                first_error.get_or_insert(error);
            }
        }
    }
    first_error.map_or_else(|| next_call(host), Err)
}

/// For a host that starts: drops the files that were cut off while they came in, ends all
/// leases, and finishes what was being erased. Returns when to call [`run_due`].
pub fn recover(host: Host) -> Result<Option<u64>> {
    for log in host.journal.due(u32::MAX)?.iter().filter(|log| log.due_at != PARKED) {
        // One log that fails must not keep the host from starting. It stays due.
        drop(Session::new(host, &log.id.session_id)?.tidy(&log.id.name));
    }
    next_call(host)
}

fn next_call(host: Host) -> Result<Option<u64>> {
    let now = host.control.now();
    let mut watch_at = None;
    for log in host.journal.due(LOGS_PER_CALL)?.iter().filter(|log| log.due_at != PARKED) {
        if !is_running(host, log) {
            return Ok(Some(log.due_at.max(now).min(watch_at.unwrap_or(u64::MAX))));
        }
        watch_at = Some(now + WATCH_MS);
    }
    Ok(watch_at)
}

fn is_running(host: Host, DueLog { id, .. }: &DueLog) -> bool {
    let owner = Owner { session_id: id.session_id.clone(), upload_id: id.name.clone() };
    is_id(&id.name) && host.control.run_progress(&owner).is_some()
}

impl Session<'_> {
    /// Asks for a later call after a fault that may pass. If that fails too, the host's next
    /// start finishes the work.
    pub(super) fn retry_after(&self, error: &Error, at: u64) {
        if error.status >= 500 {
            drop(self.host.control.wake(&self.id, at));
        }
    }

    /// Takes the step that a due log waits for.
    fn step(&self, name: &str) -> Result<Turn> {
        if name == SESSION_LOG {
            return self.finish_winding_down().map(|()| Turn::Over);
        }
        if is_lease(name) {
            return self.end_lease(name).map(|()| Turn::Over);
        }
        let Some(record) = self.load(name)? else { return Ok(Turn::Taken) };
        match record.phase {
            Phase::Processing if self.is_open()? => return self.run(&record),
            Phase::Processing => self.park(&record)?,
            Phase::Incoming if record.next_at <= self.now() => self.discard(name)?,
            Phase::Erasing { .. } => self.finish_erasing(name)?,
            _ => drop(self.reschedule(&record, record.due_at())?),
        }
        Ok(Turn::Over)
    }

    fn tidy(&self, name: &str) -> Result<()> {
        if name == SESSION_LOG {
            return self.finish_winding_down();
        }
        if is_lease(name) {
            return self.end_lease(name);
        }
        match self.load(name)? {
            Some(Record { phase: Phase::Incoming, assembly: None, .. }) => self.discard(name),
            Some(Record { phase: Phase::Erasing { .. }, .. }) => self.finish_erasing(name),
            _ => Ok(()),
        }
    }

    fn park(&self, record: &Record) -> Result<()> {
        // The session may have been reopened before it could see this upload parked.
        if self.reschedule(record, Some(PARKED))? && self.is_open()? {
            self.unpark(&record.id)?;
        }
        Ok(())
    }

    fn postpone(&self, name: &str) -> Result<()> {
        if is_id(name)
            && let Some(record) = self.load(name)?
        {
            self.reschedule(&record, record.due_at().map(|_| self.now() + POSTPONE_MS))?;
        }
        Ok(())
    }
}
