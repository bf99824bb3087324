//! Reads and changes a session's logs, above all those of its uploads.

use super::{Event, Phase, Record, TypedLog};
use crate::ids::is_id;
use crate::session::no_such_upload;
use crate::{Session, check_id};
use satchel_host::LogId;
use satchel_io::Result;

/// The journal is asked for so many names at a time, since a session may have any number of logs.
const NAMES_PER_CALL: u32 = 256;

impl<'a> Session<'a> {
    pub(crate) fn log_id(&self, name: &str) -> LogId {
        LogId { session_id: self.id.clone(), name: name.into() }
    }

    pub(crate) fn log<E>(&self, name: &str) -> TypedLog<'a, E> {
        TypedLog::new(self.host.journal, self.log_id(name))
    }

    /// The upload in whatever phase, if it has a log.
    pub(crate) fn load(&self, upload_id: &str) -> Result<Option<Record>> {
        let (version, events) = self.log(upload_id).read()?;
        Ok(Record::replay(upload_id, version, events))
    }

    /// The same for an id that a caller gave, which may name an upload that roj left.
    pub(crate) fn find(&self, upload_id: &str) -> Result<Record> {
        check_id("upload", upload_id)?;
        if let Some(record) = self.load(upload_id)? {
            return Ok(record);
        }
        // At a session's first use, this takes in the uploads that roj left.
        self.state()?;
        self.load(upload_id)?.ok_or_else(|| no_such_upload(upload_id))
    }

    /// Visits the session's logs that carry `tag`, or all, by name.
    pub(crate) fn for_each_log(
        &self,
        tag: Option<&str>,
        mut visit: impl FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        let mut after = String::new();
        loop {
            let mut names = self.host.journal.names(&self.id, tag, &after, NAMES_PER_CALL)?;
            names.iter().try_for_each(|name| visit(name))?;
            match names.pop() {
                Some(last) if names.len() + 1 == NAMES_PER_CALL as usize => after = last,
                _ => return Ok(()),
            }
        }
    }

    pub(crate) fn remove_logs(&self, tag: &str) -> Result<()> {
        self.for_each_log(Some(tag), |name| self.log::<()>(name).remove())
    }

    /// Visits the session's uploads, in whatever phase.
    pub(crate) fn for_each_upload(
        &self,
        mut visit: impl FnMut(&Record) -> Result<()>,
    ) -> Result<()> {
        self.for_each_log(None, |name| match is_id(name) {
            true => self.load(name)?.iter().try_for_each(&mut visit),
            false => Ok(()),
        })
    }

    /// The same for work that one damaged log must not stop.
    pub(crate) fn for_each_readable_upload(
        &self,
        mut visit: impl FnMut(&Record) -> Result<()>,
    ) -> Result<()> {
        self.for_each_log(None, |name| {
            let log = if is_id(name) { self.log(name).read_if_readable()? } else { None };
            let record = log.and_then(|(version, events)| Record::replay(name, version, events));
            record.iter().try_for_each(&mut visit)
        })
    }

    /// Starts an upload's log. Answers none if it has one.
    pub(crate) fn create(&self, upload_id: &str, events: Vec<Event>) -> Result<Option<Record>> {
        let Some(record) = Record::replay(upload_id, 1, events) else { return Ok(None) };
        let log = self.log(upload_id);
        Ok(log.append(0, &record.events, record.tag(), record.due_at())?.then_some(record))
    }

    /// Records the events that `decide` finds for the upload's present state, and returns the
    /// state after them. `decide` is asked again if another call came between.
    pub(crate) fn update(
        &self,
        upload_id: &str,
        decide: impl Fn(&Record) -> Result<Vec<Event>>,
    ) -> Result<Record> {
        loop {
            let before = self.load(upload_id)?.ok_or_else(|| no_such_upload(upload_id))?;
            let events = decide(&before)?;
            if events.is_empty() {
                return Ok(before);
            }
            let after = before.with(&events);
            // The cache of ready uploads is removed before the write, in case this call is cut off,
            // and after it, in case another call has stored the cache meanwhile.
            let ends_ready = before.phase == Phase::Ready && after.phase != Phase::Ready;
            let forget_recent = || if ends_ready { self.forget_recent() } else { Ok(()) };
            forget_recent()?;
            // `meta.json` goes first, so that whoever sees the new status finds it there too.
            let changes_meta = events.iter().any(Event::changes_meta);
            if changes_meta {
                self.write_meta(&after);
            }
            let (log, tag, due_at) = (self.log(upload_id), after.tag(), after.due_at());
            let erases_nothing = after.events.len() == before.events.len() + events.len();
            let written = if erases_nothing {
                log.append(before.version, &events, tag, due_at)
            } else {
                log.replace(before.version, &after.events, tag, due_at)
            };
            if written == Ok(true) {
                return forget_recent().map(|()| after);
            }
            if changes_meta {
                self.restore_meta(after.home())?;
            }
            written?;
        }
    }

    /// Changes when the upload is next looked at, unless its log has moved on.
    pub(crate) fn reschedule(&self, record: &Record, due_at: Option<u64>) -> Result<bool> {
        self.log::<Event>(&record.id).append(record.version, &[], record.tag(), due_at)
    }
}
