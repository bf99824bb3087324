//! Converts an archive's members many at a time, before the walk comes to them.
//!
//! The members of a batch split what is left of the budget, so each has less than it would have had
//! alone. When the walk comes to a member, its answer counts only if no limit struck it and none
//! would have under what is left by then. Otherwise it is converted again, alone. So the result
//! does not depend on where batches end.

use crate::allowance::WORK_PER_MILLISECOND;
use crate::check::Sizes;
use crate::offer::finish_batch_answer;
use crate::{Job, clear, home_of, unless_fatal};
use satchel_host::{BatchJob, Found, Input};
use satchel_io::memory::MemorySource;
use satchel_io::{
    Artifact, Code, Context, File, Folder, Limits, Options, Outcome, Result, SMALL_FILE_BYTES,
    TRANSFER_BYTES, flag, names::check_path, role,
};
use std::collections::BTreeMap;

/// The most members in one batch, and the most texts that a join fetches in one call.
pub const MAX_FILES: usize = 128;
/// For all that comes back from a batch: twice what goes in, since Markdown and its index together
/// outgrow a small file.
const MAX_ANSWER_BYTES: usize = 2 * TRANSFER_BYTES;
/// How many large members a batch holds for each thread. With several, few threads are idle while
/// the last members finish.
const LARGE_PER_THREAD: u64 = 8;

/// The same for an upload, whose slice cannot end inside a batch.
const LARGE_PER_THREAD_IN_SLICE: u64 = 2;
/// A large member counts once for each of these, or part of one, since it takes that much longer.
const LARGE_UNIT_BYTES: u64 = 4 << 20;

/// What the converter made of a member.
pub struct BatchAnswer {
    pub mime_type: String,
    pub outcome: Outcome,
    /// Its options, with its share of the limits.
    share: Options,
}

/// The members of one file that were converted ahead, by their index among its artifacts.
#[derive(Default)]
pub struct BatchResults {
    /// Their folders, and their answers if they gave any.
    tried: BTreeMap<usize, (String, Option<BatchAnswer>)>,
    /// The index after the last that a batch has considered.
    pub end: usize,
}

/// What the next batch is made from.
pub struct BatchPlan<'a> {
    pub job: &'a Job<'a>,
    pub folder: &'a dyn Folder,
    pub width: usize,
    /// The artifacts that come next, with their indexes.
    pub next: Vec<(usize, &'a Artifact)>,
    pub context_of: &'a dyn Fn(&Artifact) -> Context,
    /// Whether a member of this type would go to the converter.
    pub takes: &'a dyn Fn(&str) -> bool,
}

impl BatchResults {
    pub fn has_answer(&self, index: usize) -> bool {
        self.tried.get(&index).is_some_and(|(_, batched)| batched.is_some())
    }

    /// The member's answer, if it holds under what is `left` now. Else its folder is cleared.
    pub fn take(
        &mut self,
        index: usize,
        left: &Limits,
        from: &dyn Folder,
    ) -> Result<Option<BatchAnswer>> {
        let Some((home, batched)) = self.tried.remove(&index) else { return Ok(None) };
        let batched = batched.filter(|batched| batched.holds_under(left));
        if batched.is_none() {
            clear(from, &home)?;
        }
        Ok(batched)
    }

    /// A checkpoint keeps nothing of what was done ahead.
    pub fn discard(self, from: &dyn Folder) -> Result<()> {
        self.tried.values().try_for_each(|(home, _)| clear(from, home))
    }
}

impl BatchAnswer {
    /// Whether no limit struck the member, and none of those that are `left` would have.
    fn holds_under(&self, left: &Limits) -> bool {
        let Self { outcome, share: Options { images: lists_pictures, limits, .. }, .. } = self;
        let (share, left) = (&limits.convert, &left.convert);
        // Pictures and members are also counted where they leave no artifact.
        let has_room_for_pictures = !outcome.has(flag::EMBEDDED_IMAGES)
            || share.max_images == left.max_images
            || (*lists_pictures && (outcome.artifacts.len() as u64) < left.max_images);
        let output_bytes = outcome.content().map_or(0, |content| content.size);
        has_room_for_pictures
            && share.max_members <= left.max_members
            && outcome.spent.work < share.max_work.min(left.max_work)
            && outcome.spent.expanded_bytes <= share.max_expanded_bytes.min(left.max_expanded_bytes)
            && output_bytes < share.max_output_bytes.min(left.max_output_bytes)
    }
}

/// Whether converting the member again, with the whole budget, would give no more.
fn is_final(outcome: &Outcome) -> bool {
    !outcome.has(flag::TRUNCATED)
        || outcome.warnings.iter().any(|warning| warning.code == Code::Timeout.as_str())
}

fn is_small(member: &Artifact) -> bool {
    member.size <= SMALL_FILE_BYTES as u64
}

