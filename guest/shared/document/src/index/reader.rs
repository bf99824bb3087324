//! Reads an index, and believes nothing in it that does not fit the text.

use super::codec::{Decoder, Previous};
use super::{Entry, FOOTER_BYTES, MARK, MAX_ENTRY_BYTES, Segment};
use satchel_io::{BlockCache, Result, Source};

/// Twice what the writer's fullest segment takes.
const MAX_SEGMENT_BYTES: u64 = 192 << 10;
/// Enough for the directory of over a gigabyte of text.
const MAX_DIRECTORY_BYTES: u64 = 768 << 10;

pub struct Index<'a> {
    file: BlockCache<'a>,
    segments: Vec<Segment>,
}

impl<'a> Index<'a> {
    /// None unless the file is the index of a text of this size. Only a store's fault is an error.
    pub fn open(file: &'a dyn Source, text_size: u64) -> Result<Option<Self>> {
        let file = BlockCache::small(file);
        let footer_start = file.size().saturating_sub(FOOTER_BYTES as u64);
        let footer = file.read(footer_start, FOOTER_BYTES)?;
        let directory_start = match footer.as_chunks().0 {
            [start, size, MARK] if u64::from_le_bytes(*size) == text_size => {
                u64::from_le_bytes(*start)
            }
            _ => return Ok(None),
        };
        let length = footer_start.checked_sub(directory_start);
        let Some(length) = length.filter(|length| *length <= MAX_DIRECTORY_BYTES) else {
            return Ok(None);
        };
        let directory = file.read(directory_start, length as usize)?;
        let segments = read_directory(Decoder(&directory), directory_start, text_size);
        Ok(segments.map(|segments| Self { file, segments }))
    }

    /// They cover the text from end to end.
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// A segment's entries, which cover it from end to end. None if they are damaged.
    pub fn entries(&self, segment: &Segment) -> Result<Option<Vec<Entry>>> {
        let length = segment.stored.end - segment.stored.start;
        if length > MAX_SEGMENT_BYTES {
            return Ok(None);
        }
        Ok(read_entries(Decoder(&self.file.read(segment.stored.start, length as usize)?), segment))
    }
}

fn read_directory(mut bytes: Decoder, stored_end: u64, text_size: u64) -> Option<Vec<Segment>> {
    let mut segments: Vec<Segment> = Vec::new();
    while !bytes.0.is_empty() {
        let (start, stored_start, line) = (bytes.number()?, bytes.number()?, bytes.number()?);
        if let Some(last) = segments.last_mut() {
            (last.span.end, last.stored.end) = (start, stored_start);
            last.lines = *last.lines.start()..=line;
        }
        segments.push(Segment {
            span: start..text_size,
            stored: stored_start..stored_end,
            lines: line..=u64::MAX,
            pages: bytes.small()?..=bytes.small()?,
            has_headings: bytes.number()? != 0,
        });
    }
    let is_sound =
        |it: &Segment| !(it.span.is_empty() || it.stored.is_empty() || it.lines.is_empty());
    let start = segments.first().map_or(text_size, |first| first.span.start);
    (start == 0 && segments.iter().all(is_sound)).then_some(segments)
}

fn read_entries(mut bytes: Decoder, segment: &Segment) -> Option<Vec<Entry>> {
    let mut previous = Previous { end: segment.span.start, line: *segment.lines.start() };
    let mut entries: Vec<Entry> = Vec::new();
    while !bytes.0.is_empty() {
        let entry = Entry { next: segment.span.end, ..bytes.entry(previous)? };
        if entry.span.is_empty() || entry.span.end > segment.span.end {
            return None;
        }
        if let Some(last) = entries.last_mut() {
            last.next = entry.span.start;
        }
        previous = Previous { end: entry.span.end, line: entry.line };
        entries.push(entry);
    }
    let is_bounded = |entry: &Entry| entry.next - entry.span.start <= MAX_ENTRY_BYTES;
    let is_whole = entries.first()?.span.start == segment.span.start;
    (is_whole && entries.iter().all(is_bounded)).then_some(entries)
}
