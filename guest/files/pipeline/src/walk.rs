//! The descent from an upload through its members, scans and images.

use crate::ahead::{Ahead, Early, MAX_FILES, Plan};
use crate::check::remark;
use crate::join::{Child, Join, Verdict, read_text};
use crate::offer::{Candidate, Offer};
use crate::slice::{ARTIFACT_MS, Checkpoint, Frame, Tally, cost_ms};
use crate::{CONVERTED, Job, is_fatal, scans, unless_fatal};
use satchel_host::Progress;
use satchel_io::memory::MemorySource;
use satchel_io::{
    Artifact, Code, Context, Error, Folder, Limits, Outcome, Place, Result, Source, flag, role,
};
use std::cell::{Cell, RefCell};

/// What a slice is charged for drawing a page at the size for OCR.
const DRAWING_MS: u64 = 500;
/// The members in a slice's first batch. Batches grow from there, so that a pause wastes little.
const FIRST_BATCH: u64 = 16;

pub struct Walk<'a> {
    job: &'a Job<'a>,
    candidates: Vec<Candidate>,
    tally: RefCell<Tally>,
    /// What this slice has cost so far.
    cost_ms: Cell<u64>,
    /// What Satchel's own OCR has taken of this slice, by the clock. It moves an upload's deadline.
    ocr_ms: Cell<u64>,
    is_pausing: Cell<bool>,
    /// The frames of the checkpoint that the descent has not come to yet, innermost first.
    to_resume: RefCell<Vec<Frame>>,
    /// The frames of the next checkpoint. A pause ends the descent as a cancellation does, and
    /// each file adds its frame on the way up.
    paused: RefCell<Vec<Frame>>,
    /// Why no further artifact is converted.
    halt: RefCell<Option<Error>>,
}

/// Where an artifact stands in the walk.
struct Visit<'a> {
    parent: &'a Offer<'a>,
    label: &'a str,
    /// The folder for what is made of it.
    home: &'a str,
    place: Option<Place>,
    depth: u64,
}

impl<'a> Walk<'a> {
    pub fn new(job: &'a Job<'a>, checkpoint: Option<Checkpoint>) -> Self {
        let (tally, frames) = checkpoint.map(|it| (it.tally, it.frames)).unwrap_or_default();
        Self {
            job,
            candidates: Candidate::all(job.host),
            tally: RefCell::new(tally),
            cost_ms: Cell::new(0),
            ocr_ms: Cell::new(0),
            is_pausing: Cell::new(false),
            to_resume: RefCell::new(frames),
            paused: RefCell::default(),
            halt: RefCell::new(None),
        }
    }

    /// Where to go on, if the walk has paused.
    pub fn into_checkpoint(self) -> Option<Checkpoint> {
        let (tally, frames) = (self.tally.into_inner(), self.paused.into_inner());
        (!frames.is_empty()).then_some(Checkpoint { tally, frames })
    }

    pub fn ocr_ms(&self) -> u64 {
        self.ocr_ms.get()
    }

    pub fn upload(
        &self,
        source: &dyn Source,
        mime_type: &str,
        folder: &dyn Folder,
    ) -> Result<Outcome> {
        let Some(candidate) = self.find(mime_type, role::UPLOAD) else {
            return Ok(Outcome { flags: vec![flag::ASSET_ONLY.into()], ..Outcome::default() });
        };
        let mut context = self.job.context.clone();
        let options = &mut context.options;
        options.ocr = options.scans && self.reads_scans();
        options.scans &= options.images || options.ocr;
        let offer = Offer { source, mime_type, context: &context, folder, label: "" };
        let mut outcome = self.convert(candidate, &offer, 0)?;
        if let Some(halt) = self.halt.take() {
            let message = format!("Not all members, scans and images were converted. {halt}");
            outcome.warn(halt.code.as_str(), message);
        }
        Ok(Outcome { spent: self.tally.borrow().used.spent(), ..outcome })
    }

    fn find(&self, mime_type: &str, role: &str) -> Option<&Candidate> {
        self.candidates.iter().find(|candidate| candidate.takes(mime_type, role))
    }

    fn reads_scans(&self) -> bool {
        self.candidates.iter().any(Candidate::reads_scans)
    }

