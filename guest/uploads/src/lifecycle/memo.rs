//! What was found out about a file, kept so that the next turn need not do it again. Memos lie in
//! the journal, because the agent could forge one in the workspace. Losing one costs only time.

use crate::host::{Change, Journal, LogId};
use crate::{Session, digest};
use satchel_io::Result;
use serde::{Serialize, de::DeserializeOwned};

/// Part of every key. Raise it when a memo's shape or meaning changes.
const VERSION: u32 = 1;

/// A place for one value.
pub struct Memo<'a> {
    journal: &'a dyn Journal,
    id: LogId,
    tag: String,
}

impl<'a> Session<'a> {
    /// The memo under `key`. It is erased with what it is `about`: an upload's id or a file's hash.
    pub fn memo(&self, about: &str, key: &str) -> Memo<'a> {
        let name = format!("memo.{}", &digest::of_text(&format!("{VERSION} {key}"))[..40]);
        let id = LogId { session_id: self.id.clone(), name };
        Memo { journal: self.host.journal, id, tag: tag(about) }
    }

    pub(super) fn forget_memos(&self, about: &str) -> Result<()> {
        self.remove_logs(&tag(about))
    }
}

impl Memo<'_> {
    /// None if nothing was noted, or not in this shape.
    pub fn recall<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let log = self.journal.read(&self.id)?;
        Ok(log.events.last().and_then(|event| serde_json::from_str(event).ok()))
    }

    /// If another call writes first, it has found the same.
    pub fn note(&self, value: &impl Serialize) -> Result<()> {
        let events = serde_json::to_string(value).into_iter().collect();
        let change = Change { events, replace: true, tag: self.tag.clone(), due_at: None };
        self.journal.append(&self.id, self.journal.read(&self.id)?.version, &change).map(drop)
    }
}

fn tag(about: &str) -> String {
    format!("memo:{about}")
}