impl BatchPlan<'_> {
    pub fn run(&self) -> Result<BatchResults> {
        let (chosen, end) = self.choose();
        let mut results = BatchResults { end, ..BatchResults::default() };
        if chosen.len() < 2 {
            return Ok(results);
        }
        let (jobs, indexes): (Vec<_>, Vec<_>) = self.jobs(&chosen)?.into_iter().unzip();
        if jobs.is_empty() {
            return Ok(results);
        }
        let terms: Vec<_> =
            jobs.iter().map(|it| (it.mime_type.clone(), it.context.options.clone())).collect();
        let room = (MAX_ANSWER_BYTES / jobs.len()).min(2 * SMALL_FILE_BYTES);
        let answers = self.job.host.batch.process_all(jobs, room)?;

        let mut files = Vec::new();
        let mut answered = Vec::new();
        let members = indexes.into_iter().zip(terms);
        for (((index, home), (mime_type, share)), answer) in members.zip(answers) {
            if let Some((outcome, own_files)) = answer.filter(|(outcome, _)| is_final(outcome)) {
                let mut sizes = Sizes::new();
                for (path, bytes) in own_files {
                    sizes.insert(path.clone(), bytes.len() as u64);
                    files.push((format!("{home}/{path}"), bytes));
                }
                answered.push((
                    index,
                    home.clone(),
                    sizes,
                    BatchAnswer { mime_type, outcome, share },
                ));
            }
            results.tried.insert(index, (home, None));
        }
        if unless_fatal(self.write(files))?.is_none() {
            return Ok(results);
        }
        for (index, home, sizes, mut batched) in answered {
            let settled =
                finish_batch_answer(self.job, &mut batched.outcome, self.folder, &home, sizes);
            results.tried.insert(index, (home, unless_fatal(settled)?.map(|()| batched)));
        }
        Ok(results)
    }

    /// The members that fit into one batch, and the index after them.
    fn choose(&self) -> (Vec<(usize, &Artifact)>, usize) {
        let per_thread =
            if self.job.can_pause() { LARGE_PER_THREAD_IN_SLICE } else { LARGE_PER_THREAD };
        let (mut bytes_left, mut large_left) =
            (TRANSFER_BYTES as u64, per_thread * self.width as u64);
        let (mut chosen, mut end) = (Vec::new(), 0);
        for &(index, member) in &self.next {
            // On one thread, a large member gains nothing.
            if member.role == role::MEMBER && (is_small(member) || self.width > 1) {
                let (left, needed) = match is_small(member) {
                    true => (&mut bytes_left, member.size),
                    false => {
                        (&mut large_left, member.size.div_ceil(LARGE_UNIT_BYTES).min(per_thread))
                    }
                };
                let Some(rest) = left.checked_sub(needed) else { break };
                *left = rest;
                chosen.push((index, member));
            }
            end = index + 1;
        }
        (chosen, end)
    }

    /// A job for each member that the converter would get, with the member's index and its folder.
    fn jobs(&self, chosen: &[(usize, &Artifact)]) -> Result<Vec<(BatchJob, (usize, String))>> {
        let small = chosen.iter().filter(|(_, member)| is_small(member));
        let wanted: Vec<_> = small.map(|(_, it)| (it.path.clone(), it.size as u32)).collect();
        let mut found = self.job.host.batch.read_files(self.folder, &wanted)?.into_iter();
        let mut jobs = Vec::new();
        for &(index, member) in chosen {
            let bytes = if is_small(member) { found.next() } else { None };
            let alike = if bytes.is_some() { wanted.len() } else { chosen.len() - wanted.len() };
            let home = home_of(member);
            if let Some(mut job) = unless_fatal(self.job_for(member, bytes, &home))?.flatten() {
                self.share_out(&mut job.context.options.limits, member, alike, chosen.len());
                jobs.push((job, (index, home)));
            }
        }
        Ok(jobs)
    }

    fn job_for(
        &self,
        member: &Artifact,
        found: Option<Found>,
        home: &str,
    ) -> Result<Option<BatchJob>> {
        let sniff = |source| media::sniff(source, &member.path, Some(&member.mime_type));
        let (mime_type, input) = match found.transpose()? {
            Some((size, _)) if size != member.size => return Ok(None),
            Some((_, bytes)) => (sniff(&MemorySource::new(&bytes[..]))?, Input::Bytes(bytes)),
            None => {
                let source = self.folder.open(&member.path)?;
                (sniff(&*source)?, Input::Stored(source))
            }
        };
        if media::is_extra(&mime_type) || !(self.takes)(&mime_type) {
            return Ok(None);
        }
        let context = Context { may_pack: true, ..(self.context_of)(member) };
        Ok(Some(BatchJob { input, mime_type, context, folder: self.folder.folder(home)? }))
    }

    /// Gives a member its share of the limits. Nothing is charged until the walk comes to a member,
    /// so a batch must not be able to spend much more than is left. The batch has `all` members, of
    /// which `alike` are in this one's class: small, or large.
    fn share_out(&self, limits: &mut Limits, member: &Artifact, alike: usize, all: usize) {
        let left = &mut limits.convert;
        if self.job.can_pause() && is_small(member) {
            let slice = limits.uploads.slice_ms.saturating_mul(WORK_PER_MILLISECOND);
            left.max_work = left.max_work.min(slice);
        }
        left.max_work /= alike.div_ceil(self.width) as u64;
        left.max_expanded_bytes /= alike as u64;
        left.max_output_bytes /= alike as u64;
        left.max_members /= all as u64;
    }

    fn write(&self, files: Vec<File>) -> Result<()> {
        files.iter().try_for_each(|(path, _)| check_path(path))?;
        self.job.host.batch.write_files(self.folder, &files)
    }
}
