//! An answer that may be too long for the component's memory.

use crate::Content;
use satchel_io::{Result, Sink};

/// Writes to the host's spool if there is one, and otherwise to memory.
pub struct Spool {
    host_spool: Option<Box<dyn Sink>>,
    held: Vec<u8>,
    length: u64,
}

impl Spool {
    pub fn new(host_spool: Option<Box<dyn Sink>>) -> Self {
        Self { host_spool, held: Vec::new(), length: 0 }
    }

    pub fn into_content(self) -> Content {
        if self.host_spool.is_some() {
            Content::Spooled(self.length)
        } else {
            Content::Bytes(self.held)
        }
    }
}

impl Sink for Spool {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.length += bytes.len() as u64;
        match &mut self.host_spool {
            Some(spool) => spool.write(bytes)?,
            None => self.held.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}