    /// Whether a scan can be read only once it is drawn. Satchel's own OCR leaves all sizes and
    /// kinds of picture to the converter, and so takes only what that has written.
    fn needs_drawing(&self, Artifact { mime_type, role, .. }: &Artifact) -> bool {
        let taker = |mime_type| self.find(mime_type, role::SCAN);
        let is_unreadable = || match mime_type.as_str() {
            media::PNG | media::JPEG => taker(mime_type).is_some_and(Candidate::is_own_ocr),
            other => other == media::PDF || taker(other).is_none(),
        };
        role == role::SCAN
            && media::can_be_drawn(mime_type)
            && taker(media::PNG).is_some()
            && is_unreadable()
    }

    fn may_be_described(&self, scan: &Artifact) -> bool {
        scans::is_embedded(scan) && self.find(&scan.mime_type, role::IMAGE).is_some()
    }

    /// Converts a file and what is inside it, and leaves its `content.md`.
    fn convert(&self, candidate: &Candidate, offer: &Offer, depth: u64) -> Result<Outcome> {
        let resumed = self.to_resume.borrow_mut().pop_if(|frame| frame.label == offer.label);
        let is_resumed = resumed.is_some();
        let frame = resumed.map_or_else(|| self.ask(candidate, offer), Ok)?;
        // Another's list of members may repeat one, or leave it to the blob store.
        self.descend(frame, is_resumed, candidate.width > 0, offer, depth)
    }

    /// Visits the artifacts of a converted file, and joins what comes of them.
    fn descend(
        &self,
        mut frame: Frame,
        is_resumed: bool,
        may_batch: bool,
        offer: &Offer,
        depth: u64,
    ) -> Result<Outcome> {
        // What comes of a picture is not offered again: a describer could get its own output.
        let is_container = matches!(offer.context.role.as_str(), role::UPLOAD | role::MEMBER);
        let wanted: Vec<usize> = (0..frame.own)
            .filter(|index| !frame.children.contains_key(index))
            .filter(|&index| is_container && self.is_wanted(&frame.outcome.artifacts[index]))
            .collect();
        if !is_resumed {
            self.tally.borrow_mut().total += wanted.len() as u64;
        }
        let mut ahead = Ahead::default();
        for (turn, &index) in wanted.iter().enumerate() {
            if self.is_slice_over() && !ahead.has_answer(index) {
                ahead.discard(offer.folder)?;
                self.paused.borrow_mut().push(frame);
                return Err(self.pause());
            }
            if may_batch && index >= ahead.end {
                ahead = self.work_ahead(&frame.outcome, &wanted[turn..], offer, depth + 1)?;
            }
            let left = self.tally.borrow().used.left_of(self.limits());
            let early = ahead.take(index, &left, offer.folder)?;
            let mut child = self.visit(&mut frame.outcome, index, early, offer, depth + 1);
            if let Ok(Child { verdict: Verdict::Blank | Verdict::Unread, .. }) = child
                && self.may_be_described(&frame.outcome.artifacts[index])
            {
                let (artifacts, home) = (&mut frame.outcome.artifacts, format!("{CONVERTED}/"));
                let home = home + &artifacts[index].path + "/";
                artifacts[index].role = role::IMAGE.into();
                artifacts.retain(|it| !it.path.starts_with(&home));
                child = self.visit(&mut frame.outcome, index, None, offer, depth + 1);
            }
            if self.is_pausing.get() {
                // A fault here ends the run as any other does, and not as a pause.
                ahead.discard(offer.folder).inspect_err(|_| self.call_pause_off())?;
                self.paused.borrow_mut().push(frame);
                return child.map(|_| Outcome::default());
            }
            frame.children.insert(index, child?);
            self.tally.borrow_mut().done += 1;
        }
        if let Some(ledger) = self.job.ledger.filter(|_| is_resumed) {
            ledger.forget_checkpoint()?;
        }
        let Frame { mut outcome, children, .. } = frame;
        Join {
            batch: self.job.host.batch,
            folder: offer.folder,
            children: &children,
            inline_members: self.job.context.options.inline_members,
            shows_sheets: matches!(
                offer.mime_type,
                media::DOCX
                    | media::DOC
                    | media::ODT
                    | media::RTF
                    | media::PPTX
                    | media::PPT
                    | media::ODP
            ),
            may_index: offer.may_index(&outcome),
            is_upload: offer.context.role == role::UPLOAD,
            limits: &offer.context.options.limits,
        }
        .write(&mut outcome)?;
        scans::flag_unread(&mut outcome, &children);
        Ok(outcome)
    }

