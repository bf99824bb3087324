//! The work that is due in all sessions, and whose turn it is.
//!
//! A session's uploads run oldest first. Of the sessions, one with fewer runs under way goes first,
//! and then the one whose next upload has been due for longest. Whoever starts a run makes that
//! session's next upload due only now, which sends the session to the back of the line.

use super::schedule::PARKED;
use crate::Session;
use crate::ids::is_id;
use crate::session::limits_of;
use satchel_host::{DueLog, Host, Owner};
use satchel_io::{Error, Result};
use std::collections::BTreeMap;

/// So many due logs are asked for at first, which is enough unless there is a backlog.
const USUAL_LOGS: u32 = 256;
/// A session with fewer uploads waiting is not to blame for a full queue.
const FAIR_SHARE: u64 = 16;
/// How often a run that another call holds is looked at, in case that call traps.
const WATCH_MS: u64 = 2_000;
/// The stage of a run that waits for its turn.
pub(super) const QUEUED: &str = "queued";

/// One session's next step.
pub(super) struct Step {
    pub log: DueLog,
    /// The uploads of that session that come after it.
    pub then: Vec<String>,
}

pub(super) struct Queue {
    /// What can be taken up now, in order.
    pub steps: Vec<Step>,
    /// When to look again, if there is no step.
    later: Option<u64>,
    now: u64,
}

impl Queue {
    pub fn read(host: Host) -> Result<Self> {
        let now = host.control.now();
        let max = limits_of(&host.control.settings())?.uploads.max_queued_uploads;
        let mut logs = unfinished_logs(host, now, max)?;
        let mut later = logs.iter().map(|log| log.due_at).find(|at| *at > now && *at != PARKED);
        logs.retain(|log| log.due_at <= now);

        // What is not an upload is quickly done, and goes first.
        let (mut steps, mut sessions) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for log in logs {
            match is_id(&log.id.name) {
                true => sessions.entry(log.id.session_id.clone()).or_default().push(log),
                false => steps.push(Step { log, then: Vec::new() }),
            }
        }
        let mut turns = Vec::new();
        for mut uploads in sessions.into_values() {
            uploads.sort_by(|a, b| a.id.name.cmp(&b.id.name));
            let stages: Vec<_> = uploads.iter().map_while(|log| stage(host, log)).collect();
            if !stages.is_empty() {
                later = Some(later.unwrap_or(u64::MAX).min(now + WATCH_MS));
            }
            let (running, backlog) = (stages.len(), uploads.len());
            let mut waiting = uploads.into_iter().skip(running);
            // Behind a run that waits for its turn, a second would only hold a call up.
            if let Some(log) = waiting.next().filter(|_| !stages.iter().any(|it| it == QUEUED)) {
                let then = waiting.map(|log| log.id.name).collect();
                let rank = (running, log.due_at, backlog);
                turns.push((rank, Step { log, then }));
            }
        }
        turns.sort_by_key(|(rank, _)| *rank);
        steps.extend(turns.into_iter().map(|(_, step)| step));
        Ok(Self { steps, later, now })
    }

    /// When `run-due` is to be called next.
    pub fn next_call(&self) -> Option<u64> {
        if self.steps.is_empty() { self.later } else { Some(self.now) }
    }
}

impl Session<'_> {
    /// Refuses a new upload if the queue is full. One session's backlog must not shut the others
    /// out, so those with few uploads waiting may fill the queue to twice its limit.
    pub(super) fn check_queue(&self) -> Result<()> {
        let (max, now) = (self.limits().uploads.max_queued_uploads, self.now());
        let mut waiting = unfinished_logs(self.host, now, max)?;
        waiting.retain(|log| log.due_at <= now);
        let own = waiting.iter().filter(|log| log.id.session_id == self.id).count() as u64;
        let room = if own < FAIR_SHARE.min(max) { max.saturating_mul(2) } else { max };
        if waiting.len() as u64 >= room {
            let message = "Too many uploads are waiting (maxQueuedUploads). Try again later.";
            return Err(Error::unavailable(message));
        }
        Ok(())
    }
}

/// All that are due, and at least the first that is not.
fn unfinished_logs(host: Host, now: u64, max_queued: u64) -> Result<Vec<DueLog>> {
    let logs = host.journal.due(USUAL_LOGS)?;
    if logs.len() < USUAL_LOGS as usize || logs.last().is_some_and(|last| last.due_at > now) {
        return Ok(logs);
    }
    let fullest = u32::try_from(max_queued.saturating_mul(2)).unwrap_or(u32::MAX);
    host.journal.due(fullest.saturating_add(USUAL_LOGS))
}

/// None unless a call holds or awaits the upload's run.
fn stage(host: Host, DueLog { id, .. }: &DueLog) -> Option<String> {
    let owner = Owner { session_id: id.session_id.clone(), upload_id: id.name.clone() };
    host.control.run_progress(&owner).map(|progress| progress.stage)
}
