//! Uploads that come in parts, straight into the blob store.

use super::atomic::Written;
use super::blobs::store_fault;
use super::file::{FileInfo, configure_new};
use crate::journal::{Event, Holders, Opened, PartsState, Phase, Record};
use crate::session::{no_such_upload, unless};
use crate::{Session, Upload};
use satchel_host::{Body, Part};
use satchel_io::{Code, Error, Result, property, setting};
use std::num::NonZeroU64;

/// What R2 and S3 allow.
const MAX_PARTS: u64 = 10_000;

/// An upload that comes in parts. Each part but the last has `part_size` bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parts {
    pub upload_id: String,
    pub size: u64,
    pub part_size: u64,
    pub part_count: u32,
    /// The numbers, from 1, of the parts that are safely stored.
    pub received: Vec<u32>,
    /// Epoch milliseconds at which it is dropped, unless another part comes.
    pub expires_at: u64,
}

/// A record that is known to come, or to have come, in parts.
struct InParts {
    record: Record,
    assembly: PartsState,
    blob_ref: String,
}

impl Session<'_> {
    /// Starts an upload in parts. `options` may also hold the wanted `partSize`.
    pub fn begin_parts(&self, file: &FileInfo, options: &[(String, String)]) -> Result<Parts> {
        let size = file.required_size()?;
        let limits = &self.limits().uploads;
        let wanted = property(options, setting::PART_SIZE)?.unwrap_or(limits.part_bytes);
        let wanted = wanted.min(limits.max_part_bytes.max(limits.part_bytes));
        let part_size = wanted.max(limits.min_part_bytes).max(size.div_ceil(MAX_PARTS));
        let part_size = NonZeroU64::new(part_size).unwrap_or(NonZeroU64::MIN);
        let (opened, configured) = (self.describe(file, options)?, configure_new(options)?);

        self.atomically_once(|| {
            self.admit_file(&opened, Some(size))?;
            let id = self.new_upload_id()?;
            let blob_ref = self.host.blobs.new_ref(&self.owner(&id)).map_err(store_fault)?;
            let opened = Opened { blob_ref: Some(blob_ref.clone()), ..opened };
            let held = Event::Held { refs: vec![blob_ref.clone()] };
            let events = [vec![Event::Opened(opened.clone()), held], configured].concat();
            let id = self.open_upload(id, events)?;
            self.or_discard(&id, || {
                if let Some(earlier) = self.find_earlier_with_key(&id, &opened)? {
                    let other_route =
                        |_| Error::conflict("The idempotency key belongs to a whole upload.");
                    return Ok(InParts::of(earlier).map_err(other_route)?.parts());
                }
                self.charge_for(Some(&id), size)?;
                self.host.control.wake(&self.id, opened.expires_at)?;
                let record = self.open_assembly(&id, &blob_ref, part_size)?;
                self.check_open_parts()?;
                Ok(InParts::of(record)?.parts())
            })
        })
    }

    fn open_assembly(&self, id: &str, blob_ref: &str, part_size: NonZeroU64) -> Result<Record> {
        Holders::of_blob(self, blob_ref).join(id)?;
        let token = self.host.blobs.begin_parts(&self.owner(id), blob_ref)?;
        let begun = Event::PartsBegun { token: token.clone(), part_size };
        let begun = self.update(id, |record| check_incoming(record).map(|()| vec![begun.clone()]));
        if begun.is_err() {
            // The journal lacks the token, so nothing else would ever abort it.
            drop(self.host.blobs.abort_parts(&self.owner(id), blob_ref, &token));
        }
        begun
    }

    /// Tells which parts have come, so that a client can resume.
    pub fn get_parts(&self, upload_id: &str) -> Result<Parts> {
        Ok(InParts::of(self.find(upload_id)?)?.parts())
    }

    /// Stores one part. Parts may come in any order, at once, and again.
    pub fn put_part(&self, upload_id: &str, number: u32, body: &dyn Body) -> Result<()> {
        let stored = self.try_once(|| {
            let upload = self.work_on_parts(upload_id)?;
            check_incoming(&upload.record)?;
            self.admit()?;
            let (blobs, owner) = (self.host.blobs, self.owner(upload_id));
            let (blob_ref, token) = (&upload.blob_ref, &upload.assembly.token);
            let length = upload.part_length(number)?;
            let mut part = blobs.create_part(&owner, blob_ref, token, number, length)?;
            fill(&mut *part, body, length)?;

            // The part replaces an earlier one only now, and never while they are being joined.
            let _turn = self.take_turn(&upload.turn())?;
            check_incoming(&self.find(upload_id)?)?;
            let stored =
                Event::PartStored { number, receipt: part.finish()?, expires_at: self.expiry() };
            match self.update(upload_id, |it| check_incoming(it).map(|()| vec![stored.clone()])) {
                // This call took so long that its turn was taken from it.
                Err(error) if error.code == Code::Conflict => {
                    blobs.abort_parts(&owner, blob_ref, token).and(Err(error))
                }
                other => other.map(drop),
            }
        });
        stored?.ok_or_else(|| no_such_upload(upload_id))
    }

    /// Queues the file as a stored upload. It is safe to repeat.
    pub fn complete_parts(&self, upload_id: &str) -> Result<Upload> {
        self.atomically(|| {
            let upload = self.work_on_parts(upload_id)?;
            if upload.record.is_live() {
                return self.acknowledge(&upload.record);
            }
            self.admit()?;
            let turn = self.take_turn(&upload.turn())?;
            let upload = InParts::of(self.find(upload_id)?)?;
            let accepted =
                if upload.record.is_live() { upload.record } else { self.join_parts(upload)? };
            drop(turn);
            self.acknowledge(&accepted)
        })
    }

    /// Drops an upload whose parts are still coming.
    pub fn abort_parts(&self, upload_id: &str) -> Result<()> {
        self.cancel_incoming(upload_id, |record| {
            check_incoming(&InParts::of(record.clone())?.record)
        })
    }

    /// Finds an upload whose parts or blob the call is going to write.
    fn work_on_parts(&self, upload_id: &str) -> Result<InParts> {
        let upload = InParts::of(self.find(upload_id)?)?;
        self.rely_on(&upload.record);
        if !upload.record.is_live() {
            self.will_write(Written::Contents(upload.record.clone().into()))?;
        }
        Ok(upload)
    }

    fn join_parts(&self, upload: InParts) -> Result<Record> {
        let Parts { part_count, received, .. } = upload.parts();
        if let Some(missing) = (1..=part_count).find(|n| received.binary_search(n).is_err()) {
            return Err(Error::conflict(format!("Part {missing} of {part_count} is missing.")));
        }
        let InParts { record: Record { id, file, .. }, assembly, blob_ref } = upload;
        let receipts: Vec<_> = assembly.receipts.into_values().collect();
        let owner = self.owner(&id);
        let joined = self.host.blobs.complete_parts(&owner, &blob_ref, &assembly.token, &receipts);
        // An earlier call may have joined the parts and got no further.
        let blob = self.open_blob(&id, &blob_ref).or_else(|error| joined.and(Err(error)))?;
        match self.allowed_type(&*blob, &file) {
            Err(refusal) if refusal.code == Code::Unsupported => {
                self.stop_relying_on(&id);
                self.discard(&id).and(Err(refusal))
            }
            mime_type => self.accept(&id, vec![self.acceptance(&file, mime_type?)]),
        }
    }

    /// Removes the parts of an upload that was never completed.
    pub(super) fn drop_parts(&self, record: &Record) -> Result<()> {
        let assembly = record.assembly.as_ref().filter(|_| record.accepted_at.is_none());
        if let (Some(assembly), Some(blob_ref)) = (assembly, &record.file.blob_ref) {
            let owner = self.owner(&record.id);
            let aborted = self.host.blobs.abort_parts(&owner, blob_ref, &assembly.token);
            unless(&[Code::NotFound], aborted)?;
        }
        Ok(())
    }
}