    /// Converts a batch of the members that are `next`, if there are any to gain by it.
    fn work_ahead(&self, of: &Outcome, next: &[usize], offer: &Offer, depth: u64) -> Result<Ahead> {
        let converter = self.candidates.iter().find(|candidate| candidate.width > 0);
        let may_start = next.len() > 1
            && of.artifacts[next[0]].role == role::MEMBER
            && depth <= self.limits().convert.max_nesting
            && !self.job.has_leftovers
            && self.to_resume.borrow().is_empty();
        let Some(converter) = converter.filter(|_| may_start) else { return Ok(Ahead::default()) };
        if self.halted()?.is_some() {
            return Ok(Ahead::default());
        }
        let mut count = MAX_FILES as u64;
        if self.job.ledger.is_some() {
            let (spent, slice) = (self.cost_ms.get(), self.limits().uploads.slice_ms);
            count = (spent / ARTIFACT_MS).clamp(FIRST_BATCH, count);
            count = count.min(slice.saturating_sub(spent) / ARTIFACT_MS + 1);
        }
        Plan {
            job: self.job,
            folder: offer.folder,
            width: converter.width,
            next: next.iter().take(count as usize).map(|&at| (at, &of.artifacts[at])).collect(),
            context_of: &|member| self.context_of(member, offer.context),
            takes: &|mime_type| self.find(mime_type, role::MEMBER).is_some_and(|it| it.width > 0),
        }
        .run()
    }

    fn ask(&self, candidate: &Candidate, offer: &Offer) -> Result<Frame> {
        if candidate.is_own_ocr() {
            return self
                .ask_own_ocr(candidate, offer)
                .map(|outcome| Frame::new(offer.label, outcome));
        }
        if self.job.has_leftovers && offer.context.role != role::UPLOAD {
            offer.folder.remove("")?;
        }
        let control = self.job.host.control;
        let start = control.now();
        let answer = candidate.answer(self.job, offer);
        let elapsed_ms = control.now().saturating_sub(start);
        self.charge(answer.as_ref().ok(), candidate.is_builtin(), elapsed_ms);
        Ok(Frame::new(offer.label, answer?))
    }

    /// Counts an answer, or a failure, against the budget and the slice.
    fn charge(&self, answer: Option<&Outcome>, is_builtin: bool, elapsed_ms: u64) {
        let used = &mut self.tally.borrow_mut().used;
        let work_before = used.spent().work;
        match answer {
            Some(outcome) => used.charge(outcome),
            None if is_builtin => used.charge_failure(elapsed_ms),
            None => {}
        }
        let cost = cost_ms(is_builtin, used.spent().work - work_before, elapsed_ms);
        self.cost_ms.set(self.cost_ms.get().saturating_add(cost));
    }

    /// A long scan takes more than any budget for a file, so its pages are counted instead. One
    /// page may take several slices, between which its folder holds what has been read.
    fn ask_own_ocr(&self, candidate: &Candidate, offer: &Offer) -> Result<Outcome> {
        let may_pause = self.job.ledger.is_some();
        let context = Context { may_pause, ..offer.context.clone() };
        let answer = candidate.answer(self.job, &Offer { context: &context, ..*offer });
        let work = answer.as_ref().map_or(0, |outcome| outcome.spent.work);
        self.cost_ms.set(self.cost_ms.get().saturating_add(cost_ms(false, work, 0)));
        if answer.as_ref().is_ok_and(|outcome| may_pause && outcome.has(flag::UNFINISHED)) {
            return Err(self.pause());
        }
        self.tally.borrow_mut().ocr_pages += 1;
        answer
    }

    fn pause(&self) -> Error {
        self.is_pausing.set(true);
        Error::cancelled("The slice is over.")
    }

    fn call_pause_off(&self) {
        self.is_pausing.set(false);
        self.paused.borrow_mut().clear();
    }

    fn deadline(&self) -> Option<u64> {
        self.job.context.deadline.map(|at| at.saturating_add(self.ocr_ms.get()))
    }

    /// Only an upload has somewhere to keep a checkpoint. Each slice does some work.
    fn is_slice_over(&self) -> bool {
        let is_spent = self.cost_ms.get() > self.limits().uploads.slice_ms;
        is_spent && self.job.ledger.is_some() && self.halt.borrow().is_none()
    }

    fn limits(&self) -> &Limits {
        &self.job.context.options.limits
    }

    fn is_wanted(&self, artifact: &Artifact) -> bool {
        match artifact.role.as_str() {
            role::MEMBER => artifact.size > 0,
            role::SCAN if self.needs_drawing(artifact) || self.may_be_described(artifact) => true,
            role::SCAN | role::IMAGE => self.find(&artifact.mime_type, &artifact.role).is_some(),
            _ => false,
        }
    }

