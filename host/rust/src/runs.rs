//! Whose turn it is to process an upload.
//!
//! So many runs compute at once as there are seats. One that only waits steps aside, and leaves its
//! seat to another session: no session has more runs under way than there are seats.

use crate::{Code, Error, Progress, Result, stores::Owner};
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Each run under way holds a thread and an instance, even while it stands aside.
const MAX_RUNS_PER_SEAT: usize = 16;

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

    pub fn step_aside(&self) {
        self.runs.shift(self, Place::Seated, Place::Aside);
    }

    /// Waits for a seat, if the run has stepped aside. One that is stopped needs none to end.
    pub fn come_back(&self) {
        self.runs.shift(self, Place::Aside, Place::Returning);
        let waits = |queue: &mut Queue| queue.place_of(self) == Some(Place::Returning);
        self.runs
            .changed
            .wait_while(&mut self.runs.queue.lock(), |it| waits(it) && !self.is_stopped());
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Queued,
    Seated,
    Aside,
    Returning,
}

#[derive(Default)]
struct Queue {
    /// In order of arrival.
    runs: Vec<(Arc<RunState>, Place)>,
    is_closed: bool,
    /// The uploads whose runs ended last, perhaps only until their next slice.
    latest: VecDeque<Owner>,
    /// The uploads that get turns even while the queue is closed.
    finishing: Vec<Owner>,
}

impl Queue {
    fn shuts_out(&self, run: &RunState) -> bool {
        self.is_closed && !self.finishing.iter().any(|owner| run.is_of(owner))
    }

    fn place_of(&self, run: &RunState) -> Option<Place> {
        self.runs.iter().find(|(each, _)| std::ptr::eq(&**each, run)).map(|(_, place)| *place)
    }

    fn under_way(&self) -> impl Iterator<Item = &RunState> {
        self.runs.iter().filter(|(_, place)| *place != Place::Queued).map(|(run, _)| &**run)
    }

    fn of_same_session(&self, run: &RunState) -> usize {
        self.under_way().filter(|other| other.owner.session_id == run.owner.session_id).count()
    }

    /// Whether a queued run waits for nothing but a seat.
    fn may_start(&self, run: &RunState, seats: usize) -> bool {
        self.of_same_session(run) < seats
            && self.under_way().count() < seats * MAX_RUNS_PER_SEAT
            && !(run.is_alone && self.under_way().any(|other| other.is_alone))
    }

    /// The run that is next, if there is a seat for it: one that returns, or else the first of the
    /// session that has the fewest under way.
    fn next(&self, seats: usize) -> Option<usize> {
        let rank = |(index, (run, place)): (usize, &(Arc<RunState>, Place))| match place {
            Place::Returning => Some((0, index)),
            Place::Queued if !self.shuts_out(run) && self.may_start(run, seats) => {
                Some((1 + self.of_same_session(run), index))
            }
            _ => None,
        };
        let (_, index) = self.runs.iter().enumerate().filter_map(rank).min()?;
        let seated: Vec<_> =
            self.runs.iter().filter(|(_, place)| *place == Place::Seated).collect();
        let room = if self.runs[index].0.is_alone { 1 } else { seats };
        (seated.len() < room && !seated.iter().any(|(run, _)| run.is_alone)).then_some(index)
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
        while queue.place_of(&run.0) == Some(Place::Queued) {
            if queue.shuts_out(&run.0) {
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
        let mut queue = self.queue.lock();
        let found = queue.runs.iter().find(|(run, _)| run.is_of(owner));
        let Some(run) = found.map(|(run, _)| Arc::clone(run)) else { return };
        run.is_stopped.store(true, Relaxed);
        self.changed.notify_all();
        self.changed.wait_while(&mut queue, |queue| queue.place_of(&run).is_some());
    }

    pub fn progress(&self, owner: &Owner) -> Option<Progress> {
        let queue = self.queue.lock();
        let found = queue.runs.iter().find(|(run, _)| run.is_of(owner));
        found.map(|(run, _)| run.progress.lock().clone())
    }

    pub fn under_way(&self) -> Vec<Arc<RunState>> {
        let queue = self.queue.lock();
        let begun = queue.runs.iter().filter(|(_, place)| *place != Place::Queued);
        begun.map(|(run, _)| Arc::clone(run)).collect()
    }

    /// How many runs neither have a seat nor want one now.
    pub fn idle_count(&self) -> usize {
        let queue = self.queue.lock();
        let is_full = queue.under_way().count() >= self.concurrency * MAX_RUNS_PER_SEAT;
        let is_idle = |(run, place): &&(Arc<RunState>, Place)| match place {
            Place::Queued => !is_full && !queue.may_start(run, self.concurrency),
            place => *place == Place::Aside,
        };
        queue.runs.iter().filter(is_idle).count()
    }

    /// Starts no further upload. Returns those that may be under way, which still get their turns.
    pub fn close(&self) -> Vec<Owner> {
        let mut queue = self.queue.lock();
        let under_way = queue.under_way().map(|run| &run.owner);
        let finishing: Vec<_> = under_way.chain(&queue.latest).cloned().collect();
        (queue.is_closed, queue.finishing) = (true, finishing.clone());
        self.fill_seats(queue);
        finishing
    }

    pub fn open(&self) {
        let mut queue = self.queue.lock();
        queue.is_closed = false;
        self.fill_seats(queue);
    }

    fn join(self: &Arc<Self>, owner: Owner, is_alone: bool) -> Option<Run> {
        let mut queue = self.queue.lock();
        if queue.runs.iter().any(|(run, _)| run.is_of(&owner)) {
            return None;
        }
        let (runs, progress) = (Arc::clone(self), Mutex::new(stage("queued")));
        let state =
            Arc::new(RunState { runs, owner, is_alone, is_stopped: false.into(), progress });
        queue.runs.push((Arc::clone(&state), Place::Queued));
        self.fill_seats(queue);
        Some(Run(state))
    }

    fn shift(&self, run: &RunState, from: Place, to: Place) {
        let mut queue = self.queue.lock();
        let is_it = |(each, place): &&mut (Arc<RunState>, Place)| {
            std::ptr::eq(&**each, run) && *place == from
        };
        if let Some((_, place)) = queue.runs.iter_mut().find(is_it) {
            *place = to;
            self.fill_seats(queue);
        }
    }

    fn fill_seats(&self, mut queue: MutexGuard<Queue>) {
        while let Some(index) = queue.next(self.concurrency) {
            let (run, place) = &mut queue.runs[index];
            if std::mem::replace(place, Place::Seated) == Place::Queued {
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
        if queue.place_of(&self.0) != Some(Place::Queued) {
            queue.latest.push_front(self.0.owner.clone());
            queue.latest.truncate(self.0.runs.concurrency);
        }
        queue.runs.retain(|(each, _)| !Arc::ptr_eq(each, &self.0));
        self.0.runs.fill_seats(queue);
    }
}
