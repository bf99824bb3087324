//! Attachments in AG-UI runs: `wit/ag-ui.wit`.

mod attachment;
mod fields;
mod inline;
mod marks;
mod part;
mod restore;
mod stream;

pub use inline::{InlinedRun, inline_run};
pub use restore::restore_event;
pub use stream::restore_stream;
