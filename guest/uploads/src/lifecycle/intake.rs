//! Takes a file in, up to the moment at which its upload is durable.

use super::file::{FileInfo, check_file_size, check_value, configure_new};
use crate::digest::{self, Fingerprint};
use crate::host::Body;
use crate::journal::{Event, Holders, Opened, Phase, Record, Report};
use crate::session::unless;
use crate::{Session, Upload};
use satchel_io::{Code, Error, Properties, Result, SinkWriter, TRANSFER_BYTES, property};
use sha2::{Digest, Sha256};

/// The code of the error for an upload that is recorded, but whose run the host did not promise.
pub const START_FAILED: &str = "start-failed";
/// The waits for a call with the same idempotency key, which has only a few writes left to do.
const RIVAL_PAUSES_MS: [u32; 7] = [10, 30, 100, 300, 1000, 2000, 4000];

impl Session<'_> {
    /// Streams a file into the session and queues it.
    pub fn add(
        &self,
        file: &FileInfo,
        body: &dyn Body,
        options: &[(String, String)],
    ) -> Result<Upload> {
        self.add_with_trailer(file, body, options, || Ok(Properties::new()))
    }

    /// As [`Self::add`]. `trailer` is called once the file has ended, as for the rest of a form.
    /// It gives further options, or refuses the upload.
    pub fn add_with_trailer(
        &self,
        file: &FileInfo,
        body: &dyn Body,
        options: &[(String, String)],
        trailer: impl FnOnce() -> Result<Properties>,
    ) -> Result<Upload> {
        self.take_in_stream(file, body, options, |_, _| trailer())
    }

    /// `received` hears the upload's id and its file before the upload is accepted.
    pub(super) fn take_in_stream(
        &self,
        file: &FileInfo,
        body: &dyn Body,
        options: &[(String, String)],
        received: impl FnOnce(&str, &Fingerprint) -> Result<Properties>,
    ) -> Result<Upload> {
        let mut opened = self.describe(file, options)?;
        configure_new(options)?;
        let id = self.open_upload(self.new_upload_id()?, vec![Event::Opened(opened.clone())])?;
        let accepted = self.or_discard(&id, || {
            let folder = self.upload_folder(&id)?;
            let file = SinkWriter::new(folder.create(&opened.original_name)?);
            let found = receive(body, file, &opened, self.max_file_bytes(options)?)?;
            let options = [options, &received(&id, &found)?].concat();
            (opened.size, opened.sha256) = (Some(found.size), Some(found.sha256));
            let mime_type = self.allowed_type(&*folder.open(&opened.original_name)?, &opened)?;
            let mut events = configure_new(&options)?;
            events.push(self.acceptance(&opened, mime_type));
            if property(&options, "convert")? == Some(false) {
                events.push(Event::Finished { at: self.now(), report: Report::asset_only() });
            }
            self.accept_once(&id, &opened, events)
        })?;
        self.acknowledge(&accepted)
    }

    /// Queues a file that the blob store holds. Its size and hash are checked in the run.
    pub fn register_stored(
        &self,
        file: &FileInfo,
        blob_ref: &str,
        options: &[(String, String)],
    ) -> Result<Upload> {
        file.required_size()?;
        check_value("blob ref", blob_ref)?;
        let opened = Opened { blob_ref: Some(blob_ref.into()), ..self.describe(file, options)? };
        let mut events = configure_new(options)?;
        let id = self.open_upload(self.new_upload_id()?, vec![Event::Opened(opened.clone())])?;
        let accepted = self.or_discard(&id, || {
            Holders::of_blob(self, blob_ref).join(&id)?;
            let mime_type = self.allowed_type(&*self.open_blob(&id, blob_ref)?, &opened)?;
            // Only now is the blob the upload's: a refused request leaves it to the caller.
            events.push(Event::Held { refs: vec![blob_ref.into()] });
            events.push(self.acceptance(&opened, mime_type));
            self.accept_once(&id, &opened, events)
        })?;
        self.acknowledge(&accepted)
    }

    /// Starts the log of a new upload, if the session and the queue can take one.
    pub(super) fn open_upload(&self, id: String, events: Vec<Event>) -> Result<String> {
        self.admit()?;
        self.check_queue()?;
        let created = self.or_discard(&id, || self.create(&id, events))?;
        created.map(|_| id).ok_or_else(|| Error::storage("A new upload's id is taken."))
    }

    /// Takes a step of an intake. If it fails, nothing of the upload stays.
    pub(super) fn or_discard<T>(&self, id: &str, step: impl FnOnce() -> Result<T>) -> Result<T> {
        // What cannot be discarded now expires, and the caller needs the first error.
        step().inspect_err(|_| drop(self.discard(id)))
    }

    pub(super) fn acceptance(&self, file: &Opened, mime_type: String) -> Event {
        let (size, sha256) = (file.size.unwrap_or_default(), file.sha256.clone());
        Event::Accepted { at: self.now(), size, sha256, mime_type }
    }

    pub(super) fn accept(&self, id: &str, events: Vec<Event>) -> Result<Record> {
        self.admit()?;
        let accepted = self.update(id, |record| match record.phase {
            Phase::Incoming => Ok(events.clone()),
            _ => Ok(Vec::new()),
        });
        let accepted = unless(&[Code::NotFound], accepted)?.filter(Record::is_live);
        accepted.ok_or_else(|| Error::conflict("The upload was erased while it came in."))
    }

    /// Makes sure that the upload will run, before the caller hears of it.
    pub(super) fn acknowledge(&self, record: &Record) -> Result<Upload> {
        if let Some(due_at) = record.due_at() {
            let woken = self.host.control.wake(&self.id, due_at);
            woken.map_err(|error| Error::new(Code::parse(START_FAILED), error.message))?;
        }
        Ok(self.view(record))
    }

    /// The upload that has the same idempotency key and came first. This one is then discarded.
    pub(super) fn yield_to_earlier(&self, id: &str, file: &Opened) -> Result<Option<Record>> {
        let Some(key_hash) = &file.key_hash else { return Ok(None) };
        let holders = Holders::of_key(self, key_hash).join(id)?;
        for holder in holders.iter().take_while(|holder| *holder != id) {
            let Some(earlier) = self.standing(holder)? else { continue };
            if !is_same_file(&earlier.file, file) {
                return Err(Error::conflict("The idempotency key was used for another file."));
            }
            self.discard(id)?;
            return Ok(Some(earlier));
        }
        Ok(None)
    }

    /// The upload, if it is accepted or its parts are coming. One that stands between its key and
    /// its acceptance is waited for. If its call has died, it is discarded, so that only one wins.
    fn standing(&self, id: &str) -> Result<Option<Record>> {
        let is_undecided = |it: &Record| it.phase == Phase::Incoming && it.assembly.is_none();
        let mut record = self.load(id)?;
        for pause in RIVAL_PAUSES_MS {
            if record.as_ref().is_some_and(is_undecided) {
                self.host.control.sleep(pause);
                record = self.load(id)?;
            }
        }
        if record.as_ref().is_some_and(is_undecided) {
            self.discard(id)?;
            record = self.load(id)?;
        }
        Ok(record.filter(|it| it.is_live() || it.phase == Phase::Incoming))
    }

    fn accept_once(&self, id: &str, file: &Opened, events: Vec<Event>) -> Result<Record> {
        match self.yield_to_earlier(id, file)? {
            Some(earlier) if earlier.is_live() => Ok(earlier),
            Some(_) => Err(Error::conflict("The idempotency key belongs to an upload in parts.")),
            None => self.accept(id, events),
        }
    }

    pub(super) fn check_queue(&self) -> Result<()> {
        let max = self.limits().uploads.max_queued_uploads;
        let due = self.host.journal.due(max.try_into().unwrap_or(u32::MAX))?;
        let now = self.now();
        if due.iter().filter(|log| log.due_at <= now).count() as u64 >= max {
            let message = "Too many uploads are waiting (maxQueuedUploads). Try again later.";
            return Err(Error::unavailable(message));
        }
        Ok(())
    }
}

