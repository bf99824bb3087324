//! Keeps how far a run has come, from one slice to the next. Losing that costs only time, so a
//! checkpoint that cannot be read counts as none, and its shape may change freely.

use crate::Session;
use crate::journal::{Home, ITEMS_PER_EVENT, Record, StoredArtifact, StoredWarning};
use satchel_host::{Change, LogId};
use satchel_io::{Insertion, Outcome, Result};
use satchel_pipeline::{Checkpoint, Child, Frame, Tally};
use serde::{Deserialize, Serialize};

/// An event is a list of these. All that follows a `Frame` belongs to it.
#[derive(Serialize, Deserialize)]
enum Item {
    Start { round: u32, tally: Tally },
    Frame { label: String, own: usize, flags: Vec<String>, pages: Option<u32> },
    Artifact(StoredArtifact),
    Insertion(u64, u64, u32),
    Warning(StoredWarning),
    Place(String, String),
    Child(usize, Child),
}

impl Session<'_> {
    pub(super) fn keep_checkpoint(&self, run: &Record, checkpoint: Checkpoint) -> Result<()> {
        let start = Item::Start { round: run.round, tally: checkpoint.tally };
        let mut items = [start].into_iter().chain(checkpoint.frames.into_iter().flat_map(items_of));
        let next_event = || {
            let chunk: Vec<_> = items.by_ref().take(ITEMS_PER_EVENT).collect();
            serde_json::to_string(&chunk).ok().filter(|_| !chunk.is_empty())
        };
        let events = std::iter::from_fn(next_event).collect();
        let change = Change { events, replace: true, tag: "checkpoint".into(), due_at: None };
        self.forget_checkpoint(run.home())?;
        self.host.journal.append(&self.checkpoint_log(run.home()), 0, &change).map(drop)
    }

    pub(super) fn checkpoint(&self, run: &Record) -> Result<Option<Checkpoint>> {
        let events = self.host.journal.read(&self.checkpoint_log(run.home()))?.events;
        Ok(assemble(events, run.round))
    }

    pub(super) fn forget_checkpoint(&self, home: Home) -> Result<()> {
        self.log::<()>(&self.checkpoint_log(home).name).remove()
    }

    fn checkpoint_log(&self, home: Home) -> LogId {
        self.log_id(&format!(".checkpoint.{home}"))
    }
}

fn items_of(Frame { label, own, outcome, children }: Frame) -> impl Iterator<Item = Item> {
    let Outcome { artifacts, insertions, flags, warnings, pages, places, .. } = outcome;
    let insertion = |it: Insertion| Item::Insertion(it.offset, it.placeholder, it.artifact);
    [Item::Frame { label, own, flags, pages }]
        .into_iter()
        .chain(artifacts.into_iter().map(|artifact| Item::Artifact(artifact.into())))
        .chain(insertions.into_iter().map(insertion))
        .chain(warnings.into_iter().map(|warning| Item::Warning((&warning).into())))
        .chain(places.into_iter().map(|(path, place)| Item::Place(path, place.to_string())))
        .chain(children.into_iter().map(|(index, child)| Item::Child(index, child)))
}

fn assemble(events: Vec<String>, wanted_round: u32) -> Option<Checkpoint> {
    let (mut started, mut frames) = (None, Vec::<Frame>::new());
    for event in events {
        for item in serde_json::from_str::<Vec<Item>>(&event).ok()? {
            match item {
                Item::Start { round, tally } => started = (round == wanted_round).then_some(tally),
                Item::Frame { label, own, flags, pages } => {
                    let outcome = Outcome { flags, pages, ..Outcome::default() };
                    frames.push(Frame { label, own, outcome, children: Default::default() });
                }
                Item::Artifact(artifact) => {
                    frames.last_mut()?.outcome.artifacts.push(artifact.into())
                }
                Item::Insertion(offset, placeholder, artifact) => {
                    let insertion = Insertion { offset, placeholder, artifact };
                    frames.last_mut()?.outcome.insertions.push(insertion);
                }
                Item::Warning(warning) => {
                    frames.last_mut()?.outcome.warnings.push((&warning).into())
                }
                Item::Place(path, place) => {
                    frames.last_mut()?.outcome.places.insert(path, place.parse().ok()?);
                }
                Item::Child(index, child) => drop(frames.last_mut()?.children.insert(index, child)),
            }
        }
    }
    Some(Checkpoint { tally: started?, frames })
}
