//! The workspace, in memory.

use super::Faults;
use satchel_host::Workspace;
use satchel_io::memory::MemoryFolder;
use satchel_io::{Entry, Error, Folder, Result, Sink, Source};

pub struct MemoryWorkspace {
    faults: Faults,
    /// Holds a folder for each session. Calls on it never fail by plan.
    pub root: MemoryFolder,
}

impl MemoryWorkspace {
    pub(super) fn new(faults: &Faults) -> Self {
        Self { faults: faults.clone(), root: MemoryFolder::default() }
    }
}

impl Workspace for MemoryWorkspace {
    fn session_folder(&self, session_id: &str) -> Result<Box<dyn Folder>> {
        Fallible(self.faults.clone(), Box::new(self.root.clone()) as Box<dyn Folder>)
            .folder(session_id)
    }

    fn session_path(&self, _session_id: &str) -> String {
        "/session".into()
    }
}

/// A file that cannot be read once it is removed, as in most real stores.
pub(super) struct Vanishing {
    folder: Box<dyn Folder>,
    path: String,
    source: Box<dyn Source>,
}

impl Vanishing {
    pub fn open(folder: &dyn Folder, path: &str) -> Result<Box<dyn Source>> {
        let (source, folder) = (folder.open(path)?, folder.folder("")?);
        Ok(Box::new(Self { folder, path: path.into(), source }))
    }
}

impl Source for Vanishing {
    fn size(&self) -> u64 {
        self.source.size()
    }

    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        self.folder.open(&self.path).map_err(|_| Error::storage("The file was removed."))?;
        self.source.read(offset, length)
    }
}

/// A folder, sink or source whose calls go through the plan.
pub(super) struct Fallible<T: ?Sized>(pub Faults, pub Box<T>);

impl<T: ?Sized> Fallible<T> {
    fn wrap<U: ?Sized>(&self, make: impl FnOnce() -> Result<Box<U>>) -> Result<Box<Fallible<U>>> {
        Ok(Box::new(Fallible(self.0.clone(), self.0.call(make)?)))
    }
}

impl Folder for Fallible<dyn Folder> {
    fn open(&self, path: &str) -> Result<Box<dyn Source>> {
        Ok(self.wrap(|| Vanishing::open(&*self.1, path))?)
    }

    fn create(&self, path: &str) -> Result<Box<dyn Sink>> {
        Ok(self.wrap(|| self.1.create(path))?)
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>> {
        self.0.call(|| self.1.list(path))
    }

    fn remove(&self, path: &str) -> Result<()> {
        self.0.call(|| self.1.remove(path))
    }

    fn folder(&self, path: &str) -> Result<Box<dyn Folder>> {
        Ok(self.wrap(|| self.1.folder(path))?)
    }
}

impl Sink for Fallible<dyn Sink> {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.call(|| self.1.write(bytes))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let Self(faults, sink) = *self;
        faults.call(|| sink.finish())
    }
}

impl Source for Fallible<dyn Source> {
    fn size(&self) -> u64 {
        self.1.size()
    }

    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        self.0.call(|| self.1.read(offset, length))
    }
}
