//! Processes uploads in the background.

mod alarm;
mod load;

pub use {alarm::Alarm, load::Load};

use crate::clock::{now, system_time};
use crate::{Code, Error, Options, Result, Satchel, runtime::Services};
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

/// After a fault of a store, due work is tried again this much later.
const RETRY_MS: u64 = 1_000;
/// On shared stores: another process's wake does not reach this one.
const SHARED_SLEEP_MS: u64 = 1_000;

/// Threads that process queued uploads. Dropping it drains it.
#[must_use = "the worker stops when it is dropped"]
pub struct Worker {
    satchel: Satchel,
    thread: Option<JoinHandle<()>>,
}

impl Satchel {
    /// Recovers what a restart cut off, and processes uploads from now on. Start it before any
    /// upload is added. There is one worker at a time.
    pub fn start_worker(&self) -> Result<Worker> {
        if !self.services.alarm.start() {
            return Err(Error::new(Code::Conflict, "A worker is running already."));
        }
        let mut worker = Worker { satchel: self.clone(), thread: None };
        self.services.runs.open();
        if let Err(error) = self.recover() {
            tracing::error!(code = %error.code, "recovery failed, and is left to the runs: {error}");
        }
        let satchel = self.clone();
        let thread = thread::Builder::new().name("satchel-worker".into());
        worker.thread = Some(thread.spawn(move || satchel.dispatch())?);
        Ok(worker)
    }

    /// For a host with a scheduler of its own in place of a [`Worker`]: drops the files that a
    /// restart cut off as they came in. Call it once, before taking uploads. Answers as
    /// [`run_due`](Self::run_due) does.
    pub fn recover(&self) -> Result<Option<SystemTime>> {
        let next =
            self.call(&Options::new(), |call| call.uploads()?.call_recover(&mut *call.store));
        Ok(next??.map(system_time))
    }

    /// Does work that is due, with one slice of a run at most, and tells when to call again.
    pub fn run_due(&self) -> Result<Option<SystemTime>> {
        Ok(self.next_due()?.map(system_time))
    }

    fn next_due(&self) -> Result<Option<u64>> {
        Ok(self.call(&Options::new(), |call| call.uploads()?.call_run_due(&mut *call.store))??)
    }

    /// Gives each call a thread of its own, since a run that waits keeps its thread.
    fn dispatch(&self) {
        let Services { alarm, runs, .. } = &*self.services;
        thread::scope(|scope| {
            while alarm.begin_call(runs) {
                let thread = thread::Builder::new().name("satchel-run".into());
                if let Err(error) = thread.spawn_scoped(scope, || self.end_call(self.next_due())) {
                    self.end_call(Err(error.into()));
                }
            }
        });
    }

    fn end_call(&self, next: Result<Option<u64>>) {
        let next = next.unwrap_or_else(|error| {
            if error.code != Code::Unavailable {
                tracing::error!(code = %error.code, "background work failed: {error}");
            }
            Some(now() + RETRY_MS)
        });
        self.services.alarm.end_call();
        let poll = self.services.journal.is_shared().then(|| now() + SHARED_SLEEP_MS);
        self.services.alarm.set(next.into_iter().chain(poll).min().unwrap_or(u64::MAX));
    }
}

impl Worker {
    /// Lets the runs under way finish, and starts no other until there is a new worker. What is
    /// still queued stays in the journal.
    pub fn drain(self) {}
}

impl Drop for Worker {
    fn drop(&mut self) {
        let services = &self.satchel.services;
        let under_way = services.runs.close();
        services.alarm.stop();
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
        // A long run has only ended its slice. What fails here goes on after the next start.
        for owner in under_way {
            self.satchel.session(&owner.session_id).uploads().process(&owner.upload_id).ok();
        }
    }
}
