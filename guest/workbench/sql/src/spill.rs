//! Files that are written at any offset, in a folder whose files are written once.
//!
//! A block that is written goes to the end of a log, and its file remembers the slot. The log is
//! kept in segments, of which the newest is in memory. So a small query touches no store.

use satchel_io::{Error, Folder, Result, Source};
use std::collections::VecDeque;

/// The size of SQLite's pages, so that it writes whole blocks.
pub const BLOCK_BYTES: usize = 8 << 10;
const SEGMENT_BLOCKS: u32 = 256;
/// A read fetches so many blocks, since sorted runs are read in order.
const RUN_BLOCKS: u32 = 8;
const CACHED_RUNS: usize = 48;
/// Each may hold one of the host's file descriptors.
const OPEN_SEGMENTS: usize = 16;

pub struct Log {
    folder: Box<dyn Folder>,
    max_bytes: u64,
    /// The segments that are in the folder.
    stored: u32,
    newest: Vec<u8>,
    /// Each by its number, the most recently used last.
    runs: VecDeque<(u32, Vec<u8>)>,
    segments: VecDeque<(u32, Box<dyn Source>)>,
}

#[derive(Default)]
pub struct File {
    pub size: u64,
    /// By block. None for one that was never written.
    slots: Vec<Option<u32>>,
}

impl File {
    /// Leaves zeros past the end.
    pub fn read(&self, log: &mut Log, offset: u64, out: &mut [u8]) -> Result<()> {
        out.fill(0);
        for (block, within, range) in pieces(offset, out.len()) {
            if let Some(&Some(slot)) = self.slots.get(block) {
                out[range.clone()].copy_from_slice(&log.block(slot)?[within..within + range.len()]);
            }
        }
        Ok(())
    }

    pub fn write(&mut self, log: &mut Log, offset: u64, bytes: &[u8]) -> Result<()> {
        self.size = self.size.max(offset + bytes.len() as u64);
        log.check_size(self.size)?;
        for (block, within, range) in pieces(offset, bytes.len()) {
            self.slots.resize(self.slots.len().max(block + 1), None);
            let old = self.slots[block].filter(|_| range.len() < BLOCK_BYTES);
            let slot = match self.slots[block] {
                Some(slot) if log.is_in_memory(slot) => slot,
                _ => log.append(old)?,
            };
            self.slots[block] = Some(slot);
            let start = (slot % SEGMENT_BLOCKS) as usize * BLOCK_BYTES + within;
            log.newest[start..start + range.len()].copy_from_slice(&bytes[range]);
        }
        Ok(())
    }
}

/// For each block that some bytes lie in: its index, where they start in it, and which they are.
fn pieces(
    offset: u64,
    length: usize,
) -> impl Iterator<Item = (usize, usize, std::ops::Range<usize>)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let (at, start) = (offset + done as u64, done);
        let within = (at % BLOCK_BYTES as u64) as usize;
        done = length.min(done + BLOCK_BYTES - within);
        (start < length).then_some(((at / BLOCK_BYTES as u64) as usize, within, start..done))
    })
}

impl Log {
    pub fn new(folder: Box<dyn Folder>, max_bytes: u64) -> Self {
        let (newest, runs, segments) = Default::default();
        Self { folder, max_bytes, stored: 0, newest, runs, segments }
    }

    fn is_in_memory(&self, slot: u32) -> bool {
        slot / SEGMENT_BLOCKS == self.stored
    }

    fn check_size(&self, bytes: u64) -> Result<()> {
        let message = "The query needs more room to sort than allowed (maxQueryScratchBytes).";
        if bytes > self.max_bytes { Err(Error::limit_exceeded(message)) } else { Ok(()) }
    }

    /// Adds a block that starts as a copy of another, or as zeros.
    fn append(&mut self, like: Option<u32>) -> Result<u32> {
        let copy = like.map(|slot| self.block(slot).map(<[u8]>::to_vec)).transpose()?;
        let length = self.newest.len();
        if length == SEGMENT_BLOCKS as usize * BLOCK_BYTES {
            self.check_size(u64::from(self.stored + 1) * length as u64)?;
            self.folder.write_file(&self.stored.to_string(), &self.newest)?;
            self.stored += 1;
            self.newest.clear();
        }
        let slot = self.stored * SEGMENT_BLOCKS + (self.newest.len() / BLOCK_BYTES) as u32;
        self.newest.extend_from_slice(copy.as_deref().unwrap_or(&[0; BLOCK_BYTES]));
        Ok(slot)
    }

    fn block(&mut self, slot: u32) -> Result<&[u8]> {
        let (bytes, index) = match self.is_in_memory(slot) {
            true => (&self.newest, slot % SEGMENT_BLOCKS),
            false => (self.run(slot / RUN_BLOCKS)?, slot % RUN_BLOCKS),
        };
        let block = bytes.chunks_exact(BLOCK_BYTES).nth(index as usize);
        block.ok_or_else(|| Error::storage("A scratch file is shorter than it was written."))
    }

    fn run(&mut self, number: u32) -> Result<&Vec<u8>> {
        let Self { runs, segments, folder, .. } = self;
        let (segment, block) =
            (number * RUN_BLOCKS / SEGMENT_BLOCKS, number * RUN_BLOCKS % SEGMENT_BLOCKS);
        cached(runs, CACHED_RUNS, number, || {
            let file =
                cached(segments, OPEN_SEGMENTS, segment, || folder.open(&segment.to_string()))?;
            file.read(u64::from(block) * BLOCK_BYTES as u64, RUN_BLOCKS as usize * BLOCK_BYTES)
        })
    }
}

/// The value for `key` from a cache of this `size`, which drops what was used least recently.
fn cached<T>(
    cache: &mut VecDeque<(u32, T)>,
    size: usize,
    key: u32,
    load: impl FnOnce() -> Result<T>,
) -> Result<&T> {
    let known = cache.iter().rposition(|(known, _)| *known == key).and_then(|at| cache.remove(at));
    cache.drain(..(cache.len() + 1).saturating_sub(size));
    let entry = match known {
        Some(entry) => entry,
        None => (key, load()?),
    };
    Ok(&cache.push_back_mut(entry).1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use satchel_io::memory::MemoryFolder;

    #[test]
    fn files_read_as_they_were_written_in_any_order() {
        let mut log = Log::new(Box::new(MemoryFolder::default()), u64::MAX);
        let mut files = [(); 2].map(|()| (File::default(), vec![0; 3 << 20]));
        for step in 0..900_usize {
            let (file, expected) = &mut files[step % 2];
            let (at, bytes) =
                (step * 7_654_321 % (expected.len() - 30_000), vec![step as u8; step * 31]);
            file.write(&mut log, at as u64, &bytes).unwrap();
            expected[at..at + bytes.len()].copy_from_slice(&bytes);
        }
        assert!(log.stored > 3);
        for (file, expected) in files {
            let mut read = vec![1; expected.len()];
            file.read(&mut log, 0, &mut read).unwrap();
            assert!(read == expected);
        }
    }
}
