//! Whose turn it is to process an upload.

use crate::{Code, Error, Progress, Result, stores::Owner};
use parking_lot::{Condvar, Mutex};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// What other calls can see of a run.
pub struct RunState {
    owner: Owner,
    is_alone: bool,
    is_stopped: AtomicBool,
    progress: Mutex<Progress>,
}

impl RunState {
    pub fn is_of(&self, owner: &Owner) -> bool {
        self.owner.session_id == owner.session_id && self.owner.upload_id == owner.upload_id
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    pub fn note(&self, progress: Progress) {
        *self.progress.lock() = progress;
    }
}

#[derive(Default)]
struct Queue {
    /// Running ones first, then those that wait, in order of arrival.
    runs: Vec<Arc<RunState>>,
    is_closed: bool,
}

pub struct Runs {
    pub concurrency: usize,
    queue: Mutex<Queue>,
    changed: Condvar,
}

/// A place in the queue, and once `begin` returns it, a turn.
pub struct Run {
    runs: Arc<Runs>,
    state: Arc<RunState>,
}

impl Runs {
    pub fn new(concurrency: usize) -> Arc<Self> {
        Arc::new(Self { concurrency, queue: Mutex::default(), changed: Condvar::new() })
    }

    /// Waits for a turn. None if the upload has a run already, or is stopped while it waits.
    pub fn begin(self: &Arc<Self>, owner: Owner, is_alone: bool) -> Result<Option<Run>> {
        let Some(run) = self.join(owner, is_alone) else { return Ok(None) };
        let mut queue = self.queue.lock();
        loop {
            if queue.is_closed {
                return Err(Error::new(Code::Unavailable, "The host is shutting down."));
            }
            if run.state.is_stopped() {
                return Ok(None);
            }
            let place = queue.runs.iter().position(|each| Arc::ptr_eq(each, &run.state));
            let ahead = &queue.runs[..place.unwrap_or(0)];
            let shares = !is_alone && !ahead.iter().any(|each| each.is_alone);
            if ahead.is_empty() || (shares && ahead.len() < self.concurrency) {
                let Owner { session_id, upload_id } = &run.state.owner;
                tracing::info!(session_id, upload_id, "run started");
                return Ok(Some(run));
            }
            self.changed.wait(&mut queue);
        }
    }

    fn join(self: &Arc<Self>, owner: Owner, is_alone: bool) -> Option<Run> {
        let mut queue = self.queue.lock();
        if queue.runs.iter().any(|each| each.is_of(&owner)) {
            return None;
        }
        let progress = Mutex::new(Progress { stage: "queued".into(), done: 0, total: 0 });
        let state = Arc::new(RunState { owner, is_alone, is_stopped: false.into(), progress });
        queue.runs.push(Arc::clone(&state));
        Some(Run { runs: Arc::clone(self), state })
    }

    /// Cancels the upload's run, and waits until it has ended.
    pub fn stop(&self, owner: &Owner) {
        let mut queue = self.queue.lock();
        let Some(run) = queue.runs.iter().find(|each| each.is_of(owner)).cloned() else { return };
        run.is_stopped.store(true, Relaxed);
        self.changed.notify_all();
        let is_there = |queue: &mut Queue| queue.runs.iter().any(|each| Arc::ptr_eq(each, &run));
        self.changed.wait_while(&mut queue, is_there);
    }

    pub fn progress(&self, owner: &Owner) -> Option<Progress> {
        let queue = self.queue.lock();
        queue.runs.iter().find(|each| each.is_of(owner)).map(|run| run.progress.lock().clone())
    }

    /// While closed, no run starts; those under way go on.
    pub fn set_closed(&self, is_closed: bool) {
        self.queue.lock().is_closed = is_closed;
        self.changed.notify_all();
    }
}

impl Run {
    pub fn state(&self) -> Arc<RunState> {
        Arc::clone(&self.state)
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.runs.queue.lock().runs.retain(|each| !Arc::ptr_eq(each, &self.state));
        self.runs.changed.notify_all();
    }
}
