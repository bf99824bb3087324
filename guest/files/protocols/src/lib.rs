//! Other people's ways of carrying files: AG-UI, and smooth-operator's file transfer.
//!
//! Each module mirrors the interface of its name in `wit/`, which states its contract.

pub mod ag_ui;
pub mod transfer;
