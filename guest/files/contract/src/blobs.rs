//! `wit/blob-store.wit`.

use crate::Checks;
use crate::pattern::{self, MIB, fill, is_in};
use satchel_host::{BlobStore, Host, Owner};
use satchel_io::{Code, Result};
use std::ops::Range;

/// The least that S3 and R2 take.
const PART_BYTES: u64 = 5 * MIB;

pub fn check(Host { blobs, .. }: Host, sessions: [&str; 2], checks: &mut Checks) -> Result<()> {
    let [owner, stranger] =
        sessions.map(|id| Owner { session_id: id.into(), upload_id: "upload".into() });
    let blob_ref = match blobs.new_ref(&owner) {
        // A host need not have one.
        Err(error) if error.code == Code::Unsupported => return Ok(()),
        blob_ref => blob_ref?,
    };
    let blob = Blob { blobs, owner: &owner, blob_ref: &blob_ref };
    let checked = blob.check_whole(&stranger, checks).and_then(|()| blob.check_parts(checks));
    checked.and(blob.release())
}

struct Blob<'a> {
    blobs: &'a dyn BlobStore,
    owner: &'a Owner,
    blob_ref: &'a str,
}

impl Blob<'_> {
    fn check_whole(&self, stranger: &Owner, checks: &mut Checks) -> Result<()> {
        let Self { blobs, owner, blob_ref } = *self;
        let mut unfinished = blobs.create(owner, blob_ref, Some(8))?;
        [0..4, 4..8].into_iter().try_for_each(|range| unfinished.write(&pattern::bytes(range)))?;
        drop(unfinished);
        checks.expect_refusal("a dropped sink", blobs.open(owner, blob_ref), Code::NotFound);

        for (size, is_known) in [(0, true), (3 * MIB, true), (9, false), (6 * MIB, false)] {
            fill(blobs.create(owner, blob_ref, is_known.then_some(size))?, size)?;
            let blob = blobs.open(owner, blob_ref)?;
            let found = (blob.size(), is_in(&*blob, size.saturating_sub(5)..size)?);
            checks.expect("a blob's size and its end", found, (size, true));
            let refs = [blob_ref.to_owned()];
            checks.expect_refusal("a stranger", blobs.open(stranger, blob_ref), Code::Forbidden);
            checks.expect_refusal(
                "a stranger's release",
                blobs.release(stranger, &refs),
                Code::Forbidden,
            );
            self.release()?;
            checks.expect_refusal("a released blob", blobs.open(owner, blob_ref), Code::NotFound);
        }
        let way_out = format!("{blob_ref}/../../{}/x", stranger.session_id);
        checks.expect_refusal("a ref that leads out", blobs.open(owner, &way_out), Code::Forbidden);
        Ok(())
    }

    fn check_parts(&self, checks: &mut Checks) -> Result<()> {
        let Self { blobs, owner, blob_ref } = *self;
        let token = blobs.begin_parts(owner, blob_ref)?;
        self.put_part(&token, 1, 0..7)?;
        blobs.abort_parts(owner, blob_ref, &token)?;
        checks.expect_refusal("aborted parts", blobs.open(owner, blob_ref), Code::NotFound);

        let (token, end) = (blobs.begin_parts(owner, blob_ref)?, PART_BYTES + 7);
        self.put_part(&token, 2, 0..7)?;
        let last = self.put_part(&token, 2, PART_BYTES..end)?;
        let receipts = [self.put_part(&token, 1, 0..PART_BYTES)?, last];
        blobs.complete_parts(owner, blob_ref, &token, &receipts)?;
        blobs.abort_parts(owner, blob_ref, &token)?;
        let is_joined = is_in(&*blobs.open(owner, blob_ref)?, PART_BYTES - 7..end)?;
        checks.expect("parts that came out of order and again", is_joined, true);
        Ok(())
    }

    fn put_part(&self, token: &str, number: u32, range: Range<u64>) -> Result<String> {
        let length = range.end - range.start;
        let mut part = self.blobs.create_part(self.owner, self.blob_ref, token, number, length)?;
        pattern::pieces(range).try_for_each(|piece| part.write(&piece))?;
        part.finish()
    }

    /// Twice, since a ref that names nothing is no error.
    fn release(&self) -> Result<()> {
        self.blobs.release(self.owner, &[self.blob_ref.into(), self.blob_ref.into()])
    }
}