impl InParts {
    fn of(record: Record) -> Result<Self> {
        let is_there = !record.is_erased();
        match (record.assembly.clone(), record.file.blob_ref.clone()) {
            // `begin_parts` never allows so many, and a list of that length could exhaust memory.
            (Some(assembly), _) if assembly.part_count(record.size()) > MAX_PARTS => {
                Err(Error::storage(format!("The log {} is damaged.", record.id)))
            }
            (Some(assembly), Some(blob_ref)) if is_there => Ok(Self { record, assembly, blob_ref }),
            _ => Err(no_such_upload(&record.id)),
        }
    }

    fn turn(&self) -> String {
        format!("parts of {}", self.record.id)
    }

    fn part_count(&self) -> u32 {
        self.assembly.part_count(self.record.size()) as u32
    }

    fn part_length(&self, number: u32) -> Result<u64> {
        let (count, part_size) = (self.part_count(), self.assembly.part_size);
        if !(1..=count).contains(&number) {
            return Err(Error::invalid_argument(format!("Parts are numbered from 1 to {count}.")));
        }
        Ok(part_size.min(self.record.size() - u64::from(number - 1) * part_size))
    }

    fn parts(&self) -> Parts {
        let (record, part_count) = (&self.record, self.part_count());
        let (received, expires_at) = if record.accepted_at.is_some() {
            ((1..=part_count).collect(), record.file.expires_at)
        } else {
            (self.assembly.receipts.keys().copied().collect(), record.next_at)
        };
        let (size, part_size) = (record.size(), self.assembly.part_size);
        Parts { upload_id: record.id.clone(), size, part_size, part_count, received, expires_at }
    }
}

fn check_incoming(record: &Record) -> Result<()> {
    match record.phase {
        Phase::Incoming => Ok(()),
        _ if record.is_live() => Err(Error::conflict("The upload is already complete.")),
        _ => Err(no_such_upload(&record.id)),
    }
}

/// Writes a body of exactly `length` bytes.
fn fill(part: &mut dyn Part, body: &dyn Body, length: u64) -> Result<()> {
    let wrong_length = || Error::invalid_argument(format!("This part must have {length} bytes."));
    let mut left = length;
    loop {
        let chunk = body.next(body.chunk_bytes())?;
        if chunk.is_empty() {
            return if left == 0 { Ok(()) } else { Err(wrong_length()) };
        }
        left = left.checked_sub(chunk.len() as u64).ok_or_else(wrong_length)?;
        part.write(&chunk)?;
    }
}
