//! What a walk has spent of the upload's budget, of its time, and of the present slice.

use crate::Job;
use crate::allowance::WORK_PER_MILLISECOND;
use crate::batch::MAX_FILES;
use crate::slice::Tally;
use satchel_host::Progress;
use satchel_io::{Code, Error, Limits, Outcome, Result};
use std::cell::{Cell, RefCell};

/// What the calls to the stores cost for each artifact, which no budget counts. Some hosts also
/// allow only so many calls in one wake.
const ARTIFACT_MS: u64 = 20;

/// The least that a host's preprocessor is taken to cost: a Worker's clock stands still while it
/// computes.
const MIN_HOST_PREPROCESSOR_MS: u64 = 250;

/// What a slice is charged for drawing a page at the size for OCR.
const DRAWING_MS: u64 = 500;

/// The members in a slice's first batch. Batches grow from there, so that a pause wastes little.
const FIRST_BATCH: u64 = 16;

pub struct Spending<'a> {
    job: &'a Job<'a>,
    /// Of all slices so far.
    pub tally: RefCell<Tally>,
    /// What this slice has cost so far.
    slice_cost_ms: Cell<u64>,
    /// What Satchel's own OCR has taken of this slice, by the clock. It moves an upload's deadline.
    ocr_ms: Cell<u64>,
    /// Why no further artifact is converted.
    halt: RefCell<Option<Error>>,
}

impl<'a> Spending<'a> {
    pub fn new(job: &'a Job<'a>, tally: Tally) -> Self {
        Self {
            job,
            tally: RefCell::new(tally),
            slice_cost_ms: Cell::new(0),
            ocr_ms: Cell::new(0),
            halt: RefCell::new(None),
        }
    }

    /// The limits for the next file.
    pub fn limits_left(&self) -> Limits {
        self.tally.borrow().used.left_of(self.job.limits())
    }

    /// Counts an answer, or a failure, against the budget and the slice.
    pub fn charge(&self, answer: Option<&Outcome>, is_builtin: bool, elapsed_ms: u64) {
        let used = &mut self.tally.borrow_mut().used;
        let work_before = used.spent().work;
        match answer {
            Some(outcome) => used.charge(outcome),
            None if is_builtin => used.charge_failure(elapsed_ms),
            None => {}
        }
        let call_ms =
            if is_builtin { ARTIFACT_MS } else { elapsed_ms.max(MIN_HOST_PREPROCESSOR_MS) };
        self.charge_slice(call_ms, used.spent().work - work_before);
    }

    /// Satchel's own OCR counts against the slice alone. `maxOcrPages` bounds it for the upload.
    pub fn charge_own_ocr(&self, work: u64) {
        self.charge_slice(MIN_HOST_PREPROCESSOR_MS, work);
    }

    pub fn charge_drawing(&self) {
        self.charge_slice(DRAWING_MS, 0);
    }

    fn charge_slice(&self, call_ms: u64, work: u64) {
        let cost_ms = call_ms.saturating_add(work / WORK_PER_MILLISECOND);
        self.slice_cost_ms.update(|sum| sum.saturating_add(cost_ms));
    }

    pub fn ocr_ms(&self) -> u64 {
        self.ocr_ms.get()
    }

    pub fn add_ocr_time(&self, milliseconds: u64) {
        self.ocr_ms.update(|sum| sum + milliseconds);
    }

    pub fn deadline(&self) -> Option<u64> {
        self.job.context.deadline.map(|at| at.saturating_add(self.ocr_ms()))
    }

    /// A slice starts with nothing spent, so each does some work. A walk that has halted only
    /// has to finish, and does not pause.
    pub fn is_slice_over(&self) -> bool {
        let is_spent = self.slice_cost_ms.get() > self.job.limits().uploads.slice_ms;
        is_spent && self.job.can_pause() && self.halt.borrow().is_none()
    }

    /// How many artifacts the next batch may look at: in a slice, about as many as the slice has
    /// done so far, and no more than it has time left for.
    pub fn batch_size(&self) -> usize {
        if !self.job.can_pause() {
            return MAX_FILES;
        }
        let spent_ms = self.slice_cost_ms.get();
        let left_ms = self.job.limits().uploads.slice_ms.saturating_sub(spent_ms);
        let grown = (spent_ms / ARTIFACT_MS).clamp(FIRST_BATCH, MAX_FILES as u64);
        grown.min(left_ms / ARTIFACT_MS + 1) as usize
    }

    /// Reports progress, and tells why the walk must end if it must. Only a timeout and a spent
    /// budget leave a partial result: any other error is returned as one.
    pub fn halted(&self) -> Result<Option<Error>> {
        let mut halt = self.halt.borrow_mut();
        if halt.is_none()
            && let Err(error) = self.check_time_and_budget()
        {
            if !matches!(error.code, Code::Timeout | Code::LimitExceeded) {
                return Err(error);
            }
            *halt = Some(error);
        }
        Ok(halt.clone())
    }

    pub fn take_halt(&self) -> Option<Error> {
        self.halt.take()
    }

    pub fn report_progress(&self) -> Result<()> {
        let Tally { done, total, .. } = *self.tally.borrow();
        self.job.host.monitor.report(&Progress { stage: "artifacts".into(), done, total })
    }

    fn check_time_and_budget(&self) -> Result<()> {
        self.report_progress()?;
        if self.deadline().is_some_and(|deadline| self.job.host.control.now() >= deadline) {
            return Err(Error::timeout("The time ran out (processingTimeoutMs)."));
        }
        self.tally.borrow().used.check(self.job.limits())
    }
}
