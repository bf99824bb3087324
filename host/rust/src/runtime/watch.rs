//! What the instances of one call share: a memory cap, a listener, and the order to stop.

use crate::{Code, Error, Progress, Result, clock, options::OnProgress, runs::RunState};
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// What a call has used.
#[derive(Default)]
pub struct Counters {
    memory: AtomicU64,
    pub peak_memory: AtomicU64,
    pub host_calls: AtomicU64,
}

pub struct Watch {
    pub max_memory: u64,
    pub counters: Counters,
    on_progress: Option<OnProgress>,
    is_cancelled: AtomicBool,
    /// Components that are parsing a file for this call right now.
    parsers: AtomicU64,
    /// The run that the call holds, whose progress this is.
    pub run: Mutex<Option<Arc<RunState>>>,
}

impl Watch {
    pub fn new(max_memory: u64, on_progress: Option<OnProgress>) -> Arc<Self> {
        Arc::new(Self {
            max_memory,
            on_progress,
            counters: Counters::default(),
            is_cancelled: AtomicBool::new(false),
            parsers: AtomicU64::new(0),
            run: Mutex::default(),
        })
    }

    /// Takes linear memory out of the cap, if there is room.
    pub fn reserve(&self, bytes: u64) -> bool {
        let grown = |held: u64| held.checked_add(bytes).filter(|&sum| sum <= self.max_memory);
        let before = self.counters.memory.fetch_update(Relaxed, Relaxed, grown);
        before.map(|held| self.counters.peak_memory.fetch_max(held + bytes, Relaxed)).is_ok()
    }

    pub fn release(&self, bytes: u64) {
        self.counters.memory.fetch_sub(bytes, Relaxed);
    }

    /// Leaves the run's slot to others, unless a component is parsing.
    pub fn release_slot(&self) {
        if let Some(run) = self.held_run().filter(|_| self.parsers.load(Relaxed) == 0) {
            run.release_slot();
        }
    }

    pub fn reclaim_slot(&self) {
        self.held_run().inspect(|run| run.reclaim_slot());
    }

    /// Parses in the run's slot, even for a host's preprocessor that wraps a component.
    pub fn while_parsing<T>(&self, parse: impl FnOnce() -> T) -> T {
        self.parsers.fetch_add(1, Relaxed);
        self.reclaim_slot();
        let answer = parse();
        self.parsers.fetch_sub(1, Relaxed);
        answer
    }

    fn held_run(&self) -> Option<Arc<RunState>> {
        self.run.lock().clone()
    }

    pub fn report(&self, progress: Progress) -> Result<()> {
        if self.on_progress.as_ref().is_some_and(|listener| listener(&progress).is_break()) {
            self.is_cancelled.store(true, Relaxed);
        }
        if let Some(run) = &*self.run.lock() {
            run.note(progress);
        }
        self.check(None)
    }

    /// Fails once the call is cancelled, or `deadline` (epoch milliseconds) has passed.
    pub fn check(&self, deadline: Option<u64>) -> Result<()> {
        let is_stopped = self.run.lock().as_ref().is_some_and(|run| run.is_stopped());
        if is_stopped || self.is_cancelled.load(Relaxed) {
            return Err(Error::new(Code::Cancelled, "The work was cancelled."));
        }
        if deadline.is_some_and(|deadline| clock::now() >= deadline) {
            return Err(Error::new(Code::Timeout, "The time for processing ran out."));
        }
        Ok(())
    }
}

/// Work that is told to stop gets this long to hand in what it has.
const GRACE_MS: u64 = 500;

/// Decides when to give up on work that does not stop by itself.
#[derive(Default)]
pub struct GracePeriod {
    told_at: Option<u64>,
}

impl GracePeriod {
    pub fn check(&mut self, watch: &Watch, deadline: Option<u64>) -> Result<()> {
        let Err(reason) = watch.check(deadline) else { return Ok(()) };
        let now = clock::now();
        if now >= *self.told_at.get_or_insert(now) + GRACE_MS { Err(reason) } else { Ok(()) }
    }
}
