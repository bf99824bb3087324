//! The lifecycle of a session's uploads. `wit/uploads.wit` lists the options of each call.

use crate::runtime::{Call, exports::uploads::Guest, wit::types};
use crate::{FileInfo, Options, Parts, Result, Session, Upload, UploadPage, UploadSource};
use std::io::Read;

/// A session's uploads.
#[derive(Clone)]
pub struct Uploads(pub(crate) Session);

impl Uploads {
    /// Streams a file into the session and queues it. Once this returns, the upload is durable.
    pub fn add(
        &self,
        file: FileInfo,
        body: impl Read + Send + 'static,
        options: &Options,
    ) -> Result<Upload> {
        self.call(|uploads, call, session| {
            let body = call.lend_body(body)?;
            uploads.call_add(&mut *call.store, session, &file.0, body, &options.properties)
        })
    }

    /// Queues a file that the blob store holds. From now on the upload owns the blob.
    pub fn register_stored(
        &self,
        file: FileInfo,
        blob_ref: &str,
        options: &Options,
    ) -> Result<Upload> {
        self.call(|uploads, call, session| {
            let options = &options.properties;
            uploads.call_register_stored(&mut *call.store, session, &file.0, blob_ref, options)
        })
    }

    /// Runs a queued upload now, or waits for the call that does, and returns it once it is
    /// ready or failed. A file that fails is no error.
    pub fn process(&self, id: &str) -> Result<Upload> {
        self.call(|uploads, call, session| uploads.call_process(&mut *call.store, session, id))
    }

    /// Queues a ready or failed upload anew, with other options such as a password.
    pub fn reprocess(&self, id: &str, options: &Options) -> Result<Upload> {
        self.call(|uploads, call, session| {
            uploads.call_reprocess(&mut *call.store, session, id, &options.properties)
        })
    }

    /// The upload as it stands, with its progress.
    pub fn get(&self, id: &str) -> Result<Upload> {
        self.call(|uploads, call, session| uploads.call_get(&mut *call.store, session, id))
    }

    /// Uploads that are not deleted. The options `after` and `limit` choose a page.
    pub fn list(&self, options: &Options) -> Result<UploadPage> {
        self.call(|uploads, call, session| {
            uploads.call_list_uploads(&mut *call.store, session, &options.properties)
        })
    }

    /// As [`list`](Self::list), but only those that no message has used.
    pub fn list_pending(&self, options: &Options) -> Result<UploadPage> {
        self.list(&options.clone().set("pending", true))
    }

    /// Changes nothing unless every upload exists. An upload keeps its first message.
    pub fn mark_used(&self, ids: &[&str], message_id: &str) -> Result<()> {
        self.call(|uploads, call, session| {
            uploads.call_mark_used(&mut *call.store, session, &owned(ids), message_id)
        })
    }

    /// Removes the files and blobs, and leaves a record. A used upload is a conflict.
    pub fn remove(&self, id: &str) -> Result<()> {
        self.call(|uploads, call, session| uploads.call_delete(&mut *call.store, session, id))
    }

    /// Erases an upload, used or not, with all that was made from it, and its record.
    pub fn purge(&self, id: &str) -> Result<()> {
        self.call(|uploads, call, session| uploads.call_purge(&mut *call.store, session, id))
    }

    /// The text that tells a model of these uploads, one block each.
    pub fn attachment_block(&self, ids: &[&str]) -> Result<String> {
        self.call(|uploads, call, session| {
            uploads.call_attachment_block(&mut *call.store, session, &owned(ids))
        })
    }

    /// Opens the artifact at `path`, or with none the original.
    pub fn open(&self, id: &str, path: Option<&str>) -> Result<UploadSource> {
        self.call(|uploads, call, session| {
            match uploads.call_open(&mut *call.store, session, id, path)? {
                Ok(source) => call.take(source).map(Ok),
                Err(error) => Ok(Err(error)),
            }
        })
    }

    /// Starts an upload in parts. The option `partSize` may be changed: use the size in the answer.
    pub fn begin_parts(&self, file: FileInfo, options: &Options) -> Result<Parts> {
        self.call(|uploads, call, session| {
            uploads.call_begin_parts(&mut *call.store, session, &file.0, &options.properties)
        })
    }

    /// Which parts are safely stored.
    pub fn get_parts(&self, id: &str) -> Result<Parts> {
        self.call(|uploads, call, session| uploads.call_get_parts(&mut *call.store, session, id))
    }

    /// Parts count from 1, and may come in any order, at once, and again.
    pub fn put_part(&self, id: &str, number: u32, body: impl Read + Send + 'static) -> Result<()> {
        self.call(|uploads, call, session| {
            let body = call.lend_body(body)?;
            uploads.call_put_part(&mut *call.store, session, id, number, body)
        })
    }

    /// Queues the file as a stored upload. It is safe to repeat.
    pub fn complete_parts(&self, id: &str) -> Result<Upload> {
        self.call(|uploads, call, session| {
            uploads.call_complete_parts(&mut *call.store, session, id)
        })
    }

    /// Drops the parts.
    pub fn abort_parts(&self, id: &str) -> Result<()> {
        self.call(|uploads, call, session| uploads.call_abort_parts(&mut *call.store, session, id))
    }

    fn call<T: Into<U>, U>(
        &self,
        work: impl FnOnce(Guest, &mut Call, &str) -> wasmtime::Result<Result<T, types::Error>>,
    ) -> Result<U> {
        let Session { satchel, id } = &self.0;
        Ok(satchel.call(&Options::new(), |call| work(call.uploads()?, call, id))??.into())
    }
}

fn owned(ids: &[&str]) -> Vec<String> {
    ids.iter().map(ToString::to_string).collect()
}
