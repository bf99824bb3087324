//! A folder that is gone with the process.

use super::paths::{join, join_file, no_such_file};
use super::scratch::{Scratch, ScratchFile};
use super::{Entry, Folder, Sink, Workspace};
use crate::{Result, UploadSource};
use parking_lot::Mutex;
use std::{collections::BTreeMap, sync::Arc};

type Files = BTreeMap<String, UploadSource>;

/// A folder in memory. Clones and subfolders share their files. As a [`Workspace`], it holds one
/// subfolder for each session.
#[derive(Clone, Default)]
pub struct MemoryFolder {
    files: Arc<Mutex<Files>>,
    prefix: String,
    scratch: Option<Scratch>,
}

impl MemoryFolder {
    /// An empty folder.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty folder for output of any size: only names are in memory, and the bytes are in
    /// one nameless temporary file. Its space comes back when the last handle is dropped.
    pub fn scratch() -> Result<Self> {
        Ok(Self { scratch: Some(Scratch::new()?), ..Self::default() })
    }
}

/// The files below `folder`, by their paths from there.
fn below<'a>(files: &'a Files, folder: &str) -> impl Iterator<Item = (&'a str, &'a UploadSource)> {
    let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    files
        .range(start.clone()..)
        .map_while(move |(path, file)| Some((path.strip_prefix(&start)?, file)))
}

impl Folder for MemoryFolder {
    fn open(&self, path: &str) -> Result<UploadSource> {
        let file = self.files.lock().get(&join_file(&self.prefix, path)?).cloned();
        file.ok_or_else(|| no_such_file(path))
    }

    fn create(&self, path: &str) -> Result<Box<dyn Sink>> {
        let content = match &self.scratch {
            Some(scratch) => Content::Scratch(scratch.file()),
            None => Content::Bytes(Vec::new()),
        };
        let path = join_file(&self.prefix, path)?;
        Ok(Box::new(MemorySink { files: Arc::clone(&self.files), path, content }))
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>> {
        let mut entries = BTreeMap::new();
        let files = self.files.lock();
        for (path, file) in below(&files, &join(&self.prefix, path)?) {
            let (name, is_folder, size) = match path.split_once('/') {
                Some((name, _)) => (name, true, 0),
                None => (path, false, file.size()),
            };
            entries.insert(name, Entry { name: name.into(), is_folder, size });
        }
        Ok(entries.into_values().collect())
    }

    fn remove(&self, path: &str) -> Result<()> {
        let path = join(&self.prefix, path)?;
        let mut files = self.files.lock();
        let inside: Result<Vec<_>> = below(&files, &path).map(|(at, _)| join(&path, at)).collect();
        for doomed in inside?.iter().chain([&path]) {
            files.remove(doomed);
        }
        Ok(())
    }

    fn subfolder(&self, path: &str) -> Result<Arc<dyn Folder>> {
        Ok(Arc::new(Self { prefix: join(&self.prefix, path)?, ..self.clone() }))
    }

    fn parallel_calls(&self) -> usize {
        1
    }
}

impl Workspace for MemoryFolder {
    fn session_folder(&self, session_id: &str) -> Result<Arc<dyn Folder>> {
        self.subfolder(session_id)
    }

    fn session_path(&self, _session_id: &str) -> String {
        String::new()
    }
}

enum Content {
    Bytes(Vec<u8>),
    Scratch(ScratchFile),
}

struct MemorySink {
    files: Arc<Mutex<Files>>,
    path: String,
    content: Content,
}

impl Sink for MemorySink {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        match &mut self.content {
            Content::Bytes(all) => all.extend_from_slice(bytes),
            Content::Scratch(file) => file.append(bytes)?,
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let file = match self.content {
            Content::Bytes(bytes) => UploadSource::from_bytes(bytes),
            Content::Scratch(file) => UploadSource::new(file),
        };
        self.files.lock().insert(self.path, file);
        Ok(())
    }
}
