//! A log whose events are versioned JSON objects.

use satchel_host::{Change, Journal, LogId};
use satchel_io::{Error, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::marker::PhantomData;

/// Rises only with a change that an earlier release would misread.
const FORMAT: u32 = 1;
/// What `wit/journal.wit` promises a store.
const MAX_EVENT_BYTES: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Versioned<E> {
    v: u32,
    #[serde(flatten)]
    event: E,
}

pub struct TypedLog<'a, E> {
    journal: &'a dyn Journal,
    id: LogId,
    events: PhantomData<E>,
}

impl<'a, E> TypedLog<'a, E> {
    pub fn new(journal: &'a dyn Journal, id: LogId) -> Self {
        Self { journal, id, events: PhantomData }
    }

    /// Removes the log, whatever it holds.
    pub fn remove(&self) -> Result<()> {
        loop {
            let version = self.journal.read(&self.id)?.version;
            if version == 0 || self.remove_at(version)? {
                return Ok(());
            }
        }
    }

    /// Answers false if the log is not at `version`, as each write does.
    pub fn remove_at(&self, version: u64) -> Result<bool> {
        self.journal.append(&self.id, version, &Change { replace: true, ..Change::default() })
    }
}

impl<E: Serialize + DeserializeOwned> TypedLog<'_, E> {
    /// The log's version and its events.
    pub fn read(&self) -> Result<(u64, Vec<E>)> {
        self.read_if_readable()?.ok_or_else(|| {
            let name = &self.id.name;
            Error::storage(format!(
                "The log {name} is damaged, or a later release of Satchel wrote it."
            ))
        })
    }

    /// None for a log that this release cannot read.
    pub fn read_if_readable(&self) -> Result<Option<(u64, Vec<E>)>> {
        let log = self.journal.read(&self.id)?;
        let decode = |text: String| match serde_json::from_str(&text) {
            Ok(Versioned { v: FORMAT, event }) => Some(event),
            _ => None,
        };
        let events: Option<_> = log.events.into_iter().map(decode).collect();
        Ok(events.map(|events| (log.version, events)))
    }

    pub fn append(&self, version: u64, events: &[E], tag: &str, due: Option<u64>) -> Result<bool> {
        self.journal.append(&self.id, version, &change(events, tag, due)?)
    }

    pub fn replace(&self, version: u64, events: &[E], tag: &str, due: Option<u64>) -> Result<bool> {
        let change = Change { replace: true, ..change(events, tag, due)? };
        self.journal.append(&self.id, version, &change)
    }
}

fn change<E: Serialize>(events: &[E], tag: &str, due_at: Option<u64>) -> Result<Change> {
    let encode = |event| serde_json::to_string(&Versioned { v: FORMAT, event });
    let events = events.iter().map(encode).collect::<Result<Vec<_>, _>>();
    let events = events.map_err(|error| Error::storage(error.to_string()))?;
    if events.iter().any(|event| event.len() >= MAX_EVENT_BYTES) {
        return Err(Error::too_large("An event is too large for the journal."));
    }
    Ok(Change { events, replace: false, tag: tag.into(), due_at })
}
