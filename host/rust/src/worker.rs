//! Processes uploads in the background.

use crate::clock::{now, system_time};
use crate::{Code, Error, Options, Result, Satchel};
use parking_lot::{Condvar, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

/// After a fault of a store, due work is tried again this much later.
const RETRY_MS: u64 = 1_000;
/// A thread looks at least this often, in case the clock was set or a run's holder trapped.
const LONGEST_SLEEP_MS: u64 = 30_000;

/// When each of the worker's threads is to look for work next, in epoch milliseconds. Empty while
/// there is no worker.
#[derive(Default)]
pub struct Alarm {
    times: Mutex<Vec<u64>>,
    changed: Condvar,
}

impl Alarm {
    /// Has every thread look by `at`, since any of them may be busy then.
    pub fn set(&self, at: u64) {
        self.times.lock().iter_mut().for_each(|time| *time = at.min(*time));
        self.changed.notify_all();
    }

    /// False once the worker is to stop.
    fn wait(&self, thread: usize) -> bool {
        let mut times = self.times.lock();
        while let Some(time) = times.get_mut(thread) {
            let left = time.saturating_sub(now());
            if left == 0 || left > LONGEST_SLEEP_MS {
                *time = now() + LONGEST_SLEEP_MS;
                return true;
            }
            self.changed.wait_for(&mut times, Duration::from_millis(left));
        }
        false
    }
}

/// Threads that process queued uploads. Dropping it drains it.
#[must_use = "the worker stops when it is dropped"]
pub struct Worker {
    satchel: Satchel,
    threads: Vec<JoinHandle<()>>,
}

impl Satchel {
    /// Recovers what a restart cut off, and processes uploads from now on. Start it before any
    /// upload is added. There is one worker at a time.
    pub fn start_worker(&self) -> Result<Worker> {
        let count = self.services.runs.concurrency;
        match &mut *self.services.alarm.times.lock() {
            times if times.is_empty() => times.resize(count, 0),
            _ => return Err(Error::new(Code::Conflict, "A worker is running already.")),
        }
        let mut worker = Worker { satchel: self.clone(), threads: Vec::new() };
        self.services.runs.set_closed(false);
        if let Err(error) = self.recover() {
            tracing::error!(code = %error.code, "recovery failed, and is left to the runs: {error}");
        }
        for index in 0..count {
            let satchel = self.clone();
            let thread = thread::Builder::new().name("satchel-worker".into());
            worker.threads.push(thread.spawn(move || satchel.work(index))?);
        }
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

    /// Does work that is due, with one run at most, and tells when to call again.
    pub fn run_due(&self) -> Result<Option<SystemTime>> {
        Ok(self.next_due()?.map(system_time))
    }

    fn next_due(&self) -> Result<Option<u64>> {
        Ok(self.call(&Options::new(), |call| call.uploads()?.call_run_due(&mut *call.store))??)
    }

    fn work(&self, thread: usize) {
        while self.services.alarm.wait(thread) {
            match self.next_due() {
                Ok(Some(at)) => self.services.alarm.set(at),
                Ok(None) => {}
                Err(error) => {
                    if error.code != Code::Unavailable {
                        tracing::error!(code = %error.code, "background work failed: {error}");
                    }
                    self.services.alarm.set(now() + RETRY_MS);
                }
            }
        }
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
        services.runs.set_closed(true);
        services.alarm.times.lock().clear();
        services.alarm.changed.notify_all();
        for thread in self.threads.drain(..) {
            thread.join().ok();
        }
    }
}
