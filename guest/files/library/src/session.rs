//! One call's view of a session.

use crate::Settings;
use satchel_host::Host;
use satchel_io::memory::MemorySource;
use satchel_io::{Code, Error, Folder, Limits, Result, Source, read_all};
use satchel_uploads::{Status, Upload};
use std::cell::Cell;

/// A call holds files up to this size in memory, which saves a second request to the store.
const MAX_HELD_FILE_BYTES: u64 = 256 << 10;
/// Of all such files in a call, since a history may have thousands.
const MAX_HELD_BYTES: u64 = 2 << 20;
/// The pauses between looks at an upload in process grow from this, so a quick one is seen soon.
const FIRST_POLL_MS: u64 = 20;
const LONGEST_POLL_MS: u64 = 500;

/// A session, with the options of one call.
pub struct Session<'a> {
    pub host: Host<'a>,
    pub id: &'a str,
    pub uploads: satchel_uploads::Session<'a>,
    pub folder: Box<dyn Folder>,
    pub settings: Settings,
    /// All uploads of a call share one wait.
    waited_ms: Cell<u64>,
    held_bytes: Cell<u64>,
}

impl<'a> Session<'a> {
    /// Checks the id and the options, which apply over the host's settings.
    pub fn new(host: Host<'a>, id: &'a str, options: &[(String, String)]) -> Result<Self> {
        let settings = Settings::new(host.control.settings(), options)?;
        let uploads = satchel_uploads::Session::new(host, id)?;
        let folder = uploads.folder()?;
        Ok(Self {
            host,
            id,
            uploads,
            folder,
            settings,
            waited_ms: Cell::new(0),
            held_bytes: Cell::new(0),
        })
    }

    pub fn limits(&self) -> &Limits {
        self.settings.limits()
    }

    /// A file for a model is read twice, to be measured or checked and to be sent. A small one is
    /// fetched once for both. The converter cannot be handed what this returns.
    pub fn hold(&self, source: Box<dyn Source>) -> Result<Box<dyn Source>> {
        let held_bytes = self.held_bytes.get() + source.size();
        if source.size() > MAX_HELD_FILE_BYTES || held_bytes > MAX_HELD_BYTES {
            return Ok(source);
        }
        self.held_bytes.set(held_bytes);
        Ok(Box::new(MemorySource::new(read_all(&*source, MAX_HELD_FILE_BYTES, "file")?)))
    }

    /// Whether the call may know of an upload.
    pub fn may_see(&self, upload: &Upload) -> bool {
        !self.settings.is_used_only || upload.used_in_message_id.is_some()
    }

    /// An upload that is not deleted or hidden. Of many artifacts it has only the first of each role.
    pub fn upload(&self, id: &str) -> Result<Upload> {
        match self.uploads.get_brief(id) {
            Ok(upload) if upload.status != Status::Deleted && self.may_see(&upload) => Ok(upload),
            Err(error) if is_fault(&error) => Err(error),
            _ => Err(Error::not_found("There is no such upload, or it was deleted.")),
        }
    }

    /// Waits a bounded time for an upload in process. Fails as `conflict` if that is too short.
    pub fn ready_upload(&self, id: &str) -> Result<Upload> {
        loop {
            let upload = self.upload(id)?;
            match (&upload.status, &upload.error) {
                (Status::Processing, _) if self.wait_for(id)? => {}
                (Status::Processing, _) => {
                    return Err(Error::conflict("It is still being processed."));
                }
                (Status::Failed, error) => {
                    let cause = error.as_ref().map_or("", |error| &error.message);
                    return Err(Error::corrupt(format!("Processing it failed: {cause}")));
                }
                _ => return Ok(upload),
            }
        }
    }

    /// Sleeps a little, or converts the upload if nothing else will. Answers false once the call
    /// has waited as long as it may. It adds up its sleeps, since a Worker's clock cannot be relied
    /// on.
    fn wait_for(&self, id: &str) -> Result<bool> {
        let waited = self.waited_ms.get();
        let left = self.limits().messages.upload_wait_ms.saturating_sub(waited);
        let pause = (waited / 2).clamp(FIRST_POLL_MS, LONGEST_POLL_MS).min(left);
        if pause == 0 {
            return Ok(false);
        }
        let control = self.host.control;
        let spent = if self.uploads.converts_on_use() {
            let started = control.now();
            self.uploads.process(id)?;
            control.now().saturating_sub(started)
        } else {
            control.sleep(pause as u32);
            pause
        };
        self.waited_ms.set(waited + spent);
        Ok(true)
    }
}

/// Whether an error lies with the host, and so fails the call. Any other concerns one file.
pub fn is_fault(error: &Error) -> bool {
    matches!(error.code, Code::Storage | Code::Cancelled | Code::Unavailable)
}

/// Fails on a fault of the host, and keeps any other error for the caller to tell of.
pub fn unless_fault<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if is_fault(&error) => Err(error),
        result => Ok(result),
    }
}
