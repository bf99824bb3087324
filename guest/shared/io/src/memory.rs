//! Storage in memory, for tests, fuzzing and bytes that are already at hand.

use crate::{Entry, Error, Folder, Result, Sink, Source, names::check_path};
use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

#[derive(Clone)]
pub struct MemorySource(Rc<Vec<u8>>);

impl MemorySource {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self(Rc::new(bytes.into()))
    }
}

impl Source for MemorySource {
    fn size(&self) -> u64 {
        self.0.len() as u64
    }

    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        let rest = &self.0[offset.min(self.size()) as usize..];
        Ok(rest[..length.min(rest.len())].to_vec())
    }
}

/// Clones and subfolders share their files.
#[derive(Clone, Default)]
pub struct MemoryFolder {
    files: Rc<RefCell<BTreeMap<String, MemorySource>>>,
    prefix: String,
}

impl MemoryFolder {
    pub fn bytes(&self, path: &str) -> Option<Vec<u8>> {
        self.files.borrow().get(&self.locate(path).ok()?).map(|file| file.0.to_vec())
    }

    pub fn text(&self, path: &str) -> Option<String> {
        String::from_utf8(self.bytes(path)?).ok()
    }

    /// Every file below this folder.
    pub fn paths(&self) -> Vec<String> {
        let files = self.files.borrow();
        files.keys().filter_map(|path| Some(path.strip_prefix(&self.prefix)?.to_owned())).collect()
    }

    pub fn subfolder(&self, path: &str) -> Result<Self> {
        let prefix = if path.is_empty() { self.prefix.clone() } else { self.locate(path)? + "/" };
        Ok(Self { files: Rc::clone(&self.files), prefix })
    }

    fn locate(&self, path: &str) -> Result<String> {
        check_path(path)?;
        Ok(format!("{}{path}", self.prefix))
    }
}

impl Folder for MemoryFolder {
    fn open(&self, path: &str) -> Result<Box<dyn Source>> {
        match self.files.borrow().get(&self.locate(path)?) {
            Some(file) => Ok(Box::new(file.clone())),
            None => Err(Error::not_found(format!("There is no file {path}."))),
        }
    }

    fn create(&self, path: &str) -> Result<Box<dyn Sink>> {
        Ok(Box::new(MemorySink { folder: self.clone(), path: self.locate(path)?, bytes: vec![] }))
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>> {
        let prefix = self.subfolder(path)?.prefix;
        let mut entries = BTreeMap::new();
        for (path, file) in self.files.borrow().iter() {
            let Some(rest) = path.strip_prefix(&prefix) else { continue };
            let (name, is_folder, size) = match rest.split_once('/') {
                Some((name, _)) => (name, true, 0),
                None => (rest, false, file.size()),
            };
            entries.insert(name.to_owned(), Entry { name: name.into(), is_folder, size });
        }
        Ok(entries.into_values().collect())
    }

    fn remove(&self, path: &str) -> Result<()> {
        let tree = self.subfolder(path)?.prefix;
        self.files.borrow_mut().retain(|path, _| !format!("{path}/").starts_with(&tree));
        Ok(())
    }

    fn folder(&self, path: &str) -> Result<Box<dyn Folder>> {
        Ok(Box::new(self.subfolder(path)?))
    }
}

struct MemorySink {
    folder: MemoryFolder,
    path: String,
    bytes: Vec<u8>,
}

impl Sink for MemorySink {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.folder.files.borrow_mut().insert(self.path, MemorySource::new(self.bytes));
        Ok(())
    }
}
