//! Time, settings, progress, and the right to run an upload.

use crate::Owner;
use satchel_io::{Properties, Result};
use std::any::Any;

/// How far a stage has come. A `total` of 0 is unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub stage: String,
    pub done: u64,
    pub total: u64,
}

/// The right to work on one upload, until it is dropped.
pub type Run = Box<dyn Any>;

pub trait Control {
    fn now(&self) -> u64;
    fn random(&self, length: u32) -> Vec<u8>;
    fn settings(&self) -> Properties;
    fn wake(&self, session_id: &str, at: u64) -> Result<()>;
    fn begin_run(&self, owner: &Owner, alone: bool) -> Result<Option<Run>>;
    fn stop_run(&self, owner: &Owner);
    fn run_progress(&self, owner: &Owner) -> Option<Progress>;
    fn sleep(&self, milliseconds: u32);
}

pub trait Monitor {
    fn report(&self, progress: &Progress) -> Result<()>;
}
