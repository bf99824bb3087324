//! The descent from an upload through its members, scans and images.
//!
//! The walk is depth first. A file is converted, each of its artifacts is visited in turn, and
//! their texts are then joined into the file's own. A visit converts the artifact in the same way,
//! so the walk recurses through nested archives.
//!
//! When a slice is over, the walk pauses. It returns an error through all open files, as a
//! cancellation would, and each adds its frame to the checkpoint on the way up. The next slice
//! descends the same path, and takes each file's frame in place of converting that file again.

mod visit;

use crate::batch::{BatchAnswer, BatchPlan, BatchResults};
use crate::candidates::Candidates;
use crate::join::{Child, Verdict, join};
use crate::offer::{Candidate, Offer};
use crate::slice::{Checkpoint, Frame};
use crate::spending::Spending;
use crate::{Job, home_of};
use satchel_io::{Context, Error, Folder, Outcome, Result, Source, flag, role};
use std::cell::{Cell, RefCell};

pub struct Walk<'a> {
    job: &'a Job<'a>,
    candidates: Candidates,
    pub spending: Spending<'a>,
    is_pausing: Cell<bool>,
    /// The frames of the checkpoint that the descent has not come to yet, innermost first.
    to_resume: RefCell<Vec<Frame>>,
    /// The frames of the next checkpoint, innermost first.
    paused: RefCell<Vec<Frame>>,
}

impl<'a> Walk<'a> {
    pub fn new(job: &'a Job<'a>, checkpoint: Option<Checkpoint>) -> Self {
        let (tally, frames) = checkpoint.map(|it| (it.tally, it.frames)).unwrap_or_default();
        Self {
            job,
            candidates: Candidates::of(job.host),
            spending: Spending::new(job, tally),
            is_pausing: Cell::new(false),
            to_resume: RefCell::new(frames),
            paused: RefCell::default(),
        }
    }

    /// Where to go on, if the walk has paused.
    pub fn into_checkpoint(self) -> Option<Checkpoint> {
        let tally = self.spending.tally.into_inner();
        let frames = self.paused.into_inner();
        (!frames.is_empty()).then_some(Checkpoint { tally, frames })
    }

    /// Converts the outermost file.
    pub fn upload(
        &self,
        source: &dyn Source,
        mime_type: &str,
        folder: &dyn Folder,
    ) -> Result<Outcome> {
        let Some(candidate) = self.candidates.find(mime_type, role::UPLOAD) else {
            return Ok(Outcome { flags: vec![flag::ASSET_ONLY.into()], ..Outcome::default() });
        };
        let mut context = self.job.context.clone();
        let options = &mut context.options;
        options.ocr = options.scans && self.candidates.any_reads_scans();
        options.scans &= options.images || options.ocr;
        let offer = Offer { source, mime_type, context: &context, folder, label: "" };
        let mut outcome = self.convert(candidate, &offer, 0)?;
        if let Some(halt) = self.spending.take_halt() {
            let message = format!("Not all members, scans and images were converted. {halt}");
            outcome.warn(halt.code.as_str(), message);
        }
        Ok(Outcome { spent: self.spending.tally.borrow().used.spent(), ..outcome })
    }

    /// Converts a file and what is inside it, and leaves its `content.md`.
    fn convert(&self, candidate: &Candidate, offer: &Offer, depth: u64) -> Result<Outcome> {
        let resumed = self.to_resume.borrow_mut().pop_if(|frame| frame.label == offer.label);
        let is_resumed = resumed.is_some();
        let frame = match resumed {
            Some(frame) => frame,
            None => self.begin_frame(self.ask(candidate, offer)?, offer),
        };
        // Only the converter's own members go into batches. Another preprocessor may list one
        // twice, or leave it to the blob store.
        let frame = self.descend(frame, offer, depth, candidate.takes_batches())?;
        if let Some(ledger) = self.job.ledger.filter(|_| is_resumed) {
            ledger.forget_checkpoint()?;
        }
        join(self.job, frame, offer)
    }

    /// For a file that has just been converted. Its artifacts count towards the progress's total.
    fn begin_frame(&self, outcome: Outcome, offer: &Offer) -> Frame {
        let frame = Frame::new(offer.label, outcome);
        self.spending.tally.borrow_mut().total += self.unvisited(&frame, offer).len() as u64;
        frame
    }

    /// The indexes of the artifacts that are still to be visited.
    fn unvisited(&self, frame: &Frame, offer: &Offer) -> Vec<usize> {
        // What comes of a picture is not offered again: a describer could get its own output.
        if !matches!(offer.context.role.as_str(), role::UPLOAD | role::MEMBER) {
            return Vec::new();
        }
        (0..frame.own)
            .filter(|index| !frame.children.contains_key(index))
            .filter(|&index| self.candidates.is_wanted(&frame.outcome.artifacts[index]))
            .collect()
    }

