//! An upload as callers, the agent and a model see it.

mod attachment;
mod caveats;
mod meta;
mod report;
mod summary;
mod upload;

pub(crate) use attachment::attachment_block;
pub use caveats::caveats;
pub(crate) use meta::{Meta, MetaSource};
pub(crate) use summary::abridge;
pub use upload::{Status, Upload};
