//! Whether a session takes work, and its closing and deletion.

use super::atomic::session_deleted;
use super::schedule::{PARKED, RETRY_MS};
use super::session_log::{SESSION_LOG, SessionRecord, State};
use crate::{Session, ids::is_id};
use satchel_host::DueLog;
use satchel_io::{Error, Result};

/// The message of the `unavailable` error of a session that is being closed or deleted.
pub const SESSION_CLOSING: &str = "The session is closing.";

impl Session<'_> {
    /// Stops the session's runs, which go on after [`Self::open_session`].
    pub fn close_session(&self) -> Result<()> {
        self.shut_down(|state| (state == State::Open).then_some(State::Closing), State::Closing)
    }

    /// Reopens a closed session.
    pub fn open_session(&self) -> Result<()> {
        self.state()?;
        let reopened = |state| (state == State::Closed).then_some(State::Open);
        check_open(self.change_state(reopened, Some(State::Open))?.map(|session| session.state))?;
        let waiting = self.unfinished_uploads()?;
        for log in waiting.iter().filter(|log| log.due_at == PARKED) {
            self.unpark(&log.id.name)?;
        }
        if waiting.is_empty() { Ok(()) } else { self.host.control.wake(&self.id, self.now()) }
    }

    /// Erases the session's uploads, blobs, folder and logs, and returns once they are gone.
    pub fn delete_session(&self) -> Result<()> {
        self.shut_down(|_| Some(State::Deleting), State::Deleting)
    }

    /// Ties the call to the session as it is now. If the session is deleted meanwhile, what the
    /// call has written is rolled back. A closed session can be entered too.
    pub fn enter(&self) -> Result<()> {
        if self.footprint.borrow().epoch.is_none() {
            self.enter_and_get_state()?;
        }
        Ok(())
    }

    /// Enters, and fails unless the session takes new work.
    pub(super) fn admit(&self) -> Result<()> {
        check_open(Some(self.enter_and_get_state()?))
    }

    /// The same for work on an upload that exists, which must not begin a session.
    pub(super) fn check_open(&self) -> Result<()> {
        check_open(self.state()?)
    }

    pub(super) fn is_open(&self) -> Result<bool> {
        Ok(check_open(self.state()?).is_ok())
    }

    /// Whether the session that the call has entered is gone, or going.
    pub(super) fn was_deleted(&self) -> Result<bool> {
        let Some(epoch) = self.footprint.borrow().epoch.clone() else { return Ok(false) };
        let is_same = |session: SessionRecord| {
            session.epoch == Some(epoch) && session.state != State::Deleting
        };
        Ok(!self.read_session_log()?.1.is_some_and(is_same))
    }

    /// Finishes a closing or a deletion, if one has begun.
    pub(super) fn finish_shutdown(&self) -> Result<()> {
        match self.read_session_log()?.1.map(|session| session.state) {
            Some(State::Closing) => {
                self.stop_runs()?;
                let closed = |state| (state == State::Closing).then_some(State::Closed);
                self.change_state(closed, None)?;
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

    fn enter_and_get_state(&self) -> Result<State> {
        let entered = self.footprint.borrow().epoch.clone();
        let session = match self.session_record()? {
            // A session is begun here, unless what the call has read is gone. Then the session was
            // deleted meanwhile, and must stay so.
            None if entered.is_none() && self.is_still_current()? => {
                self.change_state(|_| None, Some(State::Open))?
            }
            session => session,
        };
        let is_same = |session: &SessionRecord| entered.is_none() || session.epoch == entered;
        let SessionRecord { state, epoch, .. } =
            session.filter(is_same).ok_or_else(session_deleted)?;
        if state == State::Deleting {
            return Err(Error::unavailable(SESSION_CLOSING));
        }
        let mut footprint = self.footprint.borrow_mut();
        if footprint.is_under_way {
            footprint.epoch = epoch;
        }
        Ok(state)
    }

    fn shut_down(&self, next: impl Fn(State) -> Option<State>, first: State) -> Result<()> {
        self.state()?;
        let finished = self.change_state(next, Some(first)).and_then(|_| self.finish_shutdown());
        finished.inspect_err(|error| self.retry_after(error, self.now() + RETRY_MS))
    }

    fn unfinished_uploads(&self) -> Result<Vec<DueLog>> {
        let mut due = self.host.journal.due(u32::MAX)?;
        due.retain(|log| log.id.session_id == self.id && is_id(&log.id.name));
        Ok(due)
    }

    fn stop_runs(&self) -> Result<()> {
        self.unfinished_uploads()?.iter().try_for_each(|log| self.stop_run(&log.id.name))
    }

    /// The uploads' logs go first, which is how a call that reads one learns that its files are
    /// going. Only an upload with blobs is erased by itself. All else goes with the logs and the
    /// folder.
    fn erase_everything(&self) -> Result<()> {
        self.for_each_upload(|record| {
            if record.file.blob_ref.is_some() || !record.held.is_empty() {
                self.cancel_if_there(&record.id)
            } else {
                self.log::<()>(&record.id).remove()
            }
        })?;
        self.for_each_log(None, |name| match name {
            SESSION_LOG => Ok(()),
            // It came in just now, and may have a blob by now.
            _ if is_id(name) => self.cancel_if_there(name),
            _ => self.log::<()>(name).remove(),
        })?;
        // Another call may have finished the deletion, and a third begun the session anew.
        let (version, session) = self.read_session_log()?;
        if session.is_some_and(|session| session.state == State::Deleting) {
            self.remove_from_workspace("")?;
            if !self.session_log().remove_at(version)? {
                return self.finish_shutdown();
            }
        }
        Ok(())
    }
}

fn check_open(state: Option<State>) -> Result<()> {
    match state {
        None | Some(State::Open) => Ok(()),
        Some(State::Closed) => Err(Error::conflict("The session is closed.")),
        Some(State::Closing | State::Deleting) => Err(Error::unavailable(SESSION_CLOSING)),
    }
}
