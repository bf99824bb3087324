//! The journal, in memory.

use super::Faults;
use satchel_host::{Change, DueLog, Journal, Log, LogId};
use satchel_io::Result;
use std::{cell::Cell, cell::RefCell, collections::BTreeMap};

#[derive(Clone, Default)]
struct Stored {
    log: Log,
    tag: String,
    due_at: Option<u64>,
}

pub struct MemoryJournal {
    faults: Faults,
    logs: RefCell<BTreeMap<LogId, Stored>>,
    /// Of all events that were ever read.
    pub bytes_read: Cell<usize>,
}

impl MemoryJournal {
    pub(super) fn new(faults: &Faults) -> Self {
        Self { faults: faults.clone(), logs: RefCell::default(), bytes_read: Cell::new(0) }
    }

    pub(super) fn restore(&self, other: &Self) {
        self.logs.replace(other.logs.borrow().clone());
    }

    /// The session and the name of every log.
    pub fn ids(&self) -> Vec<LogId> {
        self.logs.borrow().keys().cloned().collect()
    }

    /// Every log's name and events, a line each.
    pub fn dump(&self) -> String {
        let line = |(id, stored): (&LogId, &Stored)| {
            format!("{}/{} {}\n", id.session_id, id.name, stored.log.events.join(" "))
        };
        self.logs.borrow().iter().map(line).collect()
    }
}

impl Journal for MemoryJournal {
    fn read(&self, id: &LogId) -> Result<Log> {
        let read = || self.logs.borrow().get(id).map(|stored| stored.log.clone());
        let log = self.faults.call(|| Ok(read().unwrap_or_default()))?;
        self.bytes_read.update(|sum| sum + log.events.iter().map(String::len).sum::<usize>());
        Ok(log)
    }

    fn append(&self, id: &LogId, version: u64, change: &Change) -> Result<bool> {
        assert!(change.events.iter().all(|event| event.len() < 1 << 20), "an event is too long");
        self.faults.call(|| {
            let mut logs = self.logs.borrow_mut();
            if logs.get(id).map_or(0, |stored| stored.log.version) != version {
                return Ok(false);
            }
            let earlier = logs.remove(id).filter(|_| !change.replace).unwrap_or_default();
            let events = [earlier.log.events, change.events.clone()].concat();
            if !(change.replace && events.is_empty()) {
                let log = Log { version: version + 1, events };
                let stored = Stored { log, tag: change.tag.clone(), due_at: change.due_at };
                logs.insert(id.clone(), stored);
            }
            Ok(true)
        })
    }

    fn names(
        &self,
        session_id: &str,
        tag: Option<&str>,
        after: &str,
        limit: u32,
    ) -> Result<Vec<String>> {
        let fits = |(id, stored): &(&LogId, &Stored)| {
            id.session_id == session_id
                && *id.name > *after
                && tag.is_none_or(|tag| tag == stored.tag)
        };
        self.faults.call(|| {
            let logs = self.logs.borrow();
            let names = logs.iter().filter(fits).map(|(id, _)| id.name.clone());
            Ok(names.take(limit as usize).collect())
        })
    }

    fn due(&self, limit: u32) -> Result<Vec<DueLog>> {
        let as_due = |(id, stored): (&LogId, &Stored)| {
            stored.due_at.map(|due_at| DueLog { id: id.clone(), due_at })
        };
        self.faults.call(|| {
            let mut due: Vec<_> = self.logs.borrow().iter().filter_map(as_due).collect();
            due.sort_by_key(|log| log.due_at);
            due.truncate(limit as usize);
            Ok(due)
        })
    }
}
