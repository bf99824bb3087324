use super::Imports;
use crate::wit::satchel::files::journal as wit;
use satchel_host::{Change, DueLog, Journal, Log, LogId};
use satchel_io::Result;

impl Journal for Imports {
    fn read(&self, id: &LogId) -> Result<Log> {
        let wit::Log { version, events } = wit::read(&lower(id))?;
        Ok(Log { version, events })
    }

    fn append(&self, id: &LogId, version: u64, change: &Change) -> Result<bool> {
        let Change { events, replace, tag, due_at } = change.clone();
        Ok(wit::append(&lower(id), version, &wit::Change { events, replace, tag, due_at })?)
    }

    fn names(
        &self,
        session_id: &str,
        tag: Option<&str>,
        after: &str,
        limit: u32,
    ) -> Result<Vec<String>> {
        Ok(wit::names(session_id, tag, after, limit)?)
    }

    fn due(&self, limit: u32) -> Result<Vec<DueLog>> {
        let lift = |wit::DueLog { id, due_at }| DueLog {
            id: LogId { session_id: id.session_id, name: id.name },
            due_at,
        };
        Ok(wit::due(limit)?.into_iter().map(lift).collect())
    }
}

fn lower(id: &LogId) -> wit::LogId {
    wit::LogId { session_id: id.session_id.clone(), name: id.name.clone() }
}
