//! A cache of what the last request to a model read from the journal, in one log. A history names
//! the same files turn after turn. With this log, they cost the next request one read in all, and
//! not several each.
//!
//! It keeps to the rule of `atomic`. The call that writes it checks each upload's own log at its
//! end. Whoever takes an upload out of its ready state removes this log before touching a file. So
//! an entry that is still here at the end of a call vouches for its upload.

use super::atomic::Written;
use crate::Session;
use crate::journal::{Event, Phase, Record};
use satchel_host::Change;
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
    /// What this call has read, and so what the log is to hold next.
    used: Values,
    used_bytes: usize,
    /// Whether a file could not be opened, so that the log may be out of date.
    may_be_stale: bool,
}

impl Session<'_> {
    /// Runs `work` with the help of the log, and leaves in it what `work` has used.
    pub(super) fn with_recent<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.footprint.borrow_mut().recent = Some(Recent::default());
        let answer = work()?;
        let event = self.footprint.borrow().recent.as_ref().and_then(Recent::changed_event);
        if let Some(event) = event {
            // The next call only takes longer without it.
            drop(self.store_recent(event));
        }
        Ok(answer)
    }

    /// The cached value of the log `name`. None in a call that does not use the cache.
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
            let Some(value) = value() else { return };
            recent.note(name, value);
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
        let trusted = recent.stored.as_ref().filter(|it| !it.is_empty() && !recent.may_be_stale);
        let Some(stored) = trusted else { return Ok(Values::new()) };
        let mut kept = self.read_recent()?;
        kept.retain(|name, value| stored.get(name) == Some(value));
        Ok(kept)
    }

    /// Makes the call check its uploads' own logs at its end.
    pub(super) fn distrust_recent(&self) {
        if let Some(recent) = &mut self.footprint.borrow_mut().recent {
            recent.may_be_stale = true;
        }
    }

    pub(crate) fn forget_recent(&self) -> Result<()> {
        self.log::<()>(NAME).remove()
    }

    fn read_recent(&self) -> Result<Values> {
        let log = self.host.journal.read(&self.log_id(NAME))?;
        Ok(log.events.last().and_then(|event| serde_json::from_str(event).ok()).unwrap_or_default())
    }

    fn store_recent(&self, event: String) -> Result<bool> {
        self.will_write(Written::Log(NAME.into()))?;
        let (journal, id) = (self.host.journal, self.log_id(NAME));
        let change = Change { events: vec![event], replace: true, tag: NAME.into(), due_at: None };
        journal.append(&id, journal.read(&id)?.version, &change)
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

    /// The log's next event: what was used. None if the log has all of that already.
    fn changed_event(&self) -> Option<String> {
        let stored = self.stored.as_ref()?;
        let has_changed = self.used.iter().any(|(name, value)| stored.get(name) != Some(value));
        has_changed.then(|| serde_json::to_string(&self.used).ok())?
    }
}

/// A ready upload's events as JSON, without its text, which is long and which a request reads from
/// the file.
fn short_events(record: &Record) -> Option<String> {
    let mut events = record.events.clone();
    for event in &mut events {
        if let Event::Finished { report, .. } = event {
            report.extracted_content = None;
        }
    }
    serde_json::to_string(&events).ok()
}
