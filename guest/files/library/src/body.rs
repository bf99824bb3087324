//! Bytes at hand, as the stream from which an upload is read.

use satchel_host::Body;
use satchel_io::{Result, TRANSFER_BYTES};
use std::{cell::RefCell, collections::VecDeque};

/// Pulls chunks of any size from a function, which ends with an empty one.
pub struct Chunks<F> {
    pull: RefCell<F>,
    /// What is left of the last chunk.
    held: RefCell<VecDeque<u8>>,
}

impl<F: FnMut() -> Result<Vec<u8>>> Chunks<F> {
    pub fn new(pull: F) -> Self {
        Self { pull: RefCell::new(pull), held: RefCell::default() }
    }
}

impl<F: FnMut() -> Result<Vec<u8>>> Body for Chunks<F> {
    fn next(&self, max: u32) -> Result<Vec<u8>> {
        let held = &mut *self.held.borrow_mut();
        if held.is_empty() {
            *held = self.pull.borrow_mut()()?.into();
        }
        let rest = held.split_off(held.len().min(max as usize));
        Ok(std::mem::replace(held, rest).into())
    }

    fn chunk_bytes(&self) -> u32 {
        TRANSFER_BYTES as u32
    }
}
