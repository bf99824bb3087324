//! The work that no request waits for, across all sessions.

use super::lease::is_lease;
use super::queue::{Queue, Step};
use super::run::RunResult;
use super::session_log::SESSION_LOG;
use crate::Session;
use crate::ids::is_id;
use crate::journal::{Phase, Record};
use crate::session::host_id;
use satchel_host::Host;
use satchel_io::{Error, Result};

/// The due time of an upload whose session is closed: later than any clock gets.
pub(super) const PARKED: u64 = (1 << 48) - 1;
/// How long a call has to finish erasing before another takes over.
pub(super) const RETRY_MS: u64 = 30_000;
/// The wait after a step failed, which lets the logs behind it have their turn.
const POSTPONE_MS: u64 = 2_000;

/// Does work that is due, with one run at most, and returns when to call again.
pub fn run_due(host: Host) -> Result<Option<u64>> {
    let mut first_error = None;
    let mut steps = Queue::read(host)?.steps.into_iter().peekable();
    'sessions: while let Some(Step { log, then }) = steps.next() {
        let session = Session::in_background(host, &log.id.session_id)?;
        let others_wait = steps.peek().is_some();
        // These two calls only share the work out: one sends this session to the back of the line,
        // and the other lets a further worker start. So their errors do not matter.
        if let Some(next) = then.first().filter(|_| others_wait) {
            drop(session.postpone(next, 0));
        }
        if others_wait || !then.is_empty() {
            drop(host.control.wake(&session.id, session.now()));
        }
        // An upload whose step fails must not hold up the rest of its session.
        for name in [log.id.name].into_iter().chain(then) {
            match session.step(&name) {
                Ok(RunResult::Taken) => break,
                Ok(RunResult::Over) => break 'sessions,
                Ok(RunResult::Interrupted(error)) => return Err(error),
                Err(error) => {
                    drop(session.postpone(&name, POSTPONE_MS));
                    first_error.get_or_insert(error);
                }
            }
        }
    }
    first_error.map_or_else(|| Ok(Queue::read(host)?.next_call()), Err)
}

/// For a host that starts: drops the files that were cut off while they came in, ends all
/// leases, and finishes what was being erased. Returns when to call [`run_due`].
pub fn recover(host: Host) -> Result<Option<u64>> {
    // What looks cut off may be another process's work, so it is left until it falls due.
    if host_id(&host.control.settings())?.is_some() {
        return Ok(Queue::read(host)?.next_call());
    }
    let soon = host.control.now() + RETRY_MS;
    for log in host.journal.due(u32::MAX)? {
        let only_expires = log.id.name == SESSION_LOG && log.due_at > soon;
        if log.due_at != PARKED && !only_expires {
            // One log that fails must not keep the host from starting. It stays due.
            drop(Session::in_background(host, &log.id.session_id)?.tidy(&log.id.name));
        }
    }
    Ok(Queue::read(host)?.next_call())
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
    fn step(&self, name: &str) -> Result<RunResult> {
        if name == SESSION_LOG {
            self.finish_shutdown()?;
            return self.expire().map(|()| RunResult::Over);
        }
        if is_lease(name) {
            return self.end_lease(name).map(|()| RunResult::Over);
        }
        let Some(record) = self.load(name)? else { return Ok(RunResult::Taken) };
        match record.phase {
            Phase::Processing if self.is_open()? => return self.run(&record),
            Phase::Processing => self.park(&record)?,
            Phase::Incoming if record.next_at <= self.now() => self.discard(name)?,
            Phase::Erasing { .. } => self.finish_erasing(name)?,
            _ => drop(self.reschedule(&record, record.due_at())?),
        }
        Ok(RunResult::Over)
    }

    /// At a host's start, finishes or drops what a crash has left of one log.
    fn tidy(&self, name: &str) -> Result<()> {
        if name == SESSION_LOG {
            return self.finish_shutdown();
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

    /// Keeps an upload of a closed session from falling due, until the session is opened again.
    fn park(&self, record: &Record) -> Result<()> {
        // The session may have been reopened before it could see this upload parked.
        if self.reschedule(record, Some(PARKED))? && self.is_open()? {
            self.unpark(&record.id)?;
        }
        Ok(())
    }

    fn postpone(&self, name: &str, milliseconds: u64) -> Result<()> {
        if is_id(name)
            && let Some(record) = self.load(name)?
        {
            let due_at = record.due_at().map(|at| at.max(self.now() + milliseconds));
            self.reschedule(&record, due_at)?;
        }
        Ok(())
    }
}
