//! Converts members in a batch, ahead of their turn. An answer counts only if the member's turn
//! would have given the same, so the result does not depend on where batches end.

use crate::allowance::WORK_PER_MILLISECOND;
use crate::check::Sizes;
use crate::offer::settle;
use crate::{CONVERTED, Job, clear, unless_fatal};
use satchel_host::{BatchJob, Found, Input};
use satchel_io::memory::MemorySource;
use satchel_io::{
    Artifact, Code, Context, Folder, Limits, Options, Outcome, Result, SMALL_FILE_BYTES,
};
use satchel_io::{File, TRANSFER_BYTES, flag, names::check_path, role};
use std::collections::BTreeMap;

pub const MAX_FILES: usize = 128;
/// For what comes back from a batch. Markdown and its index outgrow a small file.
const ROOM_BYTES: usize = 2 * TRANSFER_BYTES;
/// A batch has this many turns of large members for each thread, so that few wait at its end. An
/// upload's has fewer, since a slice cannot end inside it.
const TURNS: u64 = 8;
const TURNS_IN_A_SLICE: u64 = 2;
/// A member takes one turn for each of these, or part of one.
const TURN_BYTES: u64 = 4 << 20;

/// What the converter made of a member.
pub struct Early {
    pub mime_type: String,
    pub outcome: Outcome,
    /// With the limits that it had.
    share: Options,
}

/// The members of one file that were converted ahead, by their index among its artifacts.
#[derive(Default)]
pub struct Ahead {
    /// Their folders, and their answers if they gave any.
    tried: BTreeMap<usize, (String, Option<Early>)>,
    /// The index after the last that a batch has considered.
    pub end: usize,
}

/// What the next batch is made from.
pub struct Plan<'a> {
    pub job: &'a Job<'a>,
    pub folder: &'a dyn Folder,
    pub width: usize,
    /// The artifacts that come next, with their indexes.
    pub next: Vec<(usize, &'a Artifact)>,
    pub context_of: &'a dyn Fn(&Artifact) -> Context,
    /// Whether a member of this type would go to the converter.
    pub takes: &'a dyn Fn(&str) -> bool,
}

impl Ahead {
    pub fn has_answer(&self, index: usize) -> bool {
        self.tried.get(&index).is_some_and(|(_, early)| early.is_some())
    }

    /// The member's answer, if it holds under what is `left` now. Else its folder is cleared.
    pub fn take(
        &mut self,
        index: usize,
        left: &Limits,
        from: &dyn Folder,
    ) -> Result<Option<Early>> {
        let Some((home, early)) = self.tried.remove(&index) else { return Ok(None) };
        let early = early.filter(|early| early.holds_under(left));
        if early.is_none() {
            clear(from, &home)?;
        }
        Ok(early)
    }

    /// A checkpoint keeps nothing of what was done ahead.
    pub fn discard(self, from: &dyn Folder) -> Result<()> {
        self.tried.values().try_for_each(|(home, _)| clear(from, home))
    }
}

impl Early {
    /// Whether no limit struck, and none of these would have.
    fn holds_under(&self, left: &Limits) -> bool {
        let Self { outcome, share: Options { images: lists_pictures, limits, .. }, .. } = self;
        let (share, left) = (&limits.convert, &left.convert);
        // Pictures and members are also counted where they leave no artifact.
        let has_room_for_pictures = !outcome.has(flag::EMBEDDED_IMAGES)
            || share.max_images == left.max_images
            || (*lists_pictures && (outcome.artifacts.len() as u64) < left.max_images);
        has_room_for_pictures
            && share.max_members <= left.max_members
            && outcome.spent.work < share.max_work.min(left.max_work)
            && outcome.spent.expanded_bytes <= share.max_expanded_bytes.min(left.max_expanded_bytes)
            && outcome.content().map_or(0, |content| content.size)
                < share.max_output_bytes.min(left.max_output_bytes)
    }
}

/// What was cut short may come whole with more than a share, unless the time has run out.
fn is_final(outcome: &Outcome) -> bool {
    !outcome.has(flag::TRUNCATED)
        || outcome.warnings.iter().any(|warning| warning.code == Code::Timeout.as_str())
}

