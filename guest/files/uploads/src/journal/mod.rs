//! What the journal holds. `docs/uploads.md` describes the stored formats.

mod access;
mod artifacts;
mod event;
mod holders;
mod home;
mod log;
mod record;

pub use event::{ArtifactIndex, Event, ITEMS_PER_EVENT, Opened, Report, RunLease};
pub use event::{StoredArtifact, StoredWarning};
pub use holders::Holders;
pub use home::Home;
pub use log::TypedLog;
pub use record::{LastRun, PartsState, Phase, Record, tag};
pub use satchel_pipeline::Failure;
