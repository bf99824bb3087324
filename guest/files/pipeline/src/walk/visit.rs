//! Converts one artifact, and adds what comes of it to its parent.

use super::Walk;
use crate::batch::BatchAnswer;
use crate::check::remark;
use crate::join::{Child, Verdict, join, read_text};
use crate::offer::{Candidate, Offer};
use crate::{home_of, is_fatal, scans, unless_fatal};
use satchel_io::memory::MemorySource;
use satchel_io::{Artifact, Code, Context, Error, Outcome, Place, Result, flag, role, warning};

/// Where an artifact stands in the walk.
struct Visit<'a> {
    parent: &'a Offer<'a>,
    label: &'a str,
    /// The folder for what is made of it.
    home: &'a str,
    place: Option<Place>,
    depth: u64,
}

impl Walk<'_> {
    /// Converts one artifact and adds the result to its parent's. A bad one fails alone.
    pub(super) fn visit(
        &self,
        parent: &mut Outcome,
        index: usize,
        batched: Option<BatchAnswer>,
        offer: &Offer,
        depth: u64,
    ) -> Result<Child> {
        let artifact = &mut parent.artifacts[index];
        let place = parent.places.get(&artifact.path).copied();
        let name = artifact.path.strip_prefix("members/").unwrap_or(&artifact.path);
        let label = format!("{}/{name}", offer.label).trim_start_matches('/').to_owned();
        let home = home_of(artifact);
        let kind = artifact.role.clone();
        // What an earlier slice has begun is finished, as far as it has come.
        let is_begun = self.to_resume.borrow().last().is_some_and(|frame| frame.label == label);
        let halt = match batched {
            // What a batch has converted is kept, even if the time has run out since.
            Some(_) => {
                unless_fatal(self.spending.report_progress())?;
                None
            }
            None => self.spending.halted()?.filter(|_| !is_begun),
        };
        if let Some(halt) = halt {
            parent.raise(flag::TRUNCATED);
            return Ok(Child { label, verdict: Verdict::Failed((&halt).into()) });
        }

        let visit = Visit { parent: offer, label: &label, home: &home, place, depth };
        let converted = match batched {
            Some(batched) => self.convert_batched(artifact, batched, &visit).map(Some),
            None if self.candidates.needs_drawing(artifact) => self.convert_drawn(artifact, &visit),
            None => self.convert_stored(artifact, &visit),
        };
        let verdict = match converted {
            Ok(Some(outcome)) => adopt(parent, index, outcome, &visit)?,
            Ok(None) => Verdict::Unread,
            Err(error) if is_fatal(&error) => return Err(error),
            Err(error) => {
                offer.folder.remove(&home)?;
                parent.warn(warning::for_failed(&kind), remark(&format!("{label}: {error}")));
                if kind == role::MEMBER || error.code == Code::Timeout {
                    parent.raise(flag::TRUNCATED);
                }
                Verdict::Failed((&error).into())
            }
        };
        Ok(Child { label, verdict })
    }

    /// Goes on from the answer that a batch gave for a member.
    fn convert_batched(
        &self,
        member: &mut Artifact,
        batched: BatchAnswer,
        visit: &Visit,
    ) -> Result<Outcome> {
        let Visit { parent, label, home, depth, .. } = *visit;
        let BatchAnswer { mime_type, outcome, .. } = batched;
        member.mime_type = mime_type;
        let context = self.context_of(member, parent.context);
        self.spending.charge(Some(&outcome), true, 0);
        if matches!(&outcome.artifacts[..], [only] if only.role == role::CONTENT) {
            return Ok(outcome);
        }
        // No preprocessor will be asked about the member again, so its bytes are not fetched.
        let source = &MemorySource::new([]);
        let folder = parent.folder.folder(home)?;
        let mime_type = &member.mime_type;
        let offer = Offer { source, mime_type, context: &context, folder: &*folder, label };
        let frame = self.begin_frame(outcome, &offer);
        self.descend(frame, &offer, depth, true).and_then(|frame| join(self.job, frame, &offer))
    }

    /// Converts an artifact as it is. None if only the blob store has it, or no preprocessor takes
    /// it.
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
        let Some(candidate) = self.candidates.find(mime_type, &artifact.role) else {
            return Ok(None);
        };
        let folder = parent.folder.folder(home)?;
        let offer =
            Offer { source: &*source, mime_type, context: &context, folder: &*folder, label };
        self.convert(candidate, &offer, depth).map(Some)
    }

    /// Draws a scan, and converts the picture.
    fn convert_drawn(&self, scan: &mut Artifact, visit: &Visit) -> Result<Option<Outcome>> {
        let max = self.job.limits().convert.max_ocr_pages;
        if self.spending.tally.borrow().ocr_pages >= max {
            let message = format!("OCR reads only {max} scans (maxOcrPages).");
            return Err(Error::limit_exceeded(message));
        }
        let control = self.job.host.control;
        let start = control.now();
        let mut drawn = scans::draw(self.job.host, scan, visit.parent)?;
        self.spending.charge_drawing();
        let outcome = self.convert_stored(&mut drawn, visit);

        let reader = self.candidates.find(&drawn.mime_type, role::SCAN);
        let has_timed_out = outcome.as_ref().is_err_and(|error| error.code == Code::Timeout);
        if reader.is_some_and(Candidate::is_own_ocr) && self.job.can_pause() && !has_timed_out {
            self.spending.add_ocr_time(control.now().saturating_sub(start));
        }
        // Only one of the two files stays. A PDF page was cut only to be drawn, so its picture
        // takes its place, unless the next slice has to draw it again.
        let is_replaced = scan.mime_type == media::PDF && !self.is_pausing.get();
        let spare = if is_replaced { std::mem::replace(scan, drawn) } else { drawn };
        visit.parent.folder.remove(&spare.path).and(outcome)
    }

    pub(super) fn context_of(&self, artifact: &Artifact, parent: &Context) -> Context {
        let mut context = parent.clone();
        context.filename = artifact.path.rsplit('/').next().unwrap_or_default().into();
        context.role = artifact.role.clone();
        context.page = artifact.page;
        context.deadline = self.spending.deadline();
        context.parent = Some(parent.filename.clone());
        context.options.pages = None;
        context.options.index = true;
        context.options.limits = self.spending.limits_left();
        context
    }
}

/// Moves a converted artifact's files, flags and warnings up to its parent.
fn adopt(parent: &mut Outcome, index: usize, child: Outcome, visit: &Visit) -> Result<Verdict> {
    let Visit { parent: offer, label, home, .. } = *visit;
    let is_declined = child.has(flag::ASSET_ONLY);
    let is_partial = child.has(flag::TRUNCATED) || child.has(flag::NEEDS_OCR);
    let content = child.content().filter(|content| content.size > 0);
    let content_path = content.map(|content| format!("{home}/{}", content.path));

    for name in child.flags.iter().filter(|name| *name != flag::ASSET_ONLY) {
        parent.raise(name);
    }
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

    if is_declined {
        return Ok(Verdict::Unread);
    }
    let Some(path) = content_path else { return Ok(Verdict::Blank) };
    let artifact = &mut parent.artifacts[index];
    if artifact.role != role::MEMBER {
        let text = read_text(offer.folder, &path, &offer.context.options.limits)?;
        if text.is_empty() {
            return Ok(Verdict::Blank);
        }
        if artifact.role == role::IMAGE {
            artifact.description = Some(remark(&text));
        }
    }
    Ok(Verdict::Text { path, is_partial })
}
