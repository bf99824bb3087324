//! A session's own state: whether it takes work, and its closing and deletion.

use super::schedule::{PARKED, RETRY_MS};
use crate::host::DueLog;
use crate::journal::TypedLog;
use crate::session::unless;
use crate::{Session, ids::is_id};
use satchel_io::{Code, Error, Result};
use serde::{Deserialize, Serialize};

/// The message of the `unavailable` error of a session that is being closed or deleted.
pub const SESSION_CLOSING: &str = "The session is closing.";
/// The name of the session's log, which no upload's id can be.
pub(super) const SESSION_LOG: &str = ".session";

/// The one event of the session's log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum State {
    Open,
    Closing,
    Closed,
    Deleting,
}

impl Session<'_> {
    /// Stops the session's runs, which go on after [`Self::open_session`].
    pub fn close_session(&self) -> Result<()> {
        self.wind_down(|state| match state {
            None | Some(State::Open) => Some(State::Closing),
            _ => None,
        })
    }

    /// Reopens a closed session.
    pub fn open_session(&self) -> Result<()> {
        self.state()?;
        self.shift(|state| (state == Some(State::Closed)).then_some(State::Open))?;
        self.admit()?;
        let waiting = self.unfinished_uploads()?;
        for log in waiting.iter().filter(|log| log.due_at == PARKED) {
            self.unpark(&log.id.name)?;
        }
        if waiting.is_empty() { Ok(()) } else { self.host.control.wake(&self.id, self.now()) }
    }

    /// Erases the session's uploads, blobs, folder and logs, and returns once they are gone.
    pub fn delete_session(&self) -> Result<()> {
        self.wind_down(|_| Some(State::Deleting))
    }

    /// The session's state; none before its first use. That is when roj's uploads are taken in,
    /// and never later, since from then on an agent may have written the folder.
    pub(crate) fn state(&self) -> Result<Option<State>> {
        match self.session_log().read()?.1.pop() {
            None if self.take_in_roj_uploads()? => self.begin(),
            state => Ok(state),
        }
    }

    pub(super) fn is_open(&self) -> Result<bool> {
        Ok(matches!(self.state()?, None | Some(State::Open)))
    }

    /// Fails unless the session takes new work.
    pub(super) fn admit(&self) -> Result<()> {
        match self.state()?.map_or_else(|| self.begin(), |state| Ok(Some(state)))? {
            Some(State::Open) => Ok(()),
            Some(State::Closed) => Err(Error::conflict("The session is closed.")),
            _ => Err(Error::unavailable(SESSION_CLOSING)),
        }
    }

    /// Finishes a closing or a deletion, if one has begun.
    pub(super) fn finish_winding_down(&self) -> Result<()> {
        match self.state()? {
            Some(State::Closing) => {
                self.stop_runs()?;
                self.shift(|state| (state == Some(State::Closing)).then_some(State::Closed))?;
            }
            Some(State::Deleting) => {
                self.stop_runs()?;
                self.erase_everything()?;
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn unpark(&self, upload_id: &str) -> Result<()> {
        while let Some(record) = self.load(upload_id)? {
            if self.reschedule(&record, record.due_at())? {
                break;
            }
        }
        Ok(())
    }

    fn begin(&self) -> Result<Option<State>> {
        self.shift(|state| state.is_none().then_some(State::Open))
    }

    fn wind_down(&self, next: impl Fn(Option<State>) -> Option<State>) -> Result<()> {
        self.state()?;
        let finished = self.shift(next).and_then(|_| self.finish_winding_down());
        finished.inspect_err(|error| self.retry_after(error, self.now() + RETRY_MS))
    }

    /// Moves to the state that `next` names, if any, and returns the state from then on.
    fn shift(&self, next: impl Fn(Option<State>) -> Option<State>) -> Result<Option<State>> {
        loop {
            let (version, mut events) = self.session_log().read()?;
            let state = events.pop();
            let Some(next) = next(state) else { return Ok(state) };
            let is_passing = matches!(next, State::Closing | State::Deleting);
            let due_at = is_passing.then(|| self.now() + RETRY_MS);
            if self.session_log().replace(version, &[next], "session", due_at)? {
                return Ok(Some(next));
            }
        }
    }

    fn unfinished_uploads(&self) -> Result<Vec<DueLog>> {
        let mut due = self.host.journal.due(u32::MAX)?;
        due.retain(|log| log.id.session_id == self.id && is_id(&log.id.name));
        Ok(due)
    }

    fn stop_runs(&self) -> Result<()> {
        for log in self.unfinished_uploads()? {
            self.host.control.stop_run(&self.owner(&log.id.name));
        }
        Ok(())
    }

    /// Only blobs need an upload's own erasing. All else goes with the logs and the folder.
    fn erase_everything(&self) -> Result<()> {
        self.for_each_upload(|record| {
            if record.file.blob_ref.is_some() || !record.held.is_empty() {
                unless(&[Code::NotFound], self.purge(&record.id))?;
            }
            Ok(())
        })?;
        self.for_each_log(None, |name| match name {
            SESSION_LOG => Ok(()),
            _ => self.log::<()>(name).remove(),
        })?;
        self.remove_from_workspace("")?;
        self.session_log().remove()
    }

    fn session_log(&self) -> TypedLog<'_, State> {
        self.log(SESSION_LOG)
    }
}
