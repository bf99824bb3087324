//! Some models take a HEIC that cannot be decoded here. They get a copy in which the Exif and XMP
//! items, where a phone notes the place, are blank. The orientation is no part of those.

use satchel_io::{Error, ImageInfo, ImageTarget, Result, SinkWriter, Source, copy};
use std::ops::Range;

/// The `meta` box of a phone's photo has a few kilobytes.
const MAX_META_BYTES: u64 = 4 << 20;
/// `meta` follows `ftyp`, or lies behind a few other boxes.
const MAX_TOP_BOXES: usize = 64;
/// An offset of 0, and then a TIFF header with an empty directory.
const EMPTY_EXIF: &[u8] = b"\0\0\0\0MM\0*\0\0\0\x08";

/// Writes the copy, and describes it. Metadata is overwritten in place, so no offset changes.
pub(crate) fn clean(
    source: &dyn Source,
    target: ImageTarget,
    sink: &mut SinkWriter,
) -> Result<ImageInfo> {
    if source.size() > target.max_bytes {
        let message = format!("A HEIC image cannot be shrunk to {} bytes.", target.max_bytes);
        return Err(Error::too_large(message));
    }
    let (start, bytes) = find_meta(source)?.ok_or_else(damaged)?;
    let meta = Fields { bytes: &bytes, start }.skip(4).ok_or_else(damaged)?;
    let mut blanks = metadata(meta).ok_or_else(damaged)?;
    let (width, height) = largest_size(meta).ok_or_else(damaged)?;
    blanks.sort_by_key(|(range, _)| range.start);
    let mut done = 0;
    for (range, filler) in blanks {
        if range.start < done || range.end > source.size() {
            return Err(damaged());
        }
        copy(source, done..range.start, |bytes| sink.put(bytes))?;
        let mut filler = filler.iter().copied().chain(std::iter::repeat(0));
        copy(source, range.clone(), |bytes| {
            sink.put(&filler.by_ref().take(bytes.len()).collect::<Vec<_>>())
        })?;
        done = range.end;
    }
    copy(source, done..source.size(), |bytes| sink.put(bytes))?;
    Ok(ImageInfo { mime_type: media::HEIC.into(), width, height, plain: true })
}

fn damaged() -> Error {
    Error::corrupt("The HEIC image is cut off or damaged.")
}

/// Where the content of the `meta` box starts, and that content.
fn find_meta(source: &dyn Source) -> Result<Option<(u64, Vec<u8>)>> {
    let mut start = 0;
    for _ in 0..MAX_TOP_BOXES {
        let bytes = source.read(start, 16)?;
        let mut fields = Fields { bytes: &bytes, start };
        let Some((kind, length)) = fields.box_header() else { break };
        if kind == b"meta" && length <= MAX_META_BYTES {
            return Ok(Some((fields.start, source.read(fields.start, length as usize)?)));
        }
        start = fields.start.saturating_add(length).min(source.size());
    }
    Ok(None)
}

/// The ranges of the file that hold metadata, each with the bytes that its blank starts with. The
/// box `iinf` says which items those are, and `iloc` where each item's extents lie.
fn metadata(meta: Fields) -> Option<Vec<(Range<u64>, &'static [u8])>> {
    let items = metadata_items(meta.child(b"iinf")?)?;
    let mut locations = meta.child(b"iloc")?;
    let version = locations.version()?;
    let sizes = locations.number(2)?;
    let [offset_size, length_size, base_size, index_size] =
        [12, 8, 4, 0].map(|shift| (sizes >> shift & 15) as usize);
    let id_size = if version < 2 { 2 } else { 4 };
    let data_in_meta = meta.child(b"idat");
    let mut blanks = Vec::new();
    for _ in 0..locations.number(id_size)? {
        let id = locations.number(id_size)?;
        let is_in_meta = version > 0 && locations.number(2)? & 15 == 1;
        locations.take(2)?;
        let origin = if is_in_meta { data_in_meta?.start } else { 0 };
        let base = origin.checked_add(locations.number(base_size)?)?;
        let mut filler = items.binary_search_by_key(&id, |(id, _)| *id).ok().map(|at| items[at].1);
        // Extents without a length could be repeated at no cost in bytes.
        for _ in 0..locations.number(2).filter(|_| length_size > 0)? {
            locations.take(if version > 0 { index_size } else { 0 })?;
            let start = base.checked_add(locations.number(offset_size)?)?;
            let end = start.checked_add(locations.number(length_size)?)?;
            blanks.extend(filler.as_mut().map(|filler| (start..end, std::mem::take(filler))));
        }
    }
    Some(blanks)
}

/// The ids of the Exif and XMP items in order, each with what it is to start with.
fn metadata_items(mut list: Fields) -> Option<Vec<(u64, &'static [u8])>> {
    let count_size = if list.version()? == 0 { 2 } else { 4 };
    let mut items = Vec::new();
    for (_, mut entry) in list.skip(count_size)?.boxes() {
        let id_size = if entry.version()? < 3 { 2 } else { 4 };
        let id = entry.number(id_size)?;
        match entry.skip(2)?.take(4)? {
            b"Exif" => items.push((id, EMPTY_EXIF)),
            b"mime" => items.push((id, &[][..])),
            _ => {}
        }
    }
    items.sort_unstable();
    Some(items)
}

/// The other sizes are those of tiles and thumbnails.
fn largest_size(meta: Fields) -> Option<(u32, u32)> {
    let properties = meta.child(b"iprp")?.child(b"ipco")?.boxes();
    let size = |(_, extent): (_, Fields)| {
        let mut extent = extent.skip(4)?;
        Some((extent.number(4)? as u32, extent.number(4)? as u32))
    };
    properties.filter(|(kind, _)| *kind == b"ispe").filter_map(size).max()
}

/// Bytes that are read from the front, and where they start in the file.
#[derive(Clone, Copy)]
struct Fields<'a> {
    bytes: &'a [u8],
    start: u64,
}

impl<'a> Fields<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        let (taken, rest) = self.bytes.split_at_checked(length)?;
        *self = Self { bytes: rest, start: self.start + length as u64 };
        Some(taken)
    }

    fn skip(mut self, length: usize) -> Option<Self> {
        self.take(length).map(|_| self)
    }

    fn number(&mut self, length: usize) -> Option<u64> {
        Some(self.take(length)?.iter().fold(0, |number, byte| number << 8 | u64::from(*byte)))
    }

    /// Also passes the flags that follow it.
    fn version(&mut self) -> Option<u64> {
        Some(self.number(4)? >> 24)
    }

    /// A box's type, and the length of its content.
    fn box_header(&mut self) -> Option<(&'a [u8], u64)> {
        let (size, kind) = (self.number(4)?, self.take(4)?);
        let length = if size == 1 { self.number(8)?.checked_sub(16) } else { size.checked_sub(8) };
        Some((kind, length?))
    }

    fn boxes(mut self) -> impl Iterator<Item = (&'a [u8], Self)> {
        std::iter::from_fn(move || {
            let (kind, length) = self.box_header()?;
            let start = self.start;
            Some((kind, Self { bytes: self.take(length.try_into().ok()?)?, start }))
        })
    }

    fn child(self, wanted: &[u8]) -> Option<Self> {
        self.boxes().find(|(kind, _)| *kind == wanted).map(|(_, content)| content)
    }
}
