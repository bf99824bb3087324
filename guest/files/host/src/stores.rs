//! The three stores: the workspace for files, the journal for logs, and the blob store.

use satchel_io::{Folder, Result, Sink, Source};

/// Whose bytes or run something is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    pub session_id: String,
    pub upload_id: String,
}

/// `wit/workspace.wit`: a folder for each session, which the agent can write too.
pub trait Workspace {
    fn session_folder(&self, session_id: &str) -> Result<Box<dyn Folder>>;
    fn session_path(&self, session_id: &str) -> String;
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LogId {
    pub session_id: String,
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Log {
    pub version: u64,
    pub events: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change {
    pub events: Vec<String>,
    pub replace: bool,
    pub tag: String,
    pub due_at: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DueLog {
    pub id: LogId,
    pub due_at: u64,
}

/// `wit/journal.wit`: logs of events, which the agent cannot reach.
pub trait Journal {
    fn read(&self, id: &LogId) -> Result<Log>;
    /// Answers false, and writes nothing, if the log is not at `version`.
    fn append(&self, id: &LogId, version: u64, change: &Change) -> Result<bool>;
    fn names(
        &self,
        session_id: &str,
        tag: Option<&str>,
        after: &str,
        limit: u32,
    ) -> Result<Vec<String>>;
    fn due(&self, limit: u32) -> Result<Vec<DueLog>>;
}

/// One part of a blob, being written.
pub trait Part {
    fn write(&mut self, bytes: &[u8]) -> Result<()>;

    /// Returns the receipt.
    fn finish(self: Box<Self>) -> Result<String>;
}

/// `wit/blob-store.wit`: large files outside the workspace. A host need not have one.
pub trait BlobStore {
    fn new_ref(&self, owner: &Owner) -> Result<String>;
    fn open(&self, owner: &Owner, blob_ref: &str) -> Result<Box<dyn Source>>;
    fn create(&self, owner: &Owner, blob_ref: &str, length: Option<u64>) -> Result<Box<dyn Sink>>;
    fn release(&self, owner: &Owner, blob_refs: &[String]) -> Result<()>;
    fn begin_parts(&self, owner: &Owner, blob_ref: &str) -> Result<String>;
    fn create_part(
        &self,
        owner: &Owner,
        blob_ref: &str,
        token: &str,
        number: u32,
        length: u64,
    ) -> Result<Box<dyn Part>>;
    fn complete_parts(
        &self,
        owner: &Owner,
        blob_ref: &str,
        token: &str,
        receipts: &[String],
    ) -> Result<()>;
    fn abort_parts(&self, owner: &Owner, blob_ref: &str, token: &str) -> Result<()>;
}
