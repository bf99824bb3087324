//! How calls that run at the same time stay consistent: optimistic concurrency.
//!
//! No call locks another out, so a slow one holds nobody up. Instead:
//!
//! - A call that takes something away says so in the journal first, and removes it afterwards.
//! - Any other call notes what it relies on and what it writes. At its end it checks that all it
//!   relied on is unchanged. If not, it was *overtaken*: it rolls its writes back and starts again.
//!
//! Of two such calls, either the writer sees the eraser's mark, or the eraser comes later and finds
//! what was written. So they end as if one had run after the other.

use super::derived::Derivation;
use super::recent::{Recent, Values};
use crate::Session;
use crate::journal::{Phase, Record};
use satchel_io::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};

/// A try is repeated only if another call has erased or reprocessed one of this call's files, so
/// more than a few are most unlikely.
const MAX_TRIES: u32 = 8;

/// What one try of a call has relied on and written.
#[derive(Default)]
pub(crate) struct Footprint {
    pub(super) is_under_way: bool,
    /// The session's epoch when the call entered it, which it does before it writes.
    pub(super) epoch: Option<String>,
    uploads: BTreeMap<String, FilesState>,
    files: BTreeSet<String>,
    is_overtaken: bool,
    written: Vec<Written>,
    /// The cache of the journal, in a call that sends files to a model.
    pub(super) recent: Option<Recent>,
}

/// As much of an upload's state as decides which of its files are there.
#[derive(Clone, Copy, PartialEq)]
enum FilesState {
    Kept { round: u32, home: u32 },
    Deleted,
    Purged,
}

impl FilesState {
    fn of(record: Option<&Record>) -> Self {
        let Some(record) = record else { return Self::Purged };
        match record.phase {
            Phase::Erasing { purge: true } => Self::Purged,
            Phase::Erasing { .. } | Phase::Deleted => Self::Deleted,
            _ => Self::Kept { round: record.round, home: record.home_number },
        }
    }
}

/// Something that a call is about to write.
pub(crate) enum Written {
    File(String),
    Log(String),
    Note(Derivation),
    /// An upload that the call starts, with its contents.
    Upload(Box<Record>),
    /// Any file, part or blob that this record names. They stay for as long as the upload does.
    Contents(Box<Record>),
}

impl Session<'_> {
    /// Runs `work` as if no other call ran beside it. It may be run several times. Inside another
    /// such call, it is a part of that one.
    pub fn atomically<T>(&self, mut work: impl FnMut() -> Result<T>) -> Result<T> {
        for _ in 0..MAX_TRIES {
            if let Some(answer) = self.try_once(&mut work)? {
                return Ok(answer);
            }
        }
        Err(overtaken())
    }

    /// For a call that sends what it has found, and so can start again only until then.
    pub fn find_and_send<F, T>(
        &self,
        mut find: impl FnMut() -> Result<F>,
        send: impl FnOnce(F) -> Result<T>,
    ) -> Result<T> {
        let found = self.atomically(|| self.with_recent(&mut find))?;
        send(found)
            .map_err(|error| if self.is_still_current() == Ok(false) { overtaken() } else { error })
    }

    /// For a call that uses up a stream, and so cannot start again.
    pub(crate) fn atomically_once<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.try_once(work)?.ok_or_else(erased_during_intake)
    }

    /// Notes that the call needs this file of the workspace to stay.
    pub fn rely_on_file(&self, path: &str) {
        self.footprint.borrow_mut().files.insert(path.into());
    }

    /// Notes that the call is about to write a file that is not there yet.
    pub fn will_write_file(&self, path: &str) -> Result<()> {
        self.will_write(Written::File(path.into()))
    }

    /// Notes that the call needs the upload's files to stay as they are.
    pub(crate) fn rely_on(&self, record: &Record) {
        let uploads = &mut self.footprint.borrow_mut().uploads;
        uploads.entry(record.id.clone()).or_insert(FilesState::of(Some(record)));
    }

    /// For a call that is about to erase the upload itself.
    pub(super) fn stop_relying_on(&self, upload_id: &str) {
        self.footprint.borrow_mut().uploads.remove(upload_id);
    }

    /// Marks the call as overtaken, for one that finds that out itself, and returns its error.
    pub(super) fn overtaken_by_erasing(&self) -> Error {
        self.footprint.borrow_mut().is_overtaken = true;
        erased_during_intake()
    }

    /// Notes what the call is about to write, so that it can be rolled back. A run is not inside
    /// such a call and notes nothing, since whoever erases an upload first waits for its run to
    /// end.
    pub(crate) fn will_write(&self, written: Written) -> Result<()> {
        if self.footprint.borrow().is_under_way {
            self.enter()?;
            self.footprint.borrow_mut().written.push(written);
        }
        Ok(())
    }

    /// Whether the uploads and files that the call has relied on are as they were.
    pub(super) fn is_still_current(&self) -> Result<bool> {
        let Footprint { uploads, files, is_overtaken, written, recent, .. } =
            &*self.footprint.borrow();
        let vouched_for = match recent {
            Some(recent) if written.is_empty() => self.still_recent(recent)?,
            _ => Values::new(),
        };
        for (id, state) in uploads.iter().filter(|(id, _)| !vouched_for.contains_key(*id)) {
            if FilesState::of(self.load(id)?.as_ref()) != *state {
                return Ok(false);
            }
        }
        for path in files {
            if self.open_if_there(path)?.is_none() {
                return Ok(false);
            }
        }
        Ok(!is_overtaken)
    }

    /// Removes all that the call has written so far, newest first.
    pub(super) fn roll_back(&self) -> Result<()> {
        let written = std::mem::take(&mut self.footprint.borrow_mut().written);
        written.into_iter().rev().try_for_each(|written| match written {
            Written::File(path) => self.remove_from_workspace(&path),
            Written::Log(name) => self.log::<()>(&name).remove(),
            Written::Note(note) => self.forget_derivations(&[note]),
            Written::Upload(record) => {
                self.cancel_if_there(&record.id)?;
                self.remove_late_contents(*record)
            }
            Written::Contents(record) => self.remove_late_contents(*record),
        })
    }

    /// Runs `work` once. None if the call was overtaken, and may start again. If its session was
    /// deleted it fails instead, since a second try would begin the session anew.
    pub(super) fn try_once<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        if self.footprint.borrow().is_under_way {
            return work().map(Some);
        }
        self.footprint.replace(Footprint { is_under_way: true, ..Footprint::default() });
        let answer = work();
        self.footprint.borrow_mut().is_under_way = false;
        // Also after an error, which another call may have caused.
        let is_deleted = self.was_deleted()?;
        let is_current = self.is_still_current()?;
        self.footprint.borrow_mut().epoch = None;
        let had_recent = self.footprint.borrow_mut().recent.take().is_some();
        if is_current && !is_deleted {
            return answer.map(Some);
        }
        if had_recent {
            self.forget_recent()?;
        }
        self.roll_back()?;
        if is_deleted { Err(session_deleted()) } else { Ok(None) }
    }
}

pub(super) fn session_deleted() -> Error {
    Error::conflict("The session was deleted during the call.")
}

fn erased_during_intake() -> Error {
    Error::conflict("The upload was erased while it came in.")
}

fn overtaken() -> Error {
    Error::overtaken("A file was erased or processed anew while it was being read. Call again.")
}
