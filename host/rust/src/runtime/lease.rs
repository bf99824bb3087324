//! A folder lent to a preprocessor, which writes nothing once its call has ended.

use crate::stores::{Entry, Folder, Sink};
use crate::{Code, Error, Result, UploadSource};
use parking_lot::RwLock;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Lease {
    has_ended: Arc<RwLock<bool>>,
}

impl Lease {
    pub fn lend(&self, folder: Arc<dyn Folder>) -> Arc<dyn Folder> {
        Arc::new(Lent { lease: self.clone(), inner: folder })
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
    lease: Lease,
    inner: T,
}

impl Folder for Lent<Arc<dyn Folder>> {
    fn open(&self, path: &str) -> Result<UploadSource> {
        self.lease.during(|| self.inner.open(path))
    }

    fn create(&self, path: &str) -> Result<Box<dyn Sink>> {
        let inner = self.lease.during(|| self.inner.create(path))?;
        Ok(Box::new(Lent { lease: self.lease.clone(), inner }))
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>> {
        self.lease.during(|| self.inner.list(path))
    }

    fn remove(&self, path: &str) -> Result<()> {
        self.lease.during(|| self.inner.remove(path))
    }

    fn subfolder(&self, path: &str) -> Result<Arc<dyn Folder>> {
        Ok(self.lease.lend(self.inner.subfolder(path)?))
    }
}

impl Sink for Lent<Box<dyn Sink>> {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.lease.during(|| self.inner.write(bytes))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let Self { lease, inner } = *self;
        lease.during(|| inner.finish())
    }
}
