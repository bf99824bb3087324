//! A session's own log, which has one event.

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
pub(super) struct Life {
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
    /// None before the session's first use. That is when roj's uploads are taken in, and never
    /// later, since from then on an agent may have written the folder.
    pub(super) fn life(&self) -> Result<Option<Life>> {
        match self.stored_life()?.1 {
            None if self.take_in_roj_uploads()? => self.shift(|_| None, Some(State::Open)),
            Some(life) if life.epoch.is_none() && life.state != State::Deleting => {
                self.migrate_from_format_1()?;
                let epoch = Some(self.new_epoch());
                let renewed = |life: &Life| Life { epoch: epoch.clone(), ..life.clone() };
                self.change_life(|life| life.filter(|life| life.epoch.is_none()).map(renewed))
            }
            life => Ok(life),
        }
    }

    pub(crate) fn state(&self) -> Result<Option<State>> {
        Ok(self.life()?.map(|life| life.state))
    }

    /// Moves to the state that `next` names, if any; a session that has none yet, to `first`.
    pub(super) fn shift(
        &self,
        next: impl Fn(State) -> Option<State>,
        first: Option<State>,
    ) -> Result<Option<Life>> {
        self.change_life(|life| match life {
            Some(life) => next(life.state).map(|state| Life { state, ..life.clone() }),
            None => first.map(|state| {
                let epoch = Some(self.new_epoch());
                self.after_activity(&Life { state, epoch, idle_at: None, sweep_at: None })
            }),
        })
    }

    /// Stores what `next` answers, if anything, and returns what holds from then on.
    pub(super) fn change_life(
        &self,
        next: impl Fn(Option<&Life>) -> Option<Life>,
    ) -> Result<Option<Life>> {
        loop {
            let (version, life) = self.stored_life()?;
            let Some(next) = next(life.as_ref()) else { return Ok(life) };
            if self.store_life(version, &next)? {
                return Ok(Some(next));
            }
        }
    }

    pub(super) fn stored_life(&self) -> Result<(u64, Option<Life>)> {
        let (version, mut events) = self.session_log().read()?;
        Ok((version, events.pop()))
    }

    /// Answers false if the log is not at `version`.
    pub(super) fn store_life(&self, version: u64, life: &Life) -> Result<bool> {
        let expires_at = life.idle_at.into_iter().chain(life.sweep_at).min();
        let is_passing = matches!(life.state, State::Closing | State::Deleting);
        let due_at = if is_passing { Some(self.now() + RETRY_MS) } else { expires_at };
        let events = std::slice::from_ref(life);
        let is_stored = self.session_log().replace(version, events, "session", due_at)?;
        if let Some(at) = expires_at.filter(|_| is_stored && !is_passing) {
            self.host.control.wake(&self.id, at)?;
        }
        Ok(is_stored)
    }

    pub(super) fn session_log(&self) -> TypedLog<'_, Life> {
        self.log(SESSION_LOG)
    }

    fn new_epoch(&self) -> String {
        digest::hex(&self.host.control.random(8))
    }
}
