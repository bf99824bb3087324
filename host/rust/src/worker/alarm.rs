//! Wakes the worker when work is due.

use crate::{clock::now, runs::Runs};
use parking_lot::{Condvar, Mutex};
use std::time::Duration;

/// The worker looks at least this often, in case the clock was set or a run's holder trapped.
const LONGEST_SLEEP_MS: u64 = 30_000;
/// While work is due and every slot is taken, how soon a released one is noticed.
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

    /// False if a worker is running already.
    pub(super) fn start(&self) -> bool {
        let mut schedule = self.schedule.lock();
        let was_stopped = schedule.next.is_none();
        schedule.next.get_or_insert(0);
        was_stopped
    }

    pub(super) fn stop(&self) {
        self.change(|schedule| schedule.next = None);
    }

    pub(super) fn end_call(&self) {
        self.change(|schedule| schedule.calls -= 1);
    }

    fn change(&self, change: impl FnOnce(&mut Schedule)) {
        change(&mut self.schedule.lock());
        self.changed.notify_all();
    }

    /// Waits until a further call is due and could get a slot. False once the worker is to stop.
    pub(super) fn begin_call(&self, runs: &Runs) -> bool {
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
