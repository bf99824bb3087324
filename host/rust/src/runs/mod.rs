//! Whose turn it is to process an upload.
//!
//! A run needs one of `concurrency` slots to compute. One that only waits releases its slot, which
//! then goes to another session: no session has more runs under way than there are slots.

mod queue;

use crate::{Code, Error, Progress, Result, stores::Owner};
use parking_lot::{Condvar, Mutex, MutexGuard};
use queue::{Phase, Queue};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// What other calls can see of a run.
pub struct RunState {
    runs: Arc<Runs>,
    owner: Owner,
    is_alone: bool,
    is_stopped: AtomicBool,
    progress: Mutex<Progress>,
}

impl RunState {
    pub fn is_of(&self, owner: &Owner) -> bool {
        self.owner.session_id == owner.session_id && self.owner.upload_id == owner.upload_id
    }

    pub fn owner(&self) -> &Owner {
        &self.owner
    }

    /// Tells the run to stop, and does not wait for that.
    pub fn stop(&self) {
        let _queue = self.runs.queue.lock();
        self.is_stopped.store(true, Relaxed);
        self.runs.changed.notify_all();
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    pub fn note(&self, progress: Progress) {
        *self.progress.lock() = progress;
    }

    pub fn release_slot(&self) {
        self.runs.shift(self, Phase::Computing, Phase::Waiting);
    }

    /// Waits for a slot, if the run has released its own. One that is stopped needs none to end.
    pub fn reclaim_slot(&self) {
        self.runs.shift(self, Phase::Waiting, Phase::Resuming);
        let waits = |queue: &mut Queue| queue.phase_of(self) == Some(Phase::Resuming);
        self.runs
            .changed
            .wait_while(&mut self.runs.queue.lock(), |it| waits(it) && !self.is_stopped());
    }
}

pub struct Runs {
    pub concurrency: usize,
    queue: Mutex<Queue>,
    changed: Condvar,
}

/// A place in the queue, and once `begin` returns it, a turn.
pub struct Run(Arc<RunState>);

impl Runs {
    pub fn new(concurrency: usize) -> Arc<Self> {
        Arc::new(Self { concurrency, queue: Mutex::default(), changed: Condvar::new() })
    }

    /// Waits for a turn. None if the upload has a run already, or is stopped while it waits.
    pub fn begin(self: &Arc<Self>, owner: Owner, is_alone: bool) -> Result<Option<Run>> {
        let Some(run) = self.join(owner, is_alone) else { return Ok(None) };
        let mut queue = self.queue.lock();
        while queue.phase_of(&run.0) == Some(Phase::Queued) {
            if queue.refuses(&run.0) {
                return Err(Error::new(Code::Unavailable, "The host is shutting down."));
            }
            if run.0.is_stopped() {
                return Ok(None);
            }
            self.changed.wait(&mut queue);
        }
        let Owner { session_id, upload_id } = &run.0.owner;
        tracing::info!(session_id, upload_id, "run started");
        Ok(Some(run))
    }

    /// Cancels the upload's run, and waits until it has ended.
    pub fn stop(&self, owner: &Owner) {
        let Some(run) = self.queue.lock().run_of(owner).cloned() else { return };
        run.stop();
        self.changed.wait_while(&mut self.queue.lock(), |queue| queue.phase_of(&run).is_some());
    }

    pub fn progress(&self, owner: &Owner) -> Option<Progress> {
        self.queue.lock().run_of(owner).map(|run| run.progress.lock().clone())
    }

    pub fn under_way(&self) -> Vec<Arc<RunState>> {
        self.queue.lock().under_way().cloned().collect()
    }

    /// How many runs neither have a slot nor want one now.
    pub fn idle_count(&self) -> usize {
        let queue = self.queue.lock();
        let is_full = queue.is_full(self.concurrency);
        let is_idle = |(run, phase): &&(Arc<RunState>, Phase)| match phase {
            Phase::Queued => !is_full && !queue.may_start(run, self.concurrency),
            phase => *phase == Phase::Waiting,
        };
        queue.runs.iter().filter(is_idle).count()
    }

    /// Starts no further upload. Returns those that may be under way, which still get their turns.
    pub fn close(&self) -> Vec<Owner> {
        let mut queue = self.queue.lock();
        let under_way = queue.under_way().map(|run| &run.owner);
        let finishing: Vec<_> = under_way.chain(&queue.latest).cloned().collect();
        (queue.is_closed, queue.finishing) = (true, finishing.clone());
        self.fill_slots(queue);
        finishing
    }

    pub fn open(&self) {
        let mut queue = self.queue.lock();
        queue.is_closed = false;
        self.fill_slots(queue);
    }

    fn join(self: &Arc<Self>, owner: Owner, is_alone: bool) -> Option<Run> {
        let mut queue = self.queue.lock();
        if queue.run_of(&owner).is_some() {
            return None;
        }
        let (runs, progress) = (Arc::clone(self), Mutex::new(stage("queued")));
        let state =
            Arc::new(RunState { runs, owner, is_alone, is_stopped: false.into(), progress });
        queue.runs.push((Arc::clone(&state), Phase::Queued));
        self.fill_slots(queue);
        Some(Run(state))
    }

    fn shift(&self, run: &RunState, from: Phase, to: Phase) {
        let mut queue = self.queue.lock();
        let is_it = |(each, phase): &&mut (Arc<RunState>, Phase)| {
            std::ptr::eq(&**each, run) && *phase == from
        };
        if let Some((_, phase)) = queue.runs.iter_mut().find(is_it) {
            *phase = to;
            self.fill_slots(queue);
        }
    }

    fn fill_slots(&self, mut queue: MutexGuard<Queue>) {
        while let Some(index) = queue.next(self.concurrency) {
            let (run, phase) = &mut queue.runs[index];
            if std::mem::replace(phase, Phase::Computing) == Phase::Queued {
                run.note(stage("converting"));
            }
        }
        self.changed.notify_all();
    }
}

fn stage(name: &str) -> Progress {
    Progress { stage: name.into(), done: 0, total: 0 }
}

impl Run {
    pub fn state(&self) -> Arc<RunState> {
        Arc::clone(&self.0)
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        let mut queue = self.0.runs.queue.lock();
        if queue.phase_of(&self.0) != Some(Phase::Queued) {
            queue.latest.push_front(self.0.owner.clone());
            queue.latest.truncate(self.0.runs.concurrency);
        }
        queue.runs.retain(|(each, _)| !Arc::ptr_eq(each, &self.0));
        self.0.runs.fill_slots(queue);
    }
}
