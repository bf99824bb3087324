//! What the journal holds. `docs/uploads.md` describes the stored formats.

mod event;
mod holders;
mod log;
mod record;

pub use event::{Event, Failure, Opened, Report, StoredArtifact, StoredWarning};
pub use holders::Holders;
pub use log::TypedLog;
pub use record::{Assembly, Phase, Record, tag};
