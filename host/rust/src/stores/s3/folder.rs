//! Keys as a tree of files.

use super::{S3Store, failed};
use crate::stores::paths::{join, join_file, no_such_file};
use crate::stores::{Entry, Folder, Sink, Workspace};
use crate::{Result, UploadSource};
use futures_util::TryStreamExt;
use object_store::{ObjectStore, path::Path};
use std::sync::Arc;

/// A folder in a bucket. As a [`Workspace`], it holds one subfolder for each session.
#[derive(Clone)]
pub struct S3Folder {
    pub(super) store: S3Store,
    pub(super) path: String,
}

impl Folder for S3Folder {
    fn open(&self, path: &str) -> Result<UploadSource> {
        let key = self.store.key(&join_file(&self.path, path)?)?;
        self.store.open(&key)?.ok_or_else(|| no_such_file(path))
    }

    fn create(&self, path: &str) -> Result<Box<dyn Sink>> {
        Ok(self.store.create(self.store.key(&join_file(&self.path, path)?)?))
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>> {
        let (S3Store { client, network, .. }, key) =
            (&self.store, self.store.key(&join(&self.path, path)?)?);
        let found = network.request(client.list_with_delimiter(Some(&key))).map_err(failed)?;
        let entry = |child: &Path, is_folder, size| {
            // Some tools mark a folder with an object of its own name.
            Some(Entry {
                name: child.filename().filter(|_| *child != key)?.into(),
                is_folder,
                size,
            })
        };
        let folders = found.common_prefixes.iter().filter_map(|child| entry(child, true, 0));
        let files = found.objects.iter().filter_map(|file| entry(&file.location, false, file.size));
        let mut entries: Vec<_> = folders.chain(files).collect();
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    fn remove(&self, path: &str) -> Result<()> {
        let key = self.store.key(&join(&self.path, path)?)?;
        let inside = self.store.client.list(Some(&key)).map_ok(|file| file.location).try_collect();
        let mut keys: Vec<_> = self.store.network.request(inside).map_err(failed)?;
        keys.push(key);
        self.store.delete(&keys)
    }

    fn subfolder(&self, path: &str) -> Result<Arc<dyn Folder>> {
        Ok(Arc::new(Self { store: self.store.clone(), path: join(&self.path, path)? }))
    }

    fn parallel_calls(&self) -> usize {
        32
    }
}

impl Workspace for S3Folder {
    fn session_folder(&self, session_id: &str) -> Result<Arc<dyn Folder>> {
        self.subfolder(session_id)
    }

    fn session_path(&self, _session_id: &str) -> String {
        String::new()
    }
}
