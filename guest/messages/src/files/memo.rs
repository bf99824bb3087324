//! What was found out about a file, kept so that the next turn need not do it again. Memos lie in
//! the journal, because the agent could forge one in the workspace. Losing one costs only time.

use crate::Session;
use satchel_io::Result;
use satchel_uploads::digest;
use satchel_uploads::host::{Change, LogId};
use serde::{Serialize, de::DeserializeOwned};

/// Part of every key. Raise it when a memo's shape or meaning changes.
const VERSION: u32 = 1;

pub(crate) struct Memo<'a> {
    session: &'a Session<'a>,
    id: LogId,
}

impl<'a> Memo<'a> {
    pub fn new(session: &'a Session, key: &str) -> Self {
        let name = format!("memo.{}", &digest::of_text(&format!("{VERSION} {key}"))[..40]);
        Self { session, id: LogId { session_id: session.id.into(), name } }
    }

    pub fn recall<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let log = self.session.host.journal.read(&self.id)?;
        Ok(log.events.last().and_then(|event| serde_json::from_str(event).ok()))
    }

    /// If another call writes first, it has found the same.
    pub fn note(&self, value: &impl Serialize) -> Result<()> {
        let journal = self.session.host.journal;
        let events = serde_json::to_string(value).into_iter().collect();
        let change = Change { events, replace: true, tag: "memo".into(), due_at: None };
        journal.append(&self.id, journal.read(&self.id)?.version, &change).map(drop)
    }
}
