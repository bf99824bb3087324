//! The fields of one event of a `text/event-stream`.

use satchel_io::{Result, Source};
use std::{mem, ops::Range, rc::Rc};

const BOM: &[u8] = "\u{feff}".as_bytes();
/// A snapshot is read in many blocks, and each must not cost a pass over all of it.
const BOOKMARK_EVERY_BYTES: usize = 64 << 10;

/// The lines that are not `data` fields, without their breaks.
pub(super) fn other_fields(event: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines(event, 0).filter(|line| data_value(event, line).is_none()).map(|line| &event[line])
}

/// An event's `data` fields, joined without a copy.
pub(super) struct Data {
    event: Rc<Vec<u8>>,
    size: usize,
    /// Where reading can start: a value's offset in the data, and its place in the event.
    bookmarks: Vec<(usize, Range<usize>)>,
}

impl Data {
    pub fn of(event: Rc<Vec<u8>>) -> Self {
        let (mut size, mut bookmarks) = (0, Vec::<(usize, Range<usize>)>::new());
        for value in values(&event, 0) {
            if bookmarks.last().is_none_or(|(_, last)| value.end - last.end > BOOKMARK_EVERY_BYTES)
            {
                bookmarks.push((size, value.clone()));
            }
            size += value.len();
        }
        Self { event, size, bookmarks }
    }
}

impl Source for Data {
    fn size(&self) -> u64 {
        self.size as u64
    }

    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        let offset = offset.min(self.size()) as usize;
        let passed = self.bookmarks.partition_point(|(start, _)| *start <= offset);
        let Some((start, first)) = self.bookmarks[..passed].last() else { return Ok(Vec::new()) };
        let (mut bytes, mut skip) = (Vec::new(), offset - start);
        for value in [first.clone()].into_iter().chain(values(&self.event, first.end)) {
            let rest = self.event[value.clone()].get(skip..).unwrap_or_default();
            skip = skip.saturating_sub(value.len());
            bytes.extend_from_slice(&rest[..rest.len().min(length - bytes.len())]);
            if bytes.len() == length {
                break;
            }
        }
        Ok(bytes)
    }
}

fn values(event: &[u8], from: usize) -> impl Iterator<Item = Range<usize>> {
    lines(event, from).filter_map(|line| data_value(event, &line))
}

/// The lines that are not blank, without their breaks. `from` is where one starts.
fn lines(event: &[u8], from: usize) -> impl Iterator<Item = Range<usize>> {
    let mut start = if from == 0 && event.starts_with(BOM) { BOM.len() } else { from };
    let breaks = memchr::memchr2_iter(b'\n', b'\r', &event[from..]).map(move |at| from + at);
    let ends = breaks.chain([event.len()]);
    ends.map(move |end| mem::replace(&mut start, end + 1)..end).filter(|line| !line.is_empty())
}

/// The value of a `data` field. Its line break is kept: to JSON any is white space.
fn data_value(event: &[u8], line: &Range<usize>) -> Option<Range<usize>> {
    let value = event[line.clone()].strip_prefix(b"data:")?;
    let value = value.strip_prefix(b" ").unwrap_or(value);
    Some(line.end - value.len()..event.len().min(line.end + 1))
}
