//! An upload's list of artifacts. A long one lies apart from the upload's log, spread over logs of
//! its own by the hash of each path. So a list of uploads reads none of it, and a download one log.

use super::{ArtifactIndex, Event, Home, ITEMS_PER_EVENT, Record, StoredArtifact, TypedLog};
use crate::Session;
use satchel_io::{Error, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::HashSet;
use std::num::NonZeroU32;

/// On average. Each log costs its run a durable write.
const ARTIFACTS_PER_LOG: usize = 128;

/// An event of such a log: artifacts, each with its place in the whole list.
#[derive(Serialize, Deserialize)]
struct Listed {
    artifacts: Vec<(u32, StoredArtifact)>,
}

impl<'a> Session<'a> {
    /// Stores a list of artifacts, and returns the events that make it the upload's.
    pub(crate) fn list_artifacts(
        &self,
        home: Home,
        all: Vec<StoredArtifact>,
    ) -> Result<Vec<Event>> {
        let logs = NonZeroU32::new(all.len().div_ceil(ARTIFACTS_PER_LOG) as u32);
        let Some(logs) = logs.filter(|_| all.len() > ITEMS_PER_EVENT) else {
            return Ok(Event::produced(&all).collect());
        };
        let (count, bytes) = (all.len() as u32, StoredArtifact::total_size(&all));
        // The upload's own log keeps what most calls need: the first of each role, and all blobs.
        let mut roles = HashSet::new();
        let is_in_own_log =
            |it: &&StoredArtifact| roles.insert(it.role.clone()) || it.blob_ref.is_some();
        let in_own_log: Vec<_> = all.iter().filter(is_in_own_log).cloned().collect();

        let mut lists = vec![Vec::new(); logs.get() as usize];
        for (place, artifact) in (0..).zip(all) {
            lists[log_of(&artifact.path, logs) as usize].push((place, artifact));
        }
        // A run that was cut off may have left its lists.
        self.forget_artifacts(home)?;
        for (number, list) in (0..).zip(lists).filter(|(_, list)| !list.is_empty()) {
            let event = |chunk: &[_]| Listed { artifacts: chunk.into() };
            let events: Vec<_> = list.chunks(ITEMS_PER_EVENT).map(event).collect();
            self.artifact_log(home, number).append(0, &events, &tag(home), None)?;
        }
        let index = Event::Indexed(ArtifactIndex { logs, count, bytes });
        Ok(Event::produced(&in_own_log).chain([index]).collect())
    }

    /// All of an upload's artifacts, in order.
    pub(crate) fn artifacts(&self, record: &Record) -> Result<Vec<StoredArtifact>> {
        let Some(index) = record.index else { return Ok(record.artifacts.clone()) };
        let mut all = Vec::new();
        for number in 0..index.logs.get().min(index.count) {
            all.extend(self.artifacts_in(record.home(), number)?);
        }
        if all.len() != index.count as usize {
            let message = format!("The artifacts of {} are not all listed.", record.id);
            return Err(Error::storage(message));
        }
        all.sort_unstable_by_key(|(place, _)| *place);
        Ok(all.into_iter().map(|(_, artifact)| artifact).collect())
    }

    pub(crate) fn artifact_at(
        &self,
        record: &Record,
        path: &str,
    ) -> Result<Option<StoredArtifact>> {
        let in_own_log = record.artifacts.iter().find(|artifact| artifact.path == path);
        let (None, Some(index)) = (in_own_log, record.index) else {
            return Ok(in_own_log.cloned());
        };
        let listed = self.artifacts_in(record.home(), log_of(path, index.logs))?;
        Ok(listed.map(|(_, artifact)| artifact).find(|artifact| artifact.path == path))
    }

    pub(crate) fn forget_artifacts(&self, home: Home) -> Result<()> {
        self.remove_logs(&tag(home))
    }

    fn artifacts_in(
        &self,
        home: Home,
        number: u32,
    ) -> Result<impl Iterator<Item = (u32, StoredArtifact)> + use<>> {
        let (_, events) = self.artifact_log(home, number).read()?;
        Ok(events.into_iter().flat_map(|event| event.artifacts))
    }

    fn artifact_log(&self, home: Home, number: u32) -> TypedLog<'a, Listed> {
        self.log(&format!(".artifacts.{home}.{number}"))
    }
}

/// Part of the stored format.
fn log_of(path: &str, logs: NonZeroU32) -> u32 {
    let hash = Sha256::digest(path);
    u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]) % logs
}

fn tag(home: Home) -> String {
    format!("artifacts:{home}")
}
