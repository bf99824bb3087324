//! Lends a source and a budget to a library that only takes readers which it can own and send to
//! another thread. Such a reader holds nothing but its position, and finds the source in its
//! thread.

use satchel_io::{BlockCache, Budget, Error, Result, Source};
use scoped_tls_hkt::scoped_thread_local;
use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom};

const BYTES_PER_WORK: u64 = 4;

trait Loan {
    fn size(&self) -> u64;
    fn read(&self, offset: u64, out: &mut [u8]) -> Result<usize>;
    fn expand(&self, bytes: u64) -> Result<()>;
    fn note(&self, error: &Error);
}

struct Lender<'a> {
    cache: BlockCache<'a>,
    budget: &'a Budget<'a>,
    failure: RefCell<Option<Error>>,
}

impl Loan for Lender<'_> {
    fn size(&self) -> u64 {
        self.cache.size()
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<usize> {
        let count = self.cache.reader(offset).read(out)?;
        self.budget.spend(1 + count as u64 / BYTES_PER_WORK).map(|()| count)
    }

    fn expand(&self, bytes: u64) -> Result<()> {
        self.budget.expand(bytes)
    }

    fn note(&self, error: &Error) {
        self.failure.borrow_mut().get_or_insert_with(|| error.clone());
    }
}

scoped_thread_local!(static LOAN: for<'a> &'a (dyn Loan + 'a));

/// Runs `work`, during which this crate's other calls can be made. If it fails, the error is the
/// first that was [noted], if any: a library would report a failing store as a damaged file.
pub fn lend<T>(
    source: &dyn Source,
    budget: &Budget,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let lender = Lender { cache: BlockCache::new(source), budget, failure: RefCell::default() };
    LOAN.set(&lender, work).map_err(|error| lender.failure.take().unwrap_or(error))
}

/// Keeps an error that is about to pass through a library.
pub fn noted(error: Error) -> Error {
    LOAN.with(|loan| loan.note(&error));
    error
}

pub fn size() -> u64 {
    LOAN.with(|loan| loan.size())
}

/// Counts unpacked bytes against the budget.
pub fn expand(bytes: u64) -> Result<()> {
    LOAN.with(|loan| loan.expand(bytes)).map_err(noted)
}

/// Reads the source from this offset on.
pub struct Reader(pub u64);

impl Read for Reader {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = LOAN.with(|loan| loan.read(self.0, out)).map_err(noted)?;
        self.0 += count as u64;
        Ok(count)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(step) => self.0.checked_add_signed(step),
            SeekFrom::End(step) => size().checked_add_signed(step),
        };
        self.0 = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.0)
    }
}
