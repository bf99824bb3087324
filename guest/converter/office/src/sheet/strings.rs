//! A workbook's shared strings. Each costs two bytes beyond its text, which past a bound lies in a
//! scratch file.

use satchel_draft::Draft;
use satchel_io::{Budget, Error, Folder, Result, SinkWriter, Source};
use std::{cell::RefCell, ops::Range};

/// Strings are kept in pages of exact size: one buffer would double as it grows.
const STRINGS_PER_PAGE: usize = 1024;
/// The first strings are the most used, since a workbook lists them as they first occur.
const HELD_BYTES: usize = 16 << 20;
/// A string counts as at least so much, which bounds what stays in memory of those that spill.
const MIN_STRING_BYTES: usize = 64;
/// Cells use the other strings mostly in the order of the list, so they are read back in windows.
const WINDOW_BYTES: u64 = 256 << 10;
/// What a call to the host is taken to cost.
const READ_WORK: u64 = 1000;
const SPILLED: &str = "strings";

/// The strings of one page. Their end offsets take two bytes each: `ends` has the low bits, and the
/// high bits are the number of `carries` up to that string.
#[derive(Clone, Default)]
struct Page {
    /// Where its text starts, in that of all pages.
    start: u64,
    /// As much as is held of that.
    text: String,
    length: usize,
    /// The low 16 bits of the offset at which each string ends.
    ends: Vec<u16>,
    /// For each 64 KiB of text, the string that reaches it.
    carries: Vec<u16>,
}

impl Page {
    fn push(&mut self, length: usize) {
        self.length += length;
        self.carries.resize(self.length >> 16, self.ends.len() as u16);
        self.ends.push(self.length as u16);
    }

    #[inline]
    fn range(&self, slot: usize) -> Option<Range<usize>> {
        let end = |slot: usize| {
            let high = self.carries.partition_point(|carry| usize::from(*carry) <= slot);
            Some(high << 16 | usize::from(*self.ends.get(slot)?))
        };
        Some(slot.checked_sub(1).map_or(Some(0), end)?..end(slot)?)
    }
}

pub struct SharedStrings {
    full: Vec<Page>,
    open: Page,
    bytes_left: u64,
    held_bytes: u64,
    scratch: Box<dyn Folder>,
    writer: Option<SinkWriter>,
    spilled: Option<Spilled>,
}

struct Spilled {
    file: Box<dyn Source>,
    window: RefCell<Window>,
}

/// The part of the scratch file that was last read.
#[derive(Default)]
struct Window {
    offset: u64,
    bytes: Vec<u8>,
    /// Where the last string ended that was not in it. One that starts there moves the window.
    last_end: u64,
}

impl SharedStrings {
    pub fn new(draft: &Draft) -> Result<Self> {
        Ok(Self::in_folder(draft.scratch()?, draft.options.limits.office.max_shared_string_bytes))
    }

    fn in_folder(scratch: Box<dyn Folder>, bytes_left: u64) -> Self {
        let (full, open, writer, spilled) = Default::default();
        Self { full, open, bytes_left, held_bytes: 0, scratch, writer, spilled }
    }

    pub fn push(&mut self, text: &str) -> Result<()> {
        let message = "The workbook has more text than allowed (maxSharedStringBytes).";
        let left = self.bytes_left.checked_sub(text.len().max(MIN_STRING_BYTES) as u64);
        self.bytes_left = left.ok_or_else(|| Error::limit_exceeded(message))?;
        if self.writer.is_none() && self.held_bytes as usize + text.len() > HELD_BYTES {
            self.writer = Some(SinkWriter::new(self.scratch.create(SPILLED)?));
        }
        match &mut self.writer {
            Some(writer) => writer.put(text.as_bytes())?,
            None => {
                self.open.text.push_str(text);
                self.held_bytes += text.len() as u64;
            }
        }
        self.open.push(text.len());
        if self.open.ends.len() == STRINGS_PER_PAGE {
            self.full.push(self.open.clone());
            self.open.start += std::mem::take(&mut self.open.length) as u64;
            self.open.text.clear();
            self.open.ends.clear();
            self.open.carries.clear();
        }
        Ok(())
    }

    /// Call it between the last `push` and the first `get`.
    pub fn finish(&mut self) -> Result<()> {
        if let Some(writer) = self.writer.take() {
            writer.finish()?;
            self.spilled =
                Some(Spilled { file: self.scratch.open(SPILLED)?, window: RefCell::default() });
        }
        Ok(())
    }

    /// A string that is not held is read into `buffer`.
    #[inline]
    pub fn get<'a>(
        &'a self,
        index: usize,
        buffer: &'a mut String,
        budget: &Budget,
    ) -> Result<&'a str> {
        let missing = || Error::corrupt("A cell refers to text that the workbook lacks.");
        let (number, slot) = (index / STRINGS_PER_PAGE, index % STRINGS_PER_PAGE);
        let page = self.full.get(number).or((number == self.full.len()).then_some(&self.open));
        let (page, range) = page.and_then(|it| Some((it, it.range(slot)?))).ok_or_else(missing)?;
        if let Some(text) = page.text.get(range.clone()) {
            return Ok(text);
        }
        let start = page.start + range.start as u64 - self.held_bytes;
        *buffer = self.spilled.as_ref().ok_or_else(missing)?.read(start, range.len(), budget)?;
        Ok(buffer)
    }
}

impl Spilled {
    #[cold]
    fn read(&self, start: u64, length: usize, budget: &Budget) -> Result<String> {
        let Window { offset, bytes, last_end } = &mut *self.window.borrow_mut();
        let end = start + length as u64;
        if start < *offset || end > *offset + bytes.len() as u64 {
            let is_next = start == std::mem::replace(last_end, end)
                || (*offset..=*offset + bytes.len() as u64).contains(&start);
            budget.spend(READ_WORK + if is_next { WINDOW_BYTES / 16 } else { 0 })?;
            if !is_next {
                return Ok(String::from_utf8_lossy(&self.file.read(start, length)?).into());
            }
            (*offset, *bytes) = (start, self.file.read(start, length.max(WINDOW_BYTES as usize))?);
        }
        let text = bytes.get((start - *offset) as usize..(end - *offset) as usize);
        Ok(String::from_utf8_lossy(text.unwrap_or_default()).into())
    }
}

impl Drop for SharedStrings {
    fn drop(&mut self) {
        // If the store fails, so does the rest of the conversion.
        if self.spilled.take().is_some() {
            _ = self.scratch.remove("");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use satchel_io::{Limits, memory::MemoryFolder};

    #[test]
    fn strings_of_any_length_come_back_in_any_order_held_or_spilled() {
        let text = |index: usize| {
            format!("{index}é").repeat(if index % 300 == 7 { 600_000 } else { index % 40 })
        };
        let (folder, budget) = (MemoryFolder::default(), Budget::unwatched(&Limits::default()));
        let mut strings = SharedStrings::in_folder(Box::new(folder.clone()), u64::MAX);
        (0..2500).for_each(|index| strings.push(&text(index)).unwrap());
        strings.finish().unwrap();
        assert_eq!(folder.list("").unwrap().len(), 1);
        let get = |index| strings.get(index, &mut String::new(), &budget).map(String::from);
        let mut indices = (0..2500).chain((0..2500).map(|step| step * 997 % 2500));
        assert!(indices.all(|index| get(index).unwrap() == text(index)));
        assert!(get(2500).is_err() && get(9000).is_err());
        drop(strings);
        assert_eq!(folder.list("").unwrap(), []);
    }
}
