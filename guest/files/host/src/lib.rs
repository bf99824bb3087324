//! What the host provides. Each trait mirrors the interface of the same name in `wit/`, which
//! states its contract.

mod control;
pub mod digest;
mod prepare;
mod preprocessor;
mod stores;
mod streams;
mod workbench;

pub use control::{Control, Monitor, Progress, Run};
pub use prepare::Prepare;
pub use preprocessor::{
    Answer, Batch, BatchJob, Description, Found, Input, Preprocessor, Preprocessors,
};
pub use stores::{BlobStore, Change, DueLog, Journal, Log, LogId, Owner, Part, Workspace};
pub use streams::{Body, store_copy, write_all};
pub use workbench::Workbench;

/// All the imports, as one value to pass around.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub workspace: &'a dyn Workspace,
    pub journal: &'a dyn Journal,
    pub blobs: &'a dyn BlobStore,
    pub control: &'a dyn Control,
    pub monitor: &'a dyn Monitor,
    pub preprocessors: &'a dyn Preprocessors,
    pub batch: &'a dyn Batch,
    pub prepare: &'a dyn Prepare,
    pub workbench: &'a dyn Workbench,
}
