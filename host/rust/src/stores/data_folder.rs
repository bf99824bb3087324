//! The three stores in one folder, which one process owns.

use super::{DiskFolder, FolderBlobStore, SqliteJournal, paths::unusable_folder};
use crate::{Code, Error, Result};
use std::fs::{self, File, TryLockError};
use std::path::Path;

pub struct DataFolder {
    pub workspace: DiskFolder,
    pub journal: SqliteJournal,
    pub blobs: FolderBlobStore,
    /// The system lets go of it when the process ends, however it ends.
    pub lock: File,
}

impl DataFolder {
    pub fn open(path: &Path) -> Result<Self> {
        // First, since opening a store removes its unfinished files.
        let lock = lock(path)?;
        Ok(Self {
            workspace: DiskFolder::store(path.join("sessions"))?,
            journal: SqliteJournal::open(path.join("journal.sqlite"))?,
            blobs: FolderBlobStore::open(path.join("blobs"))?,
            lock,
        })
    }
}

fn lock(path: &Path) -> Result<File> {
    let unusable = |error| unusable_folder(path, error);
    fs::create_dir_all(path).map_err(unusable)?;
    let file = File::create(path.join("satchel.lock")).map_err(unusable)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(error)) => Err(unusable(error)),
        Err(TryLockError::WouldBlock) => {
            let message = format!("{} is in use by another Satchel process.", path.display());
            Err(Error::new(Code::Conflict, message))
        }
    }
}
