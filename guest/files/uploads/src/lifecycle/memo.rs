//! What was found out about a file, kept so that the next turn need not do it again. Memos lie in
//! the journal, because the agent could forge one in the workspace. Losing one costs only time.

use super::atomic::Written;
use crate::Session;
use satchel_host::{Change, LogId, digest};
use satchel_io::Result;
use serde::{Serialize, de::DeserializeOwned};

/// Part of every key. Raise it when a memo's shape or meaning changes.
const VERSION: u32 = 1;

/// Of a key's hash, in the name of its log. That is 160 bits, so no two keys share a name.
const NAME_DIGITS: usize = 40;

/// A place for one value.
pub struct Memo<'a> {
    session: &'a Session<'a>,
    id: LogId,
    tag: String,
}

impl Session<'_> {
    /// The memo under `key`. It is erased with what it is `about`: an upload's id or a file's hash.
    pub fn memo(&self, about: &str, key: &str) -> Memo<'_> {
        let hash = digest::of_text(&format!("{VERSION} {key}"));
        let id = self.log_id(&format!("memo.{}", &hash[..NAME_DIGITS]));
        Memo { session: self, id, tag: tag(about) }
    }

    pub(super) fn forget_memos(&self, about: &str) -> Result<()> {
        self.forget_recent()?;
        self.remove_logs(&tag(about))
    }
}

impl Memo<'_> {
    /// None if nothing was noted, or not in this shape.
    pub fn recall<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let Self { session, id, .. } = self;
        let mut event = session.recall_recent(&id.name)?;
        if event.is_none() {
            event = session.host.journal.read(id)?.events.pop();
            session.note_recent(&id.name, || event.clone());
        }
        Ok(event.and_then(|event| serde_json::from_str(&event).ok()))
    }

    /// The noted value, or else the one that `find` gives, which is then noted.
    pub fn recall_or<T: Serialize + DeserializeOwned>(
        &self,
        find: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(value) = self.recall()? {
            return Ok(value);
        }
        let value = find()?;
        self.note(&value)?;
        Ok(value)
    }

    /// Keeps the value. If another call writes first that does no harm, since it has found the
    /// same.
    pub fn note(&self, value: &impl Serialize) -> Result<()> {
        let events: Vec<_> = serde_json::to_string(value).into_iter().collect();
        self.session.note_recent(&self.id.name, || events.last().cloned());
        let change = Change { events, replace: true, tag: self.tag.clone(), due_at: None };
        self.session.will_write(Written::Log(self.id.name.clone()))?;
        let journal = self.session.host.journal;
        journal.append(&self.id, journal.read(&self.id)?.version, &change).map(drop)
    }
}

fn tag(about: &str) -> String {
    format!("memo:{about}")
}
