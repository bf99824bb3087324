//! Files to the model and back: stored documents, providers' formats and limits,
//! smooth-operator's file transfer, AG-UI, and the agent's tools.
//!
//! Each public module mirrors one interface in `wit/`, which states its contract.

#![deny(missing_docs)]

pub mod ag_ui;
mod body;
pub mod documents;
mod files;
mod history;
mod json;
mod lines;
pub mod model;
mod output;
mod pack;
mod payload;
mod prepare;
mod provider;
mod reference;
mod session;
mod settings;
pub mod tools;
pub mod transfer;

pub use pack::FileReport;
pub use session::Session;
