//! What the last inference read from the journal, in one log. A history's files are the same turn
//! after turn, and so cost the next inference one read in all, where each would cost several.
//!
//! It is a memo, and keeps to the rule of `atomic`: the call that writes it looks again at each
//! upload itself, and whoever ends an upload's ready state removes it before touching a file.

use super::atomic::Written;
use crate::Session;
use crate::journal::{Event, Phase, Record};
use satchel_host::{Change, LogId};
use satchel_io::Result;
use std::collections::BTreeMap;

const NAME: &str = "memo.recent";
/// Past this, a history's further files are read one by one.
const MAX_BYTES: usize = 256 << 10;

/// By a log's name: a memo's value, or a ready upload's events.
pub(super) type Values = BTreeMap<String, String>;

#[derive(Default)]
pub(super) struct Recent {
    /// Read when it is first needed.
    stored: Option<Values>,
    used: Values,
    used_bytes: usize,
    /// Whether a file was not where its upload said.
    pub is_doubted: bool,
}

impl Session<'_> {
    /// Runs `work` with the help of the log, and leaves in it what `work` has used.
    pub(super) fn with_recent<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.footprint.borrow_mut().recent = Some(Recent::default());
        let answer = work()?;
        let event = self.footprint.borrow().recent.as_ref().and_then(Recent::news);
        if let Some(event) = event {
            // The next call only takes longer without it.
            drop(self.store_recent(event));
        }
        Ok(answer)
    }

    /// The value for a log, if this is such a call and has it.
    pub(super) fn recall_recent(&self, name: &str) -> Result<Option<String>> {
        if self.footprint.borrow().recent.as_ref().is_some_and(|it| it.stored.is_none()) {
            let stored = Some(self.read_recent()?);
            self.footprint.borrow_mut().recent.get_or_insert_default().stored = stored;
        }
        let recent = &mut self.footprint.borrow_mut().recent;
        Ok(recent.as_mut().and_then(|recent| {
            let value = recent.used.get(name).or(recent.stored.as_ref()?.get(name))?.clone();
            recent.note(name, value.clone());
            Some(value)
        }))
    }

    pub(super) fn note_recent(&self, name: &str, value: impl FnOnce() -> Option<String>) {
        if let Some(recent) = &mut self.footprint.borrow_mut().recent {
            value().into_iter().for_each(|value| recent.note(name, value));
        }
    }

    /// As [`Self::find`]. In such a call, a ready upload lacks its `extracted_content`.
    pub(super) fn find_recent(&self, upload_id: &str) -> Result<Record> {
        let events =
            self.recall_recent(upload_id)?.and_then(|json| serde_json::from_str(&json).ok());
        if let Some(record) = events.and_then(|events| Record::replay(upload_id, 1, events)) {
            return Ok(record);
        }
        let record = self.find(upload_id)?;
        self.note_recent(upload_id, || {
            (record.phase == Phase::Ready).then(|| short_events(&record))?
        });
        Ok(record)
    }

    /// What the log had when the call began, and has still.
    pub(super) fn still_recent(&self, recent: &Recent) -> Result<Values> {
        let mut kept = Values::new();
        if let Some(stored) =
            recent.stored.as_ref().filter(|it| !it.is_empty() && !recent.is_doubted)
        {
            kept = self.read_recent()?;
            kept.retain(|name, value| stored.get(name) == Some(value));
        }
        Ok(kept)
    }

    pub(crate) fn forget_recent(&self) -> Result<()> {
        self.log::<()>(NAME).remove()
    }

    fn read_recent(&self) -> Result<Values> {
        let log = self.host.journal.read(&self.recent_id())?;
        Ok(log.events.last().and_then(|event| serde_json::from_str(event).ok()).unwrap_or_default())
    }

    fn store_recent(&self, event: String) -> Result<bool> {
        self.will_write(Written::Log(NAME.into()))?;
        let (journal, id) = (self.host.journal, self.recent_id());
        let change = Change { events: vec![event], replace: true, tag: NAME.into(), due_at: None };
        journal.append(&id, journal.read(&id)?.version, &change)
    }

    fn recent_id(&self) -> LogId {
        LogId { session_id: self.id.clone(), name: NAME.into() }
    }
}

impl Recent {
    fn note(&mut self, name: &str, value: String) {
        self.used_bytes -= self.used.remove(name).map_or(0, |old| name.len() + old.len());
        if self.used_bytes + name.len() + value.len() <= MAX_BYTES {
            self.used_bytes += name.len() + value.len();
            self.used.insert(name.into(), value);
        }
    }

    /// What was used, unless the log has all of it.
    fn news(&self) -> Option<String> {
        let stored = self.stored.as_ref()?;
        let has_news = self.used.iter().any(|(name, value)| stored.get(name) != Some(value));
        has_news.then(|| serde_json::to_string(&self.used).ok())?
    }
}

fn short_events(record: &Record) -> Option<String> {
    let mut events = record.events.clone();
    for event in &mut events {
        if let Event::Finished { report, .. } = event {
            report.extracted_content = None;
        }
    }
    serde_json::to_string(&events).ok()
}
