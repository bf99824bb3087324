//! An upload's state, as its events add up to.

use super::{ArtifactIndex, Event, Failure, Home, Opened, Report, RunLease, StoredArtifact};
use satchel_io::Properties;
use std::collections::{BTreeMap, BTreeSet};

/// What the journal finds an upload's log by.
pub mod tag {
    pub const PENDING: &str = "pending";
    pub const USED: &str = "used";
    /// Its parts are still coming.
    pub const IN_PARTS: &str = "in-parts";
    /// Otherwise not yet accepted, or deleted.
    pub const HIDDEN: &str = "hidden";
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Incoming,
    /// Queued, running, or cut off in a run.
    Processing,
    Ready,
    Failed,
    Erasing {
        purge: bool,
    },
    Deleted,
}

/// What became of the last run of an upload that is still being processed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LastRun {
    /// There was none, or it can be carried on: it paused, or a store failed.
    #[default]
    Resumable,
    /// It is under way, or else a crash cut it off.
    Unended,
    Stopped,
}

/// The parts of an upload that comes in parts.
#[derive(Clone, Debug)]
pub struct PartsState {
    pub token: String,
    pub part_size: u64,
    pub receipts: BTreeMap<u32, String>,
}

impl PartsState {
    /// An empty file has one part too.
    pub fn part_count(&self, size: u64) -> u64 {
        size.div_ceil(self.part_size).max(1)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Record {
    pub id: String,
    pub version: u64,
    pub events: Vec<Event>,
    pub phase: Phase,
    /// Once the upload is accepted, with the size, hash and type that were found.
    pub file: Opened,
    pub accepted_at: Option<u64>,
    pub assembly: Option<PartsState>,
    pub options: Properties,
    /// How often it was queued anew. Each time, the earlier artifacts go.
    pub round: u32,
    pub attempts: u32,
    pub last_run: LastRun,
    /// Whether its first run is left to a call that needs it.
    pub is_deferred: bool,
    /// It may have run out.
    pub lease: Option<RunLease>,
    pub takeovers: u32,
    /// Less than `takeovers` until the next run has moved the upload.
    pub home_number: u32,
    /// Whether a run before the last was cut off by a crash.
    pub was_in_crash: bool,
    /// Runs in a row that a store's fault has ended.
    pub faults: u32,
    /// The blobs that it must release when it is erased.
    pub held: BTreeSet<String>,
    /// Held blobs that may be gone already.
    pub releasing: BTreeSet<String>,
    /// With an index, only the first of each role and those that have a blob.
    pub artifacts: Vec<StoredArtifact>,
    pub index: Option<ArtifactIndex>,
    pub report: Report,
    /// Why it failed, or why its last run was interrupted.
    pub failure: Option<Failure>,
    pub completed_at: Option<u64>,
    pub used_in: Option<String>,
    /// Whether its purge keeps the documents that merely came from the same bytes.
    pub spares_twins: bool,
    /// When the next step is to be taken, in the phases that have one.
    pub next_at: u64,
}

impl Record {
    pub fn replay(id: &str, version: u64, events: Vec<Event>) -> Option<Self> {
        (!events.is_empty()).then(|| Self::fold(id, version, events))
    }

    /// The state after further events, without those that a later one erases.
    pub fn with(&self, events: &[Event]) -> Self {
        let mut all = self.events.clone();
        for event in events {
            all.retain(|earlier| !event.erases(earlier));
            all.push(event.clone());
        }
        Self::fold(&self.id, self.version + 1, all)
    }

    /// Whether callers can use the upload: it is accepted, and not deleted.
    pub fn is_live(&self) -> bool {
        matches!(self.phase, Phase::Processing | Phase::Ready | Phase::Failed)
    }

    /// Whether it is deleted, or being deleted or purged.
    pub fn is_erased(&self) -> bool {
        matches!(self.phase, Phase::Erasing { .. } | Phase::Deleted)
    }

    /// Whether a run has paused, and none has gone on yet.
    pub fn is_between_slices(&self) -> bool {
        let is_of_run =
            |event: &&Event| matches!(event, Event::Started { .. } | Event::Paused { .. });
        matches!(self.events.iter().rfind(is_of_run), Some(Event::Paused { .. }))
    }

    pub fn home(&self) -> Home<'_> {
        Home { upload_id: &self.id, number: self.home_number }
    }

    /// The last home that a run may have written to.
    pub fn newest_home(&self) -> Home<'_> {
        Home { upload_id: &self.id, number: self.takeovers }
    }

    /// The original's name in the upload's folder, unless the blob store has it.
    pub fn local_original(&self) -> Option<&str> {
        self.file.blob_ref.is_none().then_some(&self.file.original_name)
    }

