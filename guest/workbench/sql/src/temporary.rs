//! SQLite's temporary files, which all lie in the [`Log`] of the query that runs.

use crate::spill::{File, Log};
use satchel_io::{Error, Result};
use std::cell::RefCell;

thread_local! {
    pub static LOG: RefCell<Option<Log>> = const { RefCell::new(None) };
}

struct Temporary(File);

pub fn open() -> Box<dyn satchel_sqlite::File> {
    Box::new(Temporary(File::default()))
}

fn with_log(work: impl FnOnce(&mut Log) -> Result<()>) -> Result<()> {
    LOG.with_borrow_mut(|log| {
        work(log.as_mut().ok_or_else(|| Error::crashed("No query is running."))?)
    })
}

impl satchel_sqlite::File for Temporary {
    fn size(&self) -> u64 {
        self.0.size
    }

    fn read(&mut self, offset: u64, out: &mut [u8]) -> Result<()> {
        with_log(|log| self.0.read(log, offset, out))
    }

    fn write(&mut self, offset: u64, bytes: &[u8]) -> Result<()> {
        with_log(|log| self.0.write(log, offset, bytes))
    }

    fn truncate(&mut self, size: u64) {
        self.0.size = size;
    }
}