fn is_small(member: &Artifact) -> bool {
    member.size <= SMALL_FILE_BYTES as u64
}

impl Plan<'_> {
    pub fn run(&self) -> Result<Ahead> {
        let (chosen, end) = self.choose();
        let mut ahead = Ahead { end, ..Ahead::default() };
        if chosen.len() < 2 {
            return Ok(ahead);
        }
        let (jobs, indexes): (Vec<_>, Vec<_>) = self.jobs(&chosen)?.into_iter().unzip();
        if jobs.is_empty() {
            return Ok(ahead);
        }
        let terms: Vec<_> =
            jobs.iter().map(|it| (it.mime_type.clone(), it.context.options.clone())).collect();
        let room = (ROOM_BYTES / jobs.len()).min(2 * SMALL_FILE_BYTES);
        let answers = self.job.host.batch.process_all(jobs, room)?;

        let (mut files, mut answered) = (Vec::new(), Vec::new());
        for (((index, home), (mime_type, share)), answer) in
            indexes.into_iter().zip(terms).zip(answers)
        {
            if let Some((outcome, own)) = answer.filter(|(it, _)| is_final(it)) {
                let sizes: Sizes =
                    own.iter().map(|(at, it)| (at.clone(), it.len() as u64)).collect();
                files.extend(own.into_iter().map(|(at, bytes)| (format!("{home}/{at}"), bytes)));
                answered.push((index, home.clone(), sizes, Early { mime_type, outcome, share }));
            }
            ahead.tried.insert(index, (home, None));
        }
        if unless_fatal(self.write(files))?.is_none() {
            return Ok(ahead);
        }
        for (index, home, sizes, mut early) in answered {
            let settled = settle(self.job, &mut early.outcome, self.folder, &home, sizes);
            ahead.tried.insert(index, (home, unless_fatal(settled)?.map(|()| early)));
        }
        Ok(ahead)
    }

    /// The members that fit into one batch, and the index after them.
    fn choose(&self) -> (Vec<(usize, &Artifact)>, usize) {
        let turns = if self.job.ledger.is_some() { TURNS_IN_A_SLICE } else { TURNS };
        let (mut bytes_left, mut turns_left) = (TRANSFER_BYTES as u64, turns * self.width as u64);
        let (mut chosen, mut end) = (Vec::new(), 0);
        for &(index, member) in &self.next {
            // On one thread, a large member gains nothing.
            if member.role == role::MEMBER && (is_small(member) || self.width > 1) {
                let (left, needed) = match is_small(member) {
                    true => (&mut bytes_left, member.size),
                    false => (&mut turns_left, member.size.div_ceil(TURN_BYTES).min(turns)),
                };
                let Some(rest) = left.checked_sub(needed) else { break };
                *left = rest;
                chosen.push((index, member));
            }
            end = index + 1;
        }
        (chosen, end)
    }

    /// For those that the converter would get, each with its index and its folder's path.
    fn jobs(&self, chosen: &[(usize, &Artifact)]) -> Result<Vec<(BatchJob, (usize, String))>> {
        let small = chosen.iter().filter(|(_, member)| is_small(member));
        let wanted: Vec<_> = small.map(|(_, it)| (it.path.clone(), it.size as u32)).collect();
        let mut found = self.job.host.batch.read_files(self.folder, &wanted)?.into_iter();
        let mut jobs = Vec::new();
        for &(index, member) in chosen {
            let bytes = if is_small(member) { found.next() } else { None };
            let alike = if bytes.is_some() { wanted.len() } else { chosen.len() - wanted.len() };
            let home = format!("{CONVERTED}/{}", member.path);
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

    /// Nothing is charged until a member's turn, so a batch must not be able to spend much more
    /// than is left. `alike` of `all` its members are as small or as large as this one.
    fn share_out(&self, limits: &mut Limits, member: &Artifact, alike: usize, all: usize) {
        let left = &mut limits.convert;
        if self.job.ledger.is_some() && is_small(member) {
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