    pub fn size(&self) -> u64 {
        self.file.size.unwrap_or_default()
    }

    /// The sum of the artifacts' sizes.
    pub fn artifact_bytes(&self) -> u64 {
        self.index.map_or_else(|| StoredArtifact::total_size(&self.artifacts), |index| index.bytes)
    }

    pub fn mime_type(&self) -> &str {
        self.file.mime_type.as_deref().unwrap_or_default()
    }

    pub fn tag(&self) -> &'static str {
        match self.used_in {
            _ if self.phase == Phase::Incoming && self.assembly.is_some() => tag::IN_PARTS,
            _ if !self.is_live() => tag::HIDDEN,
            Some(_) => tag::USED,
            None => tag::PENDING,
        }
    }

    /// When the scheduler should next look at the upload.
    pub fn due_at(&self) -> Option<u64> {
        let leased_until = self.lease.as_ref().map_or(0, |lease| lease.until);
        match self.phase {
            Phase::Processing if self.is_deferred => None,
            Phase::Processing => Some(self.next_at.max(leased_until)),
            Phase::Incoming | Phase::Erasing { .. } => Some(self.next_at),
            Phase::Ready | Phase::Failed | Phase::Deleted => None,
        }
    }

    fn fold(id: &str, version: u64, events: Vec<Event>) -> Self {
        let mut record = Self { id: id.into(), version, ..Self::default() };
        events.iter().for_each(|event| record.apply(event.clone()));
        Self { events, ..record }
    }

    fn apply(&mut self, event: Event) {
        match event {
            Event::Opened(file) => (self.next_at, self.file) = (file.expires_at, file),
            Event::PartsBegun { token, part_size } => {
                self.assembly = Some(PartsState {
                    token,
                    part_size: part_size.get(),
                    receipts: BTreeMap::new(),
                });
            }
            Event::PartStored { number, receipt, expires_at } => {
                self.next_at = expires_at;
                if let Some(assembly) = &mut self.assembly {
                    assembly.receipts.insert(number, receipt);
                }
            }
            Event::Configured { options } => self.options.extend(options),
            Event::Unlocked { password } => self.options.push(("password".into(), password)),
            Event::Accepted { at, size, sha256, mime_type } => {
                (self.phase, self.next_at, self.accepted_at) = (Phase::Processing, at, Some(at));
                (self.file.size, self.file.sha256) = (Some(size), sha256);
                self.file.mime_type = Some(mime_type);
            }
            Event::Hashed { sha256 } => self.file.sha256 = Some(sha256),
            Event::Requeued { at, round } => {
                (self.phase, self.next_at, self.round) = (Phase::Processing, at, round);
            }
            Event::Deferred => self.is_deferred = true,
            Event::Leased(lease) => self.lease = Some(lease),
            Event::LeaseEnded => self.lease = None,
            Event::TakenOver => self.takeovers += 1,
            Event::Moved { home } => self.home_number = home,
            Event::Started { attempt } => {
                self.was_in_crash |= self.last_run == LastRun::Unended;
                (self.attempts, self.last_run, self.failure) = (attempt, LastRun::Unended, None);
            }
            Event::Paused { at } => {
                (self.next_at, self.last_run, self.faults) = (at, LastRun::Resumable, 0);
            }
            Event::Stopped => self.last_run = LastRun::Stopped,
            Event::Interrupted { retry_at, error } => {
                (self.next_at, self.failure) = (retry_at, Some(error));
                (self.last_run, self.faults) = (LastRun::Resumable, self.faults + 1);
            }
            Event::Held { refs } => {
                self.releasing.retain(|blob_ref| !refs.contains(blob_ref));
                self.held.extend(refs);
            }
            Event::Releasing { refs } => self.releasing.extend(refs),
            Event::Released { refs } => refs.iter().for_each(|blob_ref| {
                self.held.remove(blob_ref);
                self.releasing.remove(blob_ref);
            }),
            Event::Produced { artifacts } => self.artifacts.extend(artifacts),
            Event::Indexed(index) => self.index = Some(index),
            Event::Finished { at, report } => {
                (self.phase, self.completed_at, self.report) = (Phase::Ready, Some(at), report);
            }
            Event::Failed { at, error } => {
                (self.phase, self.completed_at) = (Phase::Failed, Some(at));
                self.failure = Some(error);
            }
            Event::Used { message_id } => self.used_in = Some(message_id),
            Event::Unused => {}
            Event::Erasing { retry_at, purge, spares_twins } => {
                (self.phase, self.next_at) = (Phase::Erasing { purge }, retry_at);
                self.spares_twins = spares_twins;
            }
            Event::Deleted => self.phase = Phase::Deleted,
        }
    }
}
