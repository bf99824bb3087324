//! Lands files in the workspace under names that overwrite nothing, however many calls do so.

use crate::Session;
use satchel_io::{Code, Result, Sink, names::Names};
use satchel_uploads::digest;
use satchel_uploads::host::{Change, Journal, LogId};

/// Where files land that are meant for the agent's own tools.
pub(crate) const INBOX: &str = "files";

/// Hands out free, safe paths in one folder.
pub(crate) struct Inbox<'a> {
    session: &'a Session<'a>,
    prefix: String,
    names: Names,
}

impl<'a> Inbox<'a> {
    /// An empty `path` is the session's root.
    pub fn open(session: &'a Session, path: &str) -> Result<Self> {
        let mut names = Names::default();
        session.folder.list(path)?.iter().for_each(|entry| names.reserve(&entry.name));
        let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
        Ok(Self { session, prefix, names })
    }

    /// Has `write` fill a file called `name`, or nearly so, and returns its path.
    pub fn land<T>(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut dyn Sink) -> Result<T>,
    ) -> Result<(String, T)> {
        let (path, _claim) = self.claim(name)?;
        let mut sink = self.session.folder.create(&path)?;
        let answer = write(&mut *sink)?;
        sink.finish()?;
        Ok((path, answer))
    }

    fn claim(&mut self, name: &str) -> Result<(String, Claim<'a>)> {
        loop {
            let path = format!("{}{}", self.prefix, self.names.claim(name));
            let Some(claim) = Claim::take(self.session, &path)? else { continue };
            // Another call may have come and gone since the folder was listed.
            match self.session.folder.open(&path) {
                Ok(_) => {}
                Err(error) if error.code == Code::NotFound => return Ok((path, claim)),
                Err(error) => return Err(error),
            }
        }
    }
}

/// The sole right to write a path. A file appears only when it is finished, so the workspace
/// cannot show that a name is spoken for; the journal's compare-and-swap can.
struct Claim<'a> {
    journal: &'a dyn Journal,
    id: LogId,
}

impl<'a> Claim<'a> {
    fn take(session: &Session<'a>, path: &str) -> Result<Option<Self>> {
        let name = format!(".claim.{}", digest::of_text(&path.to_lowercase()));
        let (journal, id) = (session.host.journal, LogId { session_id: session.id.into(), name });
        let events = vec![r#"{"v":1}"#.into()];
        let change = Change { events, tag: "claim".into(), ..Change::default() };
        Ok(journal.append(&id, 0, &change)?.then(|| Self { journal, id }))
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        // A claim that stays behind costs only its name, and goes with the session.
        self.journal.append(&self.id, 1, &Change { replace: true, ..Change::default() }).ok();
    }
}
