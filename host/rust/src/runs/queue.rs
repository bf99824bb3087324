//! Chooses the run that gets the next free slot.

use super::RunState;
use crate::stores::Owner;
use std::{collections::VecDeque, sync::Arc};

/// Each run under way holds a thread and an instance, even while it only waits.
const MAX_RUNS_PER_SLOT: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Not yet started.
    Queued,
    /// Holds a slot.
    Computing,
    /// Has released its slot while it waits, as for a preprocessor of the host.
    Waiting,
    /// Has waited, and wants a slot again.
    Resuming,
}

#[derive(Default)]
pub struct Queue {
    /// In order of arrival.
    pub runs: Vec<(Arc<RunState>, Phase)>,
    pub is_closed: bool,
    /// The uploads whose runs ended last, perhaps only until their next slice.
    pub latest: VecDeque<Owner>,
    /// The uploads that get turns even while the queue is closed.
    pub finishing: Vec<Owner>,
}

impl Queue {
    pub fn refuses(&self, run: &RunState) -> bool {
        self.is_closed && !self.finishing.iter().any(|owner| run.is_of(owner))
    }

    pub fn run_of(&self, owner: &Owner) -> Option<&Arc<RunState>> {
        self.runs.iter().map(|(run, _)| run).find(|run| run.is_of(owner))
    }

    pub fn phase_of(&self, run: &RunState) -> Option<Phase> {
        self.runs.iter().find(|(each, _)| std::ptr::eq(&**each, run)).map(|(_, phase)| *phase)
    }

    pub fn under_way(&self) -> impl Iterator<Item = &Arc<RunState>> {
        self.runs.iter().filter(|(_, phase)| *phase != Phase::Queued).map(|(run, _)| run)
    }

    pub fn is_full(&self, slots: usize) -> bool {
        self.under_way().count() >= slots * MAX_RUNS_PER_SLOT
    }

    fn of_same_session(&self, run: &RunState) -> usize {
        self.under_way().filter(|other| other.owner.session_id == run.owner.session_id).count()
    }

    /// Whether a queued run waits for nothing but a slot.
    pub fn may_start(&self, run: &RunState, slots: usize) -> bool {
        self.of_same_session(run) < slots
            && !self.is_full(slots)
            && !(run.is_alone && self.under_way().any(|other| other.is_alone))
    }

    /// The run that is next, if there is a slot for it: one that resumes, or else the first of the
    /// session that has the fewest under way.
    pub fn next(&self, slots: usize) -> Option<usize> {
        let rank = |(index, (run, phase)): (usize, &(Arc<RunState>, Phase))| match phase {
            Phase::Resuming => Some((0, index)),
            Phase::Queued if !self.refuses(run) && self.may_start(run, slots) => {
                Some((1 + self.of_same_session(run), index))
            }
            _ => None,
        };
        let (_, index) = self.runs.iter().enumerate().filter_map(rank).min()?;
        let computing: Vec<_> =
            self.runs.iter().filter(|(_, phase)| *phase == Phase::Computing).collect();
        let room = if self.runs[index].0.is_alone { 1 } else { slots };
        (computing.len() < room && !computing.iter().any(|(run, _)| run.is_alone)).then_some(index)
    }
}