    /// Visits the artifacts of a converted file.
    fn descend(
        &self,
        mut frame: Frame,
        offer: &Offer,
        depth: u64,
        may_batch: bool,
    ) -> Result<Frame> {
        let unvisited = self.unvisited(&frame, offer);
        let mut batch = BatchResults::default();
        for (turn, &index) in unvisited.iter().enumerate() {
            if self.spending.is_slice_over() && !batch.has_answer(index) {
                batch.discard(offer.folder)?;
                self.paused.borrow_mut().push(frame);
                return Err(self.pause());
            }
            if may_batch && index >= batch.end {
                batch = self.convert_batch(&frame.outcome, &unvisited[turn..], offer, depth + 1)?;
            }
            let batched = batch.take(index, &self.spending.limits_left(), offer.folder)?;
            let child =
                self.visit_or_describe(&mut frame.outcome, index, batched, offer, depth + 1);
            if self.is_pausing.get() {
                // A fault here ends the run as any other does, and not as a pause.
                batch.discard(offer.folder).inspect_err(|_| self.cancel_pause())?;
                self.paused.borrow_mut().push(frame);
                return Err(child.err().unwrap_or_else(|| self.pause()));
            }
            frame.children.insert(index, child?);
            self.spending.tally.borrow_mut().done += 1;
        }
        Ok(frame)
    }

    /// Visits an artifact. A document's picture in which OCR finds no text is visited once more,
    /// as an image, so that a host's preprocessor can describe it.
    fn visit_or_describe(
        &self,
        parent: &mut Outcome,
        index: usize,
        batched: Option<BatchAnswer>,
        offer: &Offer,
        depth: u64,
    ) -> Result<Child> {
        let child = self.visit(parent, index, batched, offer, depth)?;
        let artifact = &mut parent.artifacts[index];
        let has_no_text = matches!(child.verdict, Verdict::Blank | Verdict::Unread);
        if !has_no_text || !self.candidates.may_be_described(artifact) {
            return Ok(child);
        }
        artifact.role = role::IMAGE.into();
        let home = home_of(artifact) + "/";
        parent.artifacts.retain(|it| !it.path.starts_with(&home));
        self.visit(parent, index, None, offer, depth)
    }

    /// Converts a batch of the members that are `next`, if there is anything to gain by it.
    fn convert_batch(
        &self,
        parent: &Outcome,
        next: &[usize],
        offer: &Offer,
        depth: u64,
    ) -> Result<BatchResults> {
        let Some(converter) = self.candidates.for_batches() else {
            return Ok(BatchResults::default());
        };
        let may_start = next.len() > 1
            && parent.artifacts[next[0]].role == role::MEMBER
            && depth <= self.job.limits().convert.max_nesting
            && !self.job.has_leftovers
            && self.to_resume.borrow().is_empty();
        if !may_start || self.spending.halted()?.is_some() {
            return Ok(BatchResults::default());
        }
        let next = next.iter().take(self.spending.batch_size());
        let plan = BatchPlan {
            job: self.job,
            folder: offer.folder,
            width: converter.width,
            next: next.map(|&index| (index, &parent.artifacts[index])).collect(),
            context_of: &|member| self.context_of(member, offer.context),
            takes: &|mime_type| {
                self.candidates.find(mime_type, role::MEMBER).is_some_and(Candidate::takes_batches)
            },
        };
        plan.run()
    }

    /// Gets a preprocessor's answer for one file, and charges for it.
    fn ask(&self, candidate: &Candidate, offer: &Offer) -> Result<Outcome> {
        if candidate.is_own_ocr() {
            return self.ask_own_ocr(candidate, offer);
        }
        if self.job.has_leftovers && offer.context.role != role::UPLOAD {
            offer.folder.remove("")?;
        }
        let control = self.job.host.control;
        let start = control.now();
        let answer = candidate.answer(self.job, offer);
        let elapsed_ms = control.now().saturating_sub(start);
        self.spending.charge(answer.as_ref().ok(), candidate.is_builtin(), elapsed_ms);
        answer
    }

    /// A long scan takes more than any budget for a file, so its pages are counted instead. One
    /// page may take several slices, between which its folder holds what has been read.
    fn ask_own_ocr(&self, candidate: &Candidate, offer: &Offer) -> Result<Outcome> {
        let may_pause = self.job.can_pause();
        let context = Context { may_pause, ..offer.context.clone() };
        let answer = candidate.answer(self.job, &Offer { context: &context, ..*offer });
        let work = answer.as_ref().map_or(0, |outcome| outcome.spent.work);
        self.spending.charge_own_ocr(work);
        if answer.as_ref().is_ok_and(|outcome| may_pause && outcome.has(flag::UNFINISHED)) {
            return Err(self.pause());
        }
        self.spending.tally.borrow_mut().ocr_pages += 1;
        answer
    }

    fn pause(&self) -> Error {
        self.is_pausing.set(true);
        Error::cancelled("The slice is over.")
    }

    fn cancel_pause(&self) {
        self.is_pausing.set(false);
        self.paused.borrow_mut().clear();
    }
}
