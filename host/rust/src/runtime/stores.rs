//! The imports `journal`, `blob-store` and `body`.

use super::call::State;
use super::wit::{blob_store, body, journal};
use super::workspace::{SinkHandle, finished};
use crate::stores::{Change, DueLog, Log, LogId, Owner, Part, PartedBlob};
use crate::{Result, UploadSource};
use std::io::{ErrorKind, Read};
use wasmtime::component::Resource;

/// Each read zeroes a buffer of this size, and a socket seldom has more at once.
const BODY_READ_BYTES: usize = 256 << 10;

pub type BodyHandle = Box<dyn Read + Send>;
/// Empty once it is finished.
pub type PartHandle = Option<Box<dyn Part>>;

impl journal::Host for State {
    fn read(&mut self, id: LogId) -> Result<Log> {
        self.services.journal.read(&id)
    }

    fn append(&mut self, id: LogId, version: u64, change: Change) -> Result<bool> {
        self.services.journal.append(&id, version, &change)
    }

    fn names(
        &mut self,
        session_id: String,
        tag: Option<String>,
        after: String,
        limit: u32,
    ) -> Result<Vec<String>> {
        self.services.journal.names(&session_id, tag.as_deref(), &after, limit)
    }

    fn due(&mut self, limit: u32) -> Result<Vec<DueLog>> {
        self.services.journal.due(limit)
    }
}

impl blob_store::Host for State {
    fn new_ref(&mut self, owner: Owner) -> Result<String> {
        self.services.blobs.new_ref(&owner)
    }

    fn open(&mut self, owner: Owner, blob_ref: String) -> Result<Resource<UploadSource>> {
        Ok(self.sandbox.table.push(self.services.blobs.open(&owner, &blob_ref)?)?)
    }

    fn create(
        &mut self,
        owner: Owner,
        blob_ref: String,
        length: Option<u64>,
    ) -> Result<Resource<SinkHandle>> {
        let sink = self.services.blobs.create(&owner, &blob_ref, length)?;
        Ok(self.sandbox.table.push(SinkHandle::new(sink))?)
    }

    fn release(&mut self, owner: Owner, blob_refs: Vec<String>) -> Result<()> {
        self.services.blobs.release(&owner, &blob_refs)
    }

    fn begin_parts(&mut self, owner: Owner, blob_ref: String) -> Result<String> {
        self.services.blobs.begin_parts(&owner, &blob_ref)
    }

    fn create_part(
        &mut self,
        owner: Owner,
        blob_ref: String,
        token: String,
        number: u32,
        length: u64,
    ) -> Result<Resource<PartHandle>> {
        let blob = PartedBlob { owner: &owner, blob_ref: &blob_ref, token: &token };
        Ok(self.sandbox.table.push(Some(self.services.blobs.create_part(blob, number, length)?))?)
    }

    fn complete_parts(
        &mut self,
        owner: Owner,
        blob_ref: String,
        token: String,
        receipts: Vec<String>,
    ) -> Result<()> {
        let blob = PartedBlob { owner: &owner, blob_ref: &blob_ref, token: &token };
        self.services.blobs.complete_parts(blob, &receipts)
    }

    fn abort_parts(&mut self, owner: Owner, blob_ref: String, token: String) -> Result<()> {
        let blob = PartedBlob { owner: &owner, blob_ref: &blob_ref, token: &token };
        self.services.blobs.abort_parts(blob)
    }
}

impl blob_store::HostPart for State {
    fn write(&mut self, part: Resource<PartHandle>, bytes: Vec<u8>) -> Result<()> {
        self.sandbox.table.get_mut(&part)?.as_mut().ok_or_else(finished)?.write(&bytes)
    }

    fn finish(&mut self, part: Resource<PartHandle>) -> Result<String> {
        self.sandbox.table.get_mut(&part)?.take().ok_or_else(finished)?.finish()
    }

    fn drop(&mut self, part: Resource<PartHandle>) -> wasmtime::Result<()> {
        Ok(self.sandbox.table.delete(part).map(drop)?)
    }
}

impl body::Host for State {}

impl body::HostReader for State {
    fn next(&mut self, body: Resource<BodyHandle>, max: u32) -> Result<Vec<u8>> {
        let body = self.sandbox.table.get_mut(&body)?;
        let mut bytes = vec![0; (max as usize).min(BODY_READ_BYTES)];
        loop {
            match body.read(&mut bytes) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                count => {
                    bytes.truncate(count?);
                    return Ok(bytes);
                }
            }
        }
    }

    fn drop(&mut self, body: Resource<BodyHandle>) -> wasmtime::Result<()> {
        Ok(self.sandbox.table.delete(body).map(drop)?)
    }
}