    /// Converts one artifact and adds the result to its parent's. A bad one fails alone.
    fn visit(
        &self,
        parent: &mut Outcome,
        index: usize,
        early: Option<Early>,
        offer: &Offer,
        depth: u64,
    ) -> Result<Child> {
        let artifact = &mut parent.artifacts[index];
        let place = parent.places.get(&artifact.path).copied();
        let name = artifact.path.strip_prefix("members/").unwrap_or(&artifact.path);
        let label = format!("{}/{name}", offer.label).trim_start_matches('/').to_owned();
        let home = format!("{CONVERTED}/{}", artifact.path);
        let kind = artifact.role.clone();
        // What an earlier slice has begun is finished, as far as it has come.
        let is_begun = self.to_resume.borrow().last().is_some_and(|frame| frame.label == label);
        let halt = match early {
            // What is converted is kept, even if the time has run out since.
            Some(_) => unless_fatal(self.report()).map(|_| None)?,
            None => self.halted()?.filter(|_| !is_begun),
        };
        let verdict = if let Some(halt) = halt {
            parent.raise(flag::TRUNCATED);
            Verdict::Failed((&halt).into())
        } else {
            let visit = Visit { parent: offer, label: &label, home: &home, place, depth };
            let converted = match early {
                Some(early) => self.convert_early(artifact, early, &visit).map(Some),
                None => self.convert_artifact(artifact, &visit),
            };
            match converted {
                Ok(Some(outcome)) => self.adopt(parent, index, outcome, offer, &label, &home)?,
                Ok(None) => Verdict::Unread,
                Err(error) if is_fatal(&error) => return Err(error),
                Err(error) => {
                    offer.folder.remove(&home)?;
                    parent.warn(&format!("{kind}-failed"), remark(&format!("{label}: {error}")));
                    if kind == role::MEMBER || error.code == Code::Timeout {
                        parent.raise(flag::TRUNCATED);
                    }
                    Verdict::Failed((&error).into())
                }
            }
        };
        Ok(Child { label, verdict })
    }

    /// Reports progress, and tells why the walk must end if it must. Only a timeout and a spent
    /// budget leave a partial result.
    fn halted(&self) -> Result<Option<Error>> {
        let mut halt = self.halt.borrow_mut();
        if halt.is_none() {
            *halt = match self
                .check_time()
                .and_then(|()| self.tally.borrow().used.check(self.limits()))
            {
                Ok(()) => None,
                Err(error) if matches!(error.code, Code::Timeout | Code::LimitExceeded) => {
                    Some(error)
                }
                Err(error) => return Err(error),
            };
        }
        Ok(halt.clone())
    }

    fn report(&self) -> Result<()> {
        let Tally { done, total, .. } = *self.tally.borrow();
        self.job.host.monitor.report(&Progress { stage: "artifacts".into(), done, total })
    }

    fn check_time(&self) -> Result<()> {
        self.report()?;
        if self.deadline().is_some_and(|deadline| self.job.host.control.now() >= deadline) {
            return Err(Error::timeout("The time ran out (processingTimeoutMs)."));
        }
        Ok(())
    }

    /// `None` if only the blob store has the artifact, or nobody takes it.
    fn convert_artifact(&self, artifact: &mut Artifact, visit: &Visit) -> Result<Option<Outcome>> {
        match self.needs_drawing(artifact) {
            true => self.convert_drawn(artifact, visit),
            false => self.convert_stored(artifact, visit),
        }
    }

    /// Goes on from the answer that a batch gave for a member.
    fn convert_early(&self, member: &mut Artifact, early: Early, visit: &Visit) -> Result<Outcome> {
        let Visit { parent, label, home, depth, .. } = *visit;
        let Early { mime_type, outcome, .. } = early;
        member.mime_type = mime_type;
        let context = self.context_of(member, parent.context);
        self.charge(Some(&outcome), true, 0);
        if matches!(&outcome.artifacts[..], [only] if only.role == role::CONTENT) {
            return Ok(outcome);
        }
        // Nobody is asked about it any more, so its bytes are not fetched again.
        let (source, folder) = (&MemorySource::new([]), parent.folder.folder(home)?);
        let mime_type = &member.mime_type;
        let offer = Offer { source, mime_type, context: &context, folder: &*folder, label };
        self.descend(Frame::new(label, outcome), false, true, &offer, depth)
    }

