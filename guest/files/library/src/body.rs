//! Bytes at hand, as the stream from which an upload is read.

use satchel_host::Body;
use satchel_io::{Result, TRANSFER_BYTES};
use std::{cell::RefCell, collections::VecDeque};

/// Pulls chunks of any size from a function, which ends with an empty one.
pub struct Chunks<F>(RefCell<(F, VecDeque<u8>)>);

impl<F: FnMut() -> Result<Vec<u8>>> Chunks<F> {
    pub fn new(pull: F) -> Self {
        Self(RefCell::new((pull, VecDeque::new())))
    }
}

impl<F: FnMut() -> Result<Vec<u8>>> Body for Chunks<F> {
    fn next(&self, max: u32) -> Result<Vec<u8>> {
        let (pull, held) = &mut *self.0.borrow_mut();
        if held.is_empty() {
            *held = pull()?.into();
        }
        let rest = held.split_off(held.len().min(max as usize));
        Ok(std::mem::replace(held, rest).into())
    }

    fn chunk_bytes(&self) -> u32 {
        TRANSFER_BYTES as u32
    }
}