/// Stores the body, and holds it to what was declared.
fn receive(body: &dyn Body, mut out: SinkWriter, file: &Opened, max: u64) -> Result<Fingerprint> {
    let mut hasher = Sha256::new();
    loop {
        let chunk = body.next(TRANSFER_BYTES as u32)?;
        if chunk.is_empty() {
            break;
        }
        check_file_size(out.size() + chunk.len() as u64, max)?;
        hasher.update(&chunk);
        out.put(&chunk)?;
    }
    let (size, sha256) = (out.size(), digest::hex(&hasher.finalize()));
    check_declared(file, size, Some(&sha256))?;
    Ok(Fingerprint { sha256, size: out.finish()? })
}

/// Refuses bytes whose size or hash is not the declared one.
pub(super) fn check_declared(file: &Opened, size: u64, sha256: Option<&String>) -> Result<()> {
    if let Some(declared) = file.size.filter(|declared| *declared != size) {
        return Err(Error::corrupt(format!("The file's size is {size} bytes, not {declared}.")));
    }
    if differ(file.sha256.as_ref(), sha256) {
        return Err(Error::corrupt("The file's sha256 is not the declared one."));
    }
    Ok(())
}

fn is_same_file(a: &Opened, b: &Opened) -> bool {
    a.filename == b.filename && a.size == b.size && !differ(a.sha256.as_ref(), b.sha256.as_ref())
}

fn differ(a: Option<&String>, b: Option<&String>) -> bool {
    a.zip(b).is_some_and(|(a, b)| a != b)
}
