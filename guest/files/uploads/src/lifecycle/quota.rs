//! What one session may keep.
//!
//! A log holds an upper bound on the session's bytes. Storing adds to it, and erasing does not
//! touch it. Only when the bound says that the session is full are the files counted anew. So the
//! usual call costs the same in a session of any size, and a bound that a crash left too high
//! refuses no file.

use super::atomic::Written;
use crate::journal::{Phase, Record, TypedLog, tag};
use crate::session::unless;
use crate::{DOCUMENTS, IMAGES, INBOX, Session};
use satchel_io::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const USAGE_LOG: &str = ".usage";

/// The one event of that log.
#[derive(Serialize, Deserialize)]
struct Usage {
    /// At least as many as the session keeps.
    bytes: u64,
}

impl Session<'_> {
    /// Counts bytes that are about to be kept, or refuses them.
    pub fn charge(&self, bytes: u64) -> Result<()> {
        self.charge_for(None, bytes)
    }

    /// The same for the file of an upload that is coming in.
    pub(super) fn charge_for(&self, incoming: Option<&str>, bytes: u64) -> Result<()> {
        self.will_write(Written::Log(USAGE_LOG.into()))?;
        loop {
            let (version, usage) = self.usage_with(incoming, bytes)?;
            if self.usage_log().replace(version, &[usage], "usage", None)? {
                return Ok(());
            }
        }
    }

    /// Refuses a file that would not fit, before it is read.
    pub(super) fn check_room(&self, bytes: u64) -> Result<()> {
        self.usage_with(None, bytes).map(drop)
    }

    /// Has the next call count anew.
    pub(super) fn forget_usage(&self) -> Result<()> {
        self.usage_log().remove()
    }

    /// For an upload whose parts have just been begun, and which counts itself.
    pub(super) fn check_open_parts(&self) -> Result<()> {
        let max = self.limits().uploads.max_open_part_uploads;
        let limit = u32::try_from(max).unwrap_or(u32::MAX).saturating_add(1);
        if self.host.journal.names(&self.id, Some(tag::IN_PARTS), "", limit)?.len() as u64 > max {
            return Err(Error::limit_exceeded(format!(
                "The session has {max} uploads whose parts are still coming \
                 (maxOpenPartUploads). Complete or abort one first."
            )));
        }
        Ok(())
    }

    /// The log's version, and the usage with `more` bytes. Fails if they do not fit. A new count
    /// leaves out the upload `incoming`, whose bytes those are.
    fn usage_with(&self, incoming: Option<&str>, more: u64) -> Result<(u64, Usage)> {
        let max = self.limits().uploads.max_session_bytes;
        let (version, mut events) = self.usage_log().read()?;
        let kept = match events.pop() {
            Some(usage) if usage.bytes.saturating_add(more) <= max => usage.bytes,
            _ => self.count_bytes(incoming)?,
        };
        let bytes = kept.saturating_add(more);
        if bytes > max {
            return Err(Error::limit_exceeded(format!(
                "The session keeps {kept} bytes, and {more} more would pass the {max} that it may \
                 (maxSessionBytes). Delete some of its files first."
            )));
        }
        Ok((version, Usage { bytes }))
    }

    /// The agent's own files do not count, unless they lie among those that Satchel gave it.
    fn count_bytes(&self, except: Option<&str>) -> Result<u64> {
        let mut sum = 0_u64;
        self.for_each_readable_upload(|record| {
            if Some(&*record.id) != except {
                sum = sum.saturating_add(self.bytes_of(record)?);
            }
            Ok(())
        })?;
        let mut files = BTreeMap::new();
        for folder in [DOCUMENTS, IMAGES, INBOX] {
            let entries = unless(&[Code::Forbidden], self.folder()?.list(folder))?;
            for entry in entries.unwrap_or_default() {
                files.insert(format!("{folder}/{}", entry.name), entry.size);
            }
        }
        for path in self.placed_paths()? {
            if let Some(file) = self.open_if_there(&path)? {
                files.insert(path, file.size());
            }
        }
        Ok(files.into_values().fold(sum, u64::saturating_add))
    }

    fn bytes_of(&self, record: &Record) -> Result<u64> {
        match (record.phase, record.file.size) {
            (Phase::Erasing { .. } | Phase::Deleted, _) => Ok(0),
            (_, Some(size)) => Ok(size.saturating_add(record.artifact_bytes())),
            // It may have come whole, and been counted, just now.
            (_, None) => {
                let original =
                    unless(&[Code::NotFound, Code::Forbidden], self.open_original(record));
                Ok(original?.map_or(0, |file| file.size()))
            }
        }
    }

    fn usage_log(&self) -> TypedLog<'_, Usage> {
        self.log(USAGE_LOG)
    }
}
