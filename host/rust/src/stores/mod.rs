//! Where Satchel keeps things: a trait for each store, and the stores that come with it.
//!
//! | Trait | Holds | Comes as |
//! |---|---|---|
//! | [`Workspace`], [`Folder`] | Files that the agent reads | [`DiskFolder`], [`MemoryFolder`], `S3Folder` |
//! | [`Journal`] | What happened to each upload | [`SqliteJournal`], `PostgresJournal` |
//! | [`BlobStore`] | Large files, out of the agent's reach | [`FolderBlobStore`], `S3Blobs` |
//!
//! The last of each row can be shared by processes, and comes with the feature `s3` or `postgres`.

mod blobs;
mod data_folder;
mod disk;
mod memory;
#[cfg(any(feature = "postgres", feature = "s3"))]
mod network;
mod paths;
#[cfg(feature = "postgres")]
mod postgres;
#[cfg(feature = "s3")]
mod s3;
mod scratch;
mod session_folders;
mod sqlite;

pub use crate::runtime::wit::journal::{Change, DueLog, Log, LogId};
pub use crate::runtime::wit::{types::Owner, workspace::Entry};
pub use blobs::FolderBlobStore;
pub use disk::DiskFolder;
pub use memory::MemoryFolder;
#[cfg(feature = "postgres")]
pub use postgres::PostgresJournal;
#[cfg(feature = "s3")]
pub use s3::{S3Blobs, S3Folder, S3Store};
pub use sqlite::SqliteJournal;
pub(crate) use {data_folder::DataFolder, paths::random_name};

use crate::{Result, UploadSource};
use std::sync::Arc;

/// A file being written. Dropped before `finish`, it must leave nothing behind.
pub trait Sink: Send {
    /// Appends to the file.
    fn write(&mut self, bytes: &[u8]) -> Result<()>;

    /// Makes the whole file appear at once, durably.
    fn finish(self: Box<Self>) -> Result<()>;
}

/// A tree of files. Paths are relative and use `/`. The folder must refuse, as
/// [`Code::Forbidden`](crate::Code), one that leaves it, by `..` or by a symbolic link.
pub trait Folder: Send + Sync {
    /// Fails as [`Code::NotFound`](crate::Code) unless the path names a regular file.
    fn open(&self, path: &str) -> Result<UploadSource>;

    /// Makes missing parents. An existing file stays readable until `finish` replaces it.
    fn create(&self, path: &str) -> Result<Box<dyn Sink>>;

    /// The direct children, sorted by name; none if the folder is missing. `""` is this folder.
    fn list(&self, path: &str) -> Result<Vec<Entry>>;

    /// Removes a file or a whole tree; `""`, all that this folder holds. A missing path is no
    /// error.
    fn remove(&self, path: &str) -> Result<()>;

    /// A handle on a subfolder, which need not exist yet.
    fn subfolder(&self, path: &str) -> Result<Arc<dyn Folder>>;

    /// Writes a whole file.
    fn write(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let mut sink = self.create(path)?;
        sink.write(bytes)?;
        sink.finish()
    }

    /// How many small files are worth reading or writing at once, each on a thread.
    fn parallel_calls(&self) -> usize {
        8
    }
}

/// The sessions' files. The agent may write here too: Satchel trusts nothing that it reads back.
pub trait Workspace: Send + Sync {
    /// The session's root, which need not exist yet. Ids match `[A-Za-z0-9_-]{1,64}`.
    fn session_folder(&self, session_id: &str) -> Result<Arc<dyn Folder>>;

    /// The path under which the agent sees that root; empty if its paths are relative to it.
    fn session_path(&self, session_id: &str) -> String;
}

/// Event logs that the agent cannot write. The store never looks inside an event.
pub trait Journal: Send + Sync {
    /// A log that does not exist has version 0 and no events.
    fn read(&self, id: &LogId) -> Result<Log>;

    /// Compare-and-swap: applies the change atomically and durably if the log is at `version`,
    /// and answers false otherwise.
    fn append(&self, id: &LogId, version: u64, change: &Change) -> Result<bool>;

    /// Names of a session's logs that sort after `after`, in byte order; with a tag, only those
    /// that carry it. The cost must not grow with the logs that are not returned.
    fn names(
        &self,
        session_id: &str,
        tag: Option<&str>,
        after: &str,
        limit: u32,
    ) -> Result<Vec<String>>;

    /// Logs of all sessions that have a due time, earliest first, those in the future included.
    fn due(&self, limit: u32) -> Result<Vec<DueLog>>;

    /// Whether other processes may use the journal at the same time, and the other two stores with
    /// it. Runs are then leased in the journal.
    fn is_shared(&self) -> bool {
        false
    }
}

/// One part of a blob, being written. Dropped before `finish`, it must leave nothing behind.
pub trait Part: Send {
    /// Appends to the part.
    fn write(&mut self, bytes: &[u8]) -> Result<()>;

    /// Returns the receipt that [`BlobStore::complete_parts`] needs.
    fn finish(self: Box<Self>) -> Result<String>;
}

/// A blob that is coming in parts.
#[derive(Clone, Copy, Debug)]
pub struct PartedBlob<'a> {
    /// Whose it is.
    pub owner: &'a Owner,
    /// Where it will appear.
    pub blob_ref: &'a str,
    /// What [`BlobStore::begin_parts`] returned.
    pub token: &'a str,
}

/// Bytes kept outside the workspace. A ref may come from a client, so the store must refuse, as
/// [`Code::Forbidden`](crate::Code), one that the owner's session does not own.
pub trait BlobStore: Send + Sync {
    /// A ref that names nothing yet. It must store nothing, so that it can be journaled first.
    fn new_ref(&self, owner: &Owner) -> Result<String>;

    /// Fails as [`Code::NotFound`](crate::Code) if there is no such blob.
    fn open(&self, owner: &Owner, blob_ref: &str) -> Result<UploadSource>;

    /// Starts to write a blob, whose length may be unknown.
    fn create(&self, owner: &Owner, blob_ref: &str, length: Option<u64>) -> Result<Box<dyn Sink>>;

    /// Removes blobs. A ref that names nothing is no error.
    fn release(&self, owner: &Owner, blob_refs: &[String]) -> Result<()>;

    /// Starts a blob that comes in parts, and returns a token that outlasts a restart.
    fn begin_parts(&self, owner: &Owner, blob_ref: &str) -> Result<String>;

    /// Parts count from 1 and have one length, but for the last. A repeated number replaces.
    fn create_part(&self, blob: PartedBlob, number: u32, length: u64) -> Result<Box<dyn Part>>;

    /// Makes the blob appear. `receipts` are those of all parts, in order. It may be repeated.
    fn complete_parts(&self, blob: PartedBlob, receipts: &[String]) -> Result<()>;

    /// Removes the parts. An unknown token is no error.
    fn abort_parts(&self, blob: PartedBlob) -> Result<()>;
}
