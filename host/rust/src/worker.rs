//! Processes uploads in the background.

use crate::clock::{now, system_time};
use crate::{Code, Error, Options, Result, Satchel, runs::Runs, runtime::Services};
use parking_lot::{Condvar, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

/// After a fault of a store, due work is tried again this much later.
const RETRY_MS: u64 = 1_000;
/// The worker looks at least this often, in case the clock was set or a run's holder trapped.
const LONGEST_SLEEP_MS: u64 = 30_000;
/// On shared stores: another process's wake does not reach this one.
const SHARED_SLEEP_MS: u64 = 1_000;
/// Enough to tell a queue that is full.
const COUNTED_LOGS: u32 = 10_000;
/// While work is due and every seat is taken, how soon a run that steps aside is noticed.
const BUSY_POLL_MS: u64 = 50;

#[derive(Default)]
struct Schedule {
    /// When to look for work next, in epoch milliseconds. None while there is no worker.
    next: Option<u64>,
    /// Calls for due work that are under way.
    calls: usize,
}

/// When the worker is to call for due work.
#[derive(Default)]
pub struct Alarm {
    schedule: Mutex<Schedule>,
    changed: Condvar,
}

impl Alarm {
    pub fn set(&self, at: u64) {
        self.change(|schedule| schedule.next = schedule.next.map(|next| next.min(at)));
    }

    fn change(&self, change: impl FnOnce(&mut Schedule)) {
        change(&mut self.schedule.lock());
        self.changed.notify_all();
    }

    /// Waits until a further call is due and could get a seat. False once the worker is to stop.
    fn begin_call(&self, runs: &Runs) -> bool {
        let mut schedule = self.schedule.lock();
        while let Some(next) = schedule.next {
            let left = match next.saturating_sub(now()) {
                left @ 1..=LONGEST_SLEEP_MS => left,
                _ if schedule.calls >= runs.concurrency + runs.idle_count() => BUSY_POLL_MS,
                _ => {
                    schedule.next = Some(now() + LONGEST_SLEEP_MS);
                    schedule.calls += 1;
                    return true;
                }
            };
            self.changed.wait_for(&mut schedule, Duration::from_millis(left));
        }
        false
    }
}

/// Threads that process queued uploads. Dropping it drains it.
#[must_use = "the worker stops when it is dropped"]
pub struct Worker {
    satchel: Satchel,
    thread: Option<JoinHandle<()>>,
}

/// How busy a [`Satchel`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Load {
    /// Runs that are under way in this process.
    pub runs: usize,
    /// Uploads and chores that are due, for any process, counted up to 10,000.
    pub due: usize,
    /// How long the earliest of them has been due.
    pub longest_due: Duration,
}

impl Satchel {
    /// Fails if the journal does not answer.
    pub fn load(&self) -> Result<Load> {
        let (logs, now) = (self.services.journal.due(COUNTED_LOGS)?, now());
        let waits: Vec<_> = logs.iter().map_while(|log| now.checked_sub(log.due_at)).collect();
        let longest_due = Duration::from_millis(waits.first().copied().unwrap_or_default());
        Ok(Load { runs: self.services.runs.under_way().len(), due: waits.len(), longest_due })
    }

    /// Recovers what a restart cut off, and processes uploads from now on. Start it before any
    /// upload is added. There is one worker at a time.
    pub fn start_worker(&self) -> Result<Worker> {
        match &mut self.services.alarm.schedule.lock().next {
            Some(_) => return Err(Error::new(Code::Conflict, "A worker is running already.")),
            next => *next = Some(0),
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
        self.services.alarm.change(|schedule| schedule.calls -= 1);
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
        services.alarm.change(|schedule| schedule.next = None);
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
        // A long run has only ended its slice. What fails here goes on after the next start.
        for owner in under_way {
            self.satchel.session(&owner.session_id).uploads().process(&owner.upload_id).ok();
        }
    }
}
