use super::{Imports, lower};
use crate::wit::satchel::files::blob_store as wit;
use satchel_host::{BlobStore, Owner, Part};
use satchel_io::{Result, Sink, Source, TRANSFER_BYTES};

impl BlobStore for Imports {
    fn new_ref(&self, owner: &Owner) -> Result<String> {
        Ok(wit::new_ref(&lower(owner))?)
    }

    fn open(&self, owner: &Owner, blob_ref: &str) -> Result<Box<dyn Source>> {
        Ok(Box::new(wit::open(&lower(owner), blob_ref)?))
    }

    fn create(&self, owner: &Owner, blob_ref: &str, length: Option<u64>) -> Result<Box<dyn Sink>> {
        Ok(Box::new(wit::create(&lower(owner), blob_ref, length)?))
    }

    fn release(&self, owner: &Owner, blob_refs: &[String]) -> Result<()> {
        Ok(wit::release(&lower(owner), blob_refs)?)
    }

    fn begin_parts(&self, owner: &Owner, blob_ref: &str) -> Result<String> {
        Ok(wit::begin_parts(&lower(owner), blob_ref)?)
    }

    fn create_part(
        &self,
        owner: &Owner,
        blob_ref: &str,
        token: &str,
        number: u32,
        length: u64,
    ) -> Result<Box<dyn Part>> {
        Ok(Box::new(wit::create_part(&lower(owner), blob_ref, token, number, length)?))
    }

    fn complete_parts(
        &self,
        owner: &Owner,
        blob_ref: &str,
        token: &str,
        receipts: &[String],
    ) -> Result<()> {
        Ok(wit::complete_parts(&lower(owner), blob_ref, token, receipts)?)
    }

    fn abort_parts(&self, owner: &Owner, blob_ref: &str, token: &str) -> Result<()> {
        Ok(wit::abort_parts(&lower(owner), blob_ref, token)?)
    }
}

impl Part for wit::Part {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(bytes.chunks(TRANSFER_BYTES).try_for_each(|chunk| Self::write(self, chunk))?)
    }

    fn finish(self: Box<Self>) -> Result<String> {
        Ok(Self::finish(&self)?)
    }
}
