//! The blob store, in memory. A ref starts with its session's id.

use super::Faults;
use super::workspace::{Fallible, Vanishing};
use satchel_host::{BlobStore, Owner, Part};
use satchel_io::memory::MemoryFolder;
use satchel_io::{Error, Folder, Result, Sink, Source};
use std::cell::{Cell, RefCell};

pub struct MemoryBlobs {
    faults: Faults,
    /// The blobs, by ref. Calls on it never fail by plan.
    pub stored: MemoryFolder,
    /// The parts of blobs that are not yet whole.
    pub parts: MemoryFolder,
    /// Every ref that was released, in order.
    pub released: RefCell<Vec<String>>,
    /// The refs that were released again, with no new blob under them in between.
    pub released_twice: RefCell<Vec<String>>,
    /// Whether the host acts as one without a blob store.
    pub is_missing: Cell<bool>,
    pub(super) refs_made: Cell<u64>,
}

impl MemoryBlobs {
    pub(super) fn new(faults: &Faults) -> Self {
        Self {
            faults: faults.clone(),
            stored: MemoryFolder::default(),
            parts: MemoryFolder::default(),
            released: RefCell::default(),
            released_twice: RefCell::default(),
            is_missing: Cell::new(false),
            refs_made: Cell::new(0),
        }
    }

    fn call<T>(&self, owner: &Owner, name: &str, effect: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.is_missing.get() {
            return Err(Error::unsupported("There is no blob store."));
        }
        if !name.starts_with(&format!("{}/", owner.session_id)) {
            return Err(Error::forbidden("The blob belongs to another session."));
        }
        self.faults.call(effect)
    }
}

impl BlobStore for MemoryBlobs {
    fn new_ref(&self, owner: &Owner) -> Result<String> {
        self.refs_made.set(self.refs_made.get() + 1);
        let blob_ref = format!("{}/blob-{}", owner.session_id, self.refs_made.get());
        self.call(owner, &blob_ref, || Ok(blob_ref.clone()))
    }

    fn open(&self, owner: &Owner, blob_ref: &str) -> Result<Box<dyn Source>> {
        let source = self.call(owner, blob_ref, || Vanishing::open(&self.stored, blob_ref))?;
        Ok(Box::new(Fallible(self.faults.clone(), source)))
    }

    fn create(&self, owner: &Owner, blob_ref: &str, _: Option<u64>) -> Result<Box<dyn Sink>> {
        let sink = self.call(owner, blob_ref, || self.stored.create(blob_ref))?;
        Ok(Box::new(Fallible(self.faults.clone(), sink)))
    }

    fn release(&self, owner: &Owner, blob_refs: &[String]) -> Result<()> {
        blob_refs.iter().try_for_each(|blob_ref| {
            self.call(owner, blob_ref, || {
                if self.released.borrow().contains(blob_ref) && self.stored.open(blob_ref).is_err()
                {
                    self.released_twice.borrow_mut().push(blob_ref.clone());
                }
                self.released.borrow_mut().push(blob_ref.clone());
                self.stored.remove(blob_ref)
            })
        })
    }

    fn begin_parts(&self, owner: &Owner, blob_ref: &str) -> Result<String> {
        self.call(owner, blob_ref, || Ok(blob_ref.into()))
    }

    fn create_part(
        &self,
        owner: &Owner,
        blob_ref: &str,
        token: &str,
        number: u32,
        _length: u64,
    ) -> Result<Box<dyn Part>> {
        let receipt = format!("{token}/{number}");
        let sink = self.call(owner, blob_ref, || self.parts.create(&receipt))?;
        Ok(Box::new(MemoryPart { sink: Box::new(Fallible(self.faults.clone(), sink)), receipt }))
    }

    fn complete_parts(
        &self,
        owner: &Owner,
        blob_ref: &str,
        token: &str,
        receipts: &[String],
    ) -> Result<()> {
        self.call(owner, blob_ref, || {
            let parts: Option<Vec<_>> = receipts.iter().map(|one| self.parts.bytes(one)).collect();
            let parts = parts.ok_or_else(|| Error::not_found("A part is missing."))?;
            self.stored.write_file(blob_ref, &parts.concat())?;
            self.parts.remove(token)
        })
    }

    fn abort_parts(&self, owner: &Owner, blob_ref: &str, token: &str) -> Result<()> {
        self.call(owner, blob_ref, || self.parts.remove(token))
    }
}

struct MemoryPart {
    sink: Box<dyn Sink>,
    receipt: String,
}

impl Part for MemoryPart {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.sink.write(bytes)
    }

    fn finish(self: Box<Self>) -> Result<String> {
        self.sink.finish()?;
        Ok(self.receipt)
    }
}
