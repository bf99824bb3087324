//! A session's own log. Its one event has the session's state, and its times of expiry.

use super::schedule::RETRY_MS;
use crate::Session;
use crate::journal::TypedLog;
use satchel_host::digest;
use satchel_io::Result;
use serde::{Deserialize, Serialize};

/// The name of the session's log, which no upload's id can be.
pub(super) const SESSION_LOG: &str = ".session";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum State {
    Open,
    Closing,
    Closed,
    Deleting,
}

/// A stored format: fields may only be added, as optional.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SessionRecord {
    #[serde(rename = "type")]
    pub state: State,
    /// Tells the session from an earlier one of the same id. Format 1 has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub epoch: Option<String>,
    /// When the session expires, unless a call comes first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idle_at: Option<u64>,
    /// No unused upload expires before this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sweep_at: Option<u64>,
}

impl Session<'_> {
    /// None before the session's first use. Roj's uploads are taken in at that first use and never
    /// later, since from then on an agent may have written to the folder.
    pub(super) fn session_record(&self) -> Result<Option<SessionRecord>> {
        match self.read_session_log()?.1 {
            None if self.take_in_roj_uploads()? => self.change_state(|_| None, Some(State::Open)),
            Some(record) if record.epoch.is_none() && record.state != State::Deleting => {
                self.migrate_from_format_1()?;
                let epoch = Some(self.new_epoch());
                let renewed = |record: &SessionRecord| SessionRecord {
                    epoch: epoch.clone(),
                    ..record.clone()
                };
                self.update_session_log(|record| {
                    record.filter(|record| record.epoch.is_none()).map(renewed)
                })
            }
            record => Ok(record),
        }
    }

    pub(crate) fn state(&self) -> Result<Option<State>> {
        Ok(self.session_record()?.map(|record| record.state))
    }

    /// Moves the session to the state that `next` names, if it names one. A session that has no
    /// state yet is begun in the state `first`, if that is given.
    pub(super) fn change_state(
        &self,
        next: impl Fn(State) -> Option<State>,
        first: Option<State>,
    ) -> Result<Option<SessionRecord>> {
        self.update_session_log(|record| match record {
            Some(record) => {
                next(record.state).map(|state| SessionRecord { state, ..record.clone() })
            }
            None => first.map(|state| {
                let epoch = Some(self.new_epoch());
                self.after_activity(&SessionRecord { state, epoch, idle_at: None, sweep_at: None })
            }),
        })
    }

    /// Stores what `next` answers, if anything, and returns what holds from then on.
    pub(super) fn update_session_log(
        &self,
        next: impl Fn(Option<&SessionRecord>) -> Option<SessionRecord>,
    ) -> Result<Option<SessionRecord>> {
        loop {
            let (version, record) = self.read_session_log()?;
            let Some(next) = next(record.as_ref()) else { return Ok(record) };
            if self.write_session_log(version, &next)? {
                return Ok(Some(next));
            }
        }
    }

    pub(super) fn read_session_log(&self) -> Result<(u64, Option<SessionRecord>)> {
        let (version, mut events) = self.session_log().read()?;
        Ok((version, events.pop()))
    }

    /// Answers false if the log is not at `version`. A closing or a deletion falls due soon, so
    /// that another call finishes it if this one does not.
    pub(super) fn write_session_log(&self, version: u64, record: &SessionRecord) -> Result<bool> {
        let expires_at = record.idle_at.into_iter().chain(record.sweep_at).min();
        let is_transitional = matches!(record.state, State::Closing | State::Deleting);
        let due_at = if is_transitional { Some(self.now() + RETRY_MS) } else { expires_at };
        let events = std::slice::from_ref(record);
        let is_stored = self.session_log().replace(version, events, "session", due_at)?;
        if let Some(at) = expires_at.filter(|_| is_stored && !is_transitional) {
            self.host.control.wake(&self.id, at)?;
        }
        Ok(is_stored)
    }

    pub(super) fn session_log(&self) -> TypedLog<'_, SessionRecord> {
        self.log(SESSION_LOG)
    }

    fn new_epoch(&self) -> String {
        digest::hex(&self.host.control.random(8))
    }
}
