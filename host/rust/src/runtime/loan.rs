//! A folder lent to a preprocessor, which writes nothing once its call has ended.

use crate::stores::{Entry, Folder, Sink};
use crate::{Code, Error, Result, UploadSource};
use parking_lot::RwLock;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Loan {
    has_ended: Arc<RwLock<bool>>,
}

impl Loan {
    pub fn lend(&self, folder: Arc<dyn Folder>) -> Arc<dyn Folder> {
        Arc::new(Lent { loan: self.clone(), inner: folder })
    }

    /// Waits for a write that is under way.
    pub fn end(&self) {
        *self.has_ended.write() = true;
    }

    fn during<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let has_ended = self.has_ended.read();
        if *has_ended {
            return Err(Error::new(Code::Forbidden, "The run that lent this folder has ended."));
        }
        work()
    }
}

struct Lent<T> {
    loan: Loan,
    inner: T,
}

impl Folder for Lent<Arc<dyn Folder>> {
    fn open(&self, path: &str) -> Result<UploadSource> {
        self.loan.during(|| self.inner.open(path))
    }

    fn create(&self, path: &str) -> Result<Box<dyn Sink>> {
        let inner = self.loan.during(|| self.inner.create(path))?;
        Ok(Box::new(Lent { loan: self.loan.clone(), inner }))
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>> {
        self.loan.during(|| self.inner.list(path))
    }

    fn remove(&self, path: &str) -> Result<()> {
        self.loan.during(|| self.inner.remove(path))
    }

    fn subfolder(&self, path: &str) -> Result<Arc<dyn Folder>> {
        Ok(self.loan.lend(self.inner.subfolder(path)?))
    }
}

impl Sink for Lent<Box<dyn Sink>> {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.loan.during(|| self.inner.write(bytes))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let Self { loan, inner } = *self;
        loan.during(|| inner.finish())
    }
}