    fn convert_stored(&self, artifact: &mut Artifact, visit: &Visit) -> Result<Option<Outcome>> {
        let Visit { parent, label, home, place, depth } = *visit;
        let source = match parent.folder.open(&artifact.path) {
            Err(error) if error.code == Code::NotFound && artifact.blob_ref.is_some() => {
                return Ok(None);
            }
            opened => opened?,
        };
        let context = Context { place, ..self.context_of(artifact, parent.context) };
        if artifact.role == role::MEMBER {
            if depth > context.options.limits.convert.max_nesting {
                return Err(Error::limit_exceeded("It is nested too deeply (maxNesting)."));
            }
            artifact.mime_type = media::sniff(&*source, &artifact.path, Some(&artifact.mime_type))?;
        }
        let mime_type = &artifact.mime_type;
        let Some(candidate) = self.find(mime_type, &artifact.role) else {
            return Ok(None);
        };
        let folder = parent.folder.folder(home)?;
        let offer =
            Offer { source: &*source, mime_type, context: &context, folder: &*folder, label };
        self.convert(candidate, &offer, depth).map(Some)
    }

    /// A document keeps its own picture, but a page that was cut only to be drawn gives way.
    fn convert_drawn(&self, scan: &mut Artifact, visit: &Visit) -> Result<Option<Outcome>> {
        let (parent, max) = (visit.parent, self.limits().convert.max_ocr_pages);
        if self.tally.borrow().ocr_pages >= max {
            return Err(Error::limit_exceeded(format!(
                "OCR reads only {max} scans (maxOcrPages)."
            )));
        }
        let start = self.job.host.control.now();
        let mut drawn = scans::draw(self.job.host, scan, parent)?;
        self.cost_ms.set(self.cost_ms.get() + DRAWING_MS);
        let outcome = self.convert_stored(&mut drawn, visit);
        let is_own_ocr = self.find(&drawn.mime_type, role::SCAN).is_some_and(Candidate::is_own_ocr);
        let is_late = outcome.as_ref().is_err_and(|error| error.code == Code::Timeout);
        if is_own_ocr && self.job.ledger.is_some() && !is_late {
            self.ocr_ms.set(self.ocr_ms.get() + self.job.host.control.now().saturating_sub(start));
        }
        if scan.mime_type == media::PDF && !self.is_pausing.get() {
            std::mem::swap(scan, &mut drawn);
        }
        parent.folder.remove(&drawn.path).and(outcome)
    }

    fn context_of(&self, artifact: &Artifact, parent: &Context) -> Context {
        let mut context = parent.clone();
        context.filename = artifact.path.rsplit('/').next().unwrap_or_default().into();
        context.role = artifact.role.clone();
        context.page = artifact.page;
        context.deadline = self.deadline();
        context.parent = Some(parent.filename.clone());
        context.options.pages = None;
        context.options.index = true;
        context.options.limits = self.tally.borrow().used.left_of(self.limits());
        context
    }

    /// Moves a converted artifact's files, flags and warnings up to its parent.
    fn adopt(
        &self,
        parent: &mut Outcome,
        index: usize,
        child: Outcome,
        offer: &Offer,
        label: &str,
        home: &str,
    ) -> Result<Verdict> {
        let is_member = parent.artifacts[index].role == role::MEMBER;
        let is_declined = child.has(flag::ASSET_ONLY);
        let text = child.content().filter(|content| content.size > 0);
        let text = text.map(|content| format!("{home}/{}", content.path));
        let is_partial = child.has(flag::TRUNCATED) || child.has(flag::NEEDS_OCR);
        child.flags.iter().filter(|name| *name != flag::ASSET_ONLY).for_each(|f| parent.raise(f));
        for warning in &child.warnings {
            let is_labelled = warning.message.starts_with(label);
            let prefix = if is_labelled { String::new() } else { format!("{label}: ") };
            parent.warn(&warning.code, prefix + &warning.message);
        }
        for mut artifact in child.artifacts {
            artifact.path = format!("{home}/{}", artifact.path);
            if artifact.role == role::CONTENT {
                artifact.role = role::MEMBER_CONTENT.into();
                artifact.page = parent.artifacts[index].page;
            }
            parent.artifacts.push(artifact);
        }
        let path = match text {
            _ if is_declined => return Ok(Verdict::Unread),
            Some(path) => path,
            None => return Ok(Verdict::Blank),
        };
        if !is_member {
            let text = read_text(offer.folder, &path, &offer.context.options.limits)?;
            if text.is_empty() {
                return Ok(Verdict::Blank);
            }
            if parent.artifacts[index].role == role::IMAGE {
                parent.artifacts[index].description = Some(remark(&text));
            }
        }
        Ok(Verdict::Text { path, is_partial })
    }
}
