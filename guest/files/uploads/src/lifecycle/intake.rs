//! Takes a file in, up to the moment at which its upload is durable.

use super::atomic::Written;
use super::file::{FileInfo, check_blob_ref, check_file_size, configure_new};
use crate::journal::{Event, Holders, Home, Opened, Phase, Record, Report};
use crate::session::unless;
use crate::{Session, Upload};
use satchel_host::Body;
use satchel_host::digest::{self, Fingerprint};
use satchel_io::{Code, Error, Properties, Result, Sink, property};
use sha2::{Digest, Sha256};

/// The code of the error for an upload that is recorded, but whose run the host did not promise.
pub const START_FAILED: &str = "start-failed";
/// An option: the file has at least so many bytes, where its size is not declared.
pub const LEAST_SIZE: &str = "leastSize";
/// The waits for a call with the same idempotency key, which has only a few writes left to do.
const SAME_KEY_PAUSES_MS: [u32; 7] = [10, 30, 100, 300, 1000, 2000, 4000];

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
        self.take_in_stream(file, body, options, trailer, |_| Ok(()))
    }

    /// `accepting` hears the upload's id just before the upload is accepted.
    pub(super) fn take_in_stream(
        &self,
        file: &FileInfo,
        body: &dyn Body,
        options: &[(String, String)],
        trailer: impl FnOnce() -> Result<Properties>,
        accepting: impl FnOnce(&str) -> Result<()>,
    ) -> Result<Upload> {
        let mut opened = self.describe(file, options)?;
        // Wrong options are refused before the file is read.
        configure_new(options)?;
        self.atomically_once(|| {
            self.admit_file(&opened, opened.size.or(property(options, LEAST_SIZE)?))?;
            let id =
                self.open_upload(self.new_upload_id()?, vec![Event::Opened(opened.clone())])?;
            let accepted = self.or_discard(&id, || {
                let folder = self.upload_folder(Home::first(&id))?;
                let file = folder.create(&opened.original_name)?;
                let found = receive(body, file, &opened, self.max_file_bytes(options)?)?;
                let options = [options, &trailer()?].concat();
                (opened.size, opened.sha256) = (Some(found.size), Some(found.sha256));
                let original = self.unless_erased(&id, folder.open(&opened.original_name))?;
                let mime_type = self.allowed_type(&*original, &opened)?;
                let mut events = configure_new(&options)?;
                events.push(self.acceptance(&opened, mime_type));
                if property(&options, "convert")? == Some(false) {
                    events.push(Event::Finished { at: self.now(), report: Report::asset_only() });
                }
                self.accept_once(&id, &opened, || accepting(&id).map(|()| events))
            })?;
            self.acknowledge(&accepted)
        })
    }

    /// Queues a file that the blob store holds. Its size and hash are checked in the run.
    pub fn register_stored(
        &self,
        file: &FileInfo,
        blob_ref: &str,
        options: &[(String, String)],
    ) -> Result<Upload> {
        let size = file.required_size()?;
        check_blob_ref(blob_ref)?;
        let opened = Opened { blob_ref: Some(blob_ref.into()), ..self.describe(file, options)? };
        let mut events = configure_new(options)?;
        self.atomically_once(|| {
            self.admit_file(&opened, Some(size))?;
            let id =
                self.open_upload(self.new_upload_id()?, vec![Event::Opened(opened.clone())])?;
            let accepted = self.or_discard(&id, || {
                // First, so that no other holder takes the blob along meanwhile.
                Holders::of_blob(self, blob_ref).join(&id)?;
                let mime_type = self.allowed_type(&*self.open_blob(&id, blob_ref)?, &opened)?;
                // Only now is the blob the upload's: a refused request leaves it to the caller.
                events.push(Event::Held { refs: vec![blob_ref.into()] });
                events.push(self.acceptance(&opened, mime_type));
                self.accept_once(&id, &opened, || Ok(events))
            })?;
            self.acknowledge(&accepted)
        })
    }

    /// Refuses a file that the session or the queue cannot take, before a byte of it is read.
    pub(super) fn admit_file(&self, file: &Opened, size: Option<u64>) -> Result<()> {
        self.admit()?;
        // A repeated request takes no more room, and is answered even by a full session.
        let holders = file.key_hash.as_ref().map(|key| Holders::of_key(self, key).all());
        if holders.transpose()?.is_some_and(|holders| !holders.is_empty()) {
            return Ok(());
        }
        self.check_queue()?;
        self.check_room(size.unwrap_or_default())
    }

    /// Starts the log of a new upload.
    pub(super) fn open_upload(&self, id: String, events: Vec<Event>) -> Result<String> {
        let created = self.or_discard(&id, || self.create(&id, events))?;
        let record = created.ok_or_else(|| Error::storage("A new upload's id is taken."))?;
        self.will_write(Written::Upload(record.into()))?;
        Ok(id)
    }

    /// Blames a failed step on the erasing of the upload, if there was one.
    fn unless_erased<T>(&self, id: &str, step: Result<T>) -> Result<T> {
        step.or_else(|error| match self.load(id)? {
            Some(record) if record.phase == Phase::Incoming => Err(error),
            _ => Err(self.overtaken_by_erasing()),
        })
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
        let deferred = self.converts_on_use().then_some(Event::Deferred);
        let accepted = self.update(id, |record| match record.phase {
            Phase::Incoming => Ok(events.iter().chain(&deferred).cloned().collect()),
            _ => Ok(Vec::new()),
        });
        let accepted = unless(&[Code::NotFound], accepted)?.filter(Record::is_live);
        accepted.ok_or_else(|| self.overtaken_by_erasing())
    }

    /// Makes sure that the upload will run, before the caller hears of it.
    pub(super) fn acknowledge(&self, record: &Record) -> Result<Upload> {
        self.schedule(record)?;
        self.view_whole(record)
    }

    pub(super) fn schedule(&self, record: &Record) -> Result<()> {
        if let Some(due_at) = record.due_at() {
            let woken = self.host.control.wake(&self.id, due_at);
            woken.map_err(|error| Error::new(Code::parse(START_FAILED), error.message))?;
        }
        self.note_activity()
    }

    /// The upload that has the same idempotency key and came first. If there is one, this one is
    /// discarded.
    pub(super) fn find_earlier_with_key(&self, id: &str, file: &Opened) -> Result<Option<Record>> {
        let Some(key_hash) = &file.key_hash else { return Ok(None) };
        for holder in Holders::of_key(self, key_hash).join(id)? {
            let Some(earlier) = self.once_decided(&holder)? else { continue };
            if !is_same_file(&earlier.file, file) {
                return Err(Error::conflict("The idempotency key was used for another file."));
            }
            self.discard(id)?;
            return Ok(Some(earlier));
        }
        Ok(None)
    }

    /// The upload, if it is accepted or its parts are coming. One that has taken its key but is not
    /// yet accepted is waited for. If its call seems to have died, it is discarded, so that only
    /// one wins.
    fn once_decided(&self, id: &str) -> Result<Option<Record>> {
        let is_undecided = |it: &Record| it.phase == Phase::Incoming && it.assembly.is_none();
        let mut record = self.load(id)?;
        for pause in SAME_KEY_PAUSES_MS {
            if record.as_ref().is_some_and(is_undecided) {
                self.host.control.sleep(pause);
                record = self.load(id)?;
            }
        }
        if record.as_ref().is_some_and(is_undecided) {
            self.discard(id)?;
            record = self.load(id)?;
        }
        Ok(record.filter(|it| !it.is_erased()))
    }

    /// Accepts the upload, unless an earlier one has its idempotency key. That one is returned
    /// instead.
    fn accept_once(
        &self,
        id: &str,
        file: &Opened,
        events: impl FnOnce() -> Result<Vec<Event>>,
    ) -> Result<Record> {
        match self.find_earlier_with_key(id, file)? {
            Some(earlier) if earlier.is_live() => Ok(earlier),
            Some(_) => Err(Error::conflict("The idempotency key belongs to an upload in parts.")),
            None => {
                self.admit()?;
                self.charge_for(Some(id), file.size.unwrap_or_default())?;
                self.accept(id, events()?)
            }
        }
    }
}

/// Stores the body, and holds it to what was declared.
fn receive(
    body: &dyn Body,
    mut out: Box<dyn Sink>,
    file: &Opened,
    max: u64,
) -> Result<Fingerprint> {
    let (mut hasher, mut size) = (Sha256::new(), 0);
    loop {
        let chunk = body.next(body.chunk_bytes())?;
        if chunk.is_empty() {
            break;
        }
        size += chunk.len() as u64;
        check_file_size(size, max)?;
        hasher.update(&chunk);
        out.write(&chunk)?;
    }
    let sha256 = digest::hex(&hasher.finalize());
    check_declared(file, size, Some(&sha256))?;
    out.finish()?;
    Ok(Fingerprint { sha256, size })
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
