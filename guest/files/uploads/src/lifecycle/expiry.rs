//! Unused uploads and idle sessions expire, if the host says so. The session's log is the timer
//! for both.

use super::session_log::{SessionRecord, State};
use crate::Session;
use crate::journal::tag;
use crate::session::unless;
use satchel_io::{Code, Result};

/// An idle session may outlive its time by one part in so many. So most calls find the time of
/// expiry late enough, and need not write a new one.
const IDLE_SLACK_PARTS: u64 = 16;

impl Session<'_> {
    /// Puts off the session's expiry, and sees to it that new uploads are looked at in time.
    pub(crate) fn note_activity(&self) -> Result<()> {
        if self.idle_ms().is_some() || self.unused_ms().is_some() {
            let active = |current: &SessionRecord| {
                Some(self.after_activity(current)).filter(|next| next != current)
            };
            self.update_session_log(|current| {
                current.filter(|it| it.state != State::Deleting).and_then(active)
            })?;
        }
        Ok(())
    }

    /// The record with the times of expiry that a call at this moment gives it.
    pub(super) fn after_activity(&self, current: &SessionRecord) -> SessionRecord {
        let now = self.now();
        let idle_at = self.idle_ms().map(|idle| {
            let earliest = now.saturating_add(idle);
            let latest = earliest.saturating_add(idle / IDLE_SLACK_PARTS);
            current.idle_at.filter(|at| (earliest..=latest).contains(at)).unwrap_or(latest)
        });
        let sweep_at = self.unused_ms().map(|unused| {
            let latest = now.saturating_add(unused);
            match current.sweep_at {
                // A sweep may be under way, and miss the new upload. Any change to the log makes
                // its last write fail, so that it runs again.
                Some(at) if at <= now => at.saturating_sub(1),
                at => at.map_or(latest, |at| at.min(latest)),
            }
        });
        SessionRecord { idle_at, sweep_at, ..current.clone() }
    }

    /// Deletes what has expired. If a call comes between, the log stays due and is looked at again.
    pub(super) fn expire(&self) -> Result<()> {
        let (version, Some(current)) = self.read_session_log()? else { return Ok(()) };
        if !matches!(current.state, State::Open | State::Closed) {
            return Ok(());
        }
        let idle_at = current.idle_at.filter(|_| self.idle_ms().is_some());
        if idle_at.is_some_and(|at| at <= self.now()) {
            self.write_session_log(version, &SessionRecord { state: State::Deleting, ..current })?;
            return self.finish_shutdown();
        }
        let sweep_at = self.delete_unused()?;
        self.write_session_log(version, &SessionRecord { idle_at, sweep_at, ..current }).map(drop)
    }

    /// Returns when the next unused upload expires.
    fn delete_unused(&self) -> Result<Option<u64>> {
        let Some(unused) = self.unused_ms() else { return Ok(None) };
        let mut next = None;
        self.for_each_log(Some(tag::PENDING), |id| {
            let accepted_at = self.load(id)?.and_then(|record| record.accepted_at);
            match accepted_at.map(|at| at.saturating_add(unused)) {
                Some(at) if at <= self.now() => {
                    unless(&[Code::NotFound, Code::Conflict], self.delete(id))?;
                }
                at => next = next.into_iter().chain(at).min(),
            }
            Ok(())
        })?;
        Ok(next)
    }

    fn idle_ms(&self) -> Option<u64> {
        Some(self.limits().uploads.expire_idle_after_ms).filter(|ms| *ms > 0)
    }

    fn unused_ms(&self) -> Option<u64> {
        Some(self.limits().uploads.expire_unused_after_ms).filter(|ms| *ms > 0)
    }
}
