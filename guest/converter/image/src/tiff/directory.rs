//! The directories of a TIFF or a BigTIFF: one for each page.

use super::tag;
use crate::errors::damaged;
use satchel_io::{BlockCache, Budget, Result};
use satchel_pixels::Size;
use std::collections::{BTreeMap, BTreeSet};

/// No list is longer than one for each row of a large picture.
const MAX_LIST: u64 = 400_000;
const MAX_ENTRIES: u64 = 4096;
const WORK_PER_ENTRY: u64 = 8;
/// The flag of a subfile that is a smaller copy of a page.
const THUMBNAIL: u64 = 1;
/// An ordinary TIFF has 42.
const MAGIC_OF_BIG_TIFF: u8 = 43;

/// The values of the tags that are read. A fraction is two of them.
#[derive(Clone, Default)]
pub struct Directory {
    tags: BTreeMap<u16, Vec<u64>>,
    pub is_big_endian: bool,
}

impl Directory {
    pub fn list(&self, tag: u16) -> &[u64] {
        self.tags.get(&tag).map_or(&[], Vec::as_slice)
    }

    pub fn number(&self, tag: u16) -> Option<u32> {
        self.list(tag).first().map(|number| (*number).try_into().unwrap_or(u32::MAX))
    }

    pub fn size(&self) -> Size {
        [tag::WIDTH, tag::HEIGHT].map(|tag| self.number(tag).unwrap_or(0)).into()
    }

    /// The size in square pixels. Those of an ordinary fax are twice as high as wide.
    pub fn in_square_pixels(&self, (width, height): Size) -> Size {
        let [across, down] =
            [tag::X_RESOLUTION, tag::Y_RESOLUTION].map(|tag| match *self.list(tag) {
                [dots, per] => dots as f64 / per as f64,
                _ => f64::NAN,
            });
        // Nearly square pixels are left alone, and so is a ratio that cannot be meant.
        match across / down {
            ratio @ 1.2..5. => (width, (f64::from(height) * ratio) as u32),
            ratio @ 0.2..0.8 => ((f64::from(width) / ratio) as u32, height),
            _ => (width, height),
        }
    }
}

/// The number of pages, and the directory of the one that is wanted.
pub fn find_page(
    cache: &BlockCache,
    wanted: u32,
    budget: &Budget,
) -> Result<(u32, Option<Directory>)> {
    let start = cache.read(0, 4)?;
    let word = if start.contains(&MAGIC_OF_BIG_TIFF) { 8 } else { 4 };
    let file = File { cache, is_big_endian: start.starts_with(b"MM"), word };
    let (mut next, mut seen) = (file.number(&cache.read(word as u64, word)?), BTreeSet::new());
    let (mut count, mut found) = (0, None);
    while next != 0 && seen.insert(next) {
        let Some((entries, after)) = file.entries(next)? else {
            return Err(damaged(format_args!("the directory of page {} is missing", count + 1)));
        };
        budget.spend(entries.len() as u64 * WORK_PER_ENTRY / file.entry_bytes() as u64 + 100)?;
        let kind = file.directory(&entries, |tag| tag == tag::SUBFILE_TYPE)?;
        if count == 0 || kind.list(tag::SUBFILE_TYPE).iter().all(|it| it & THUMBNAIL == 0) {
            count += 1;
            if count == wanted {
                found = Some(file.directory(&entries, |tag| tag::ALL.contains(&tag))?);
            }
        }
        // A file that is cut off has the pages before the cut.
        next = if file.entries(after)?.is_some() { after } else { 0 };
    }
    Ok((count.max(1), found))
}

struct File<'a> {
    cache: &'a BlockCache<'a>,
    is_big_endian: bool,
    /// The bytes of an offset.
    word: usize,
}

impl File<'_> {
    fn number(&self, bytes: &[u8]) -> u64 {
        let add = |sum: u64, byte: &u8| sum << 8 | u64::from(*byte);
        if self.is_big_endian { bytes.iter().fold(0, add) } else { bytes.iter().rfold(0, add) }
    }

    fn entry_bytes(&self) -> usize {
        4 + 2 * self.word
    }

    /// The entries of the directory at this offset, and the offset of the next.
    fn entries(&self, at: u64) -> Result<Option<(Vec<u8>, u64)>> {
        let count_bytes = if self.word == 8 { 8 } else { 2 };
        let count = self.number(&self.cache.read(at, count_bytes)?);
        if at == 0 || !(1..MAX_ENTRIES).contains(&count) {
            return Ok(None);
        }
        let length = count as usize * self.entry_bytes();
        let mut entries = self.cache.read(at + count_bytes as u64, length + self.word)?;
        let next = entries.get(length..).map(|next| self.number(next));
        entries.truncate(length);
        Ok(next.map(|next| (entries, next)))
    }

    fn directory(&self, entries: &[u8], is_wanted: impl Fn(u16) -> bool) -> Result<Directory> {
        let mut tags = BTreeMap::new();
        for entry in entries.chunks_exact(self.entry_bytes()) {
            let (tag, kind) = (self.number(&entry[..2]) as u16, self.number(&entry[2..4]));
            let (count, value) = entry[4..].split_at(self.word);
            if !is_wanted(tag) || tags.contains_key(&tag) {
                continue;
            }
            let count = self.number(count);
            if count > MAX_LIST {
                return Err(damaged("its directory makes no sense"));
            }
            // The types of value: 16 bits, 32 bits, a fraction of two such, 64 bits, and else
            // bytes.
            let (count, size) = match kind {
                3 | 8 => (count, 2),
                4 | 9 | 13 => (count, 4),
                5 => (count * 2, 4),
                16..=18 => (count, 8),
                _ => (count, 1),
            };
            let length = count as usize * size;
            let bytes = match value.get(..length) {
                Some(in_place) => in_place.into(),
                None => self.cache.read(self.number(value), length)?,
            };
            tags.insert(tag, bytes.chunks_exact(size).map(|it| self.number(it)).collect());
        }
        Ok(Directory { tags, is_big_endian: self.is_big_endian })
    }
}
