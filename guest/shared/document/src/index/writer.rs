//! Writes an index as its entries come. It holds the directory and one buffer.

use super::codec::{Previous, put, put_entry};
use super::{Entry, MARK};
use crate::Origin;
use satchel_io::{Folder, Result, SinkWriter};

/// A segment ends once it covers this much text, or takes this much itself.
const SEGMENT_BYTES: u64 = 32 << 10;
/// A block of more lines than this keeps a box for each few of them.
const MAX_AREAS: usize = 2000;

pub struct IndexWriter<'a> {
    folder: &'a dyn Folder,
    path: &'a str,
    /// Made when the first segment is full.
    file: Option<SinkWriter>,
    segment: Option<OpenSegment>,
    buffer: Vec<u8>,
    previous: Previous,
    directory: Vec<u8>,
    has_origins: bool,
}

struct OpenSegment {
    start: u64,
    line: u64,
    lowest_page: u32,
    highest_page: u32,
    has_headings: bool,
}

impl<'a> IndexWriter<'a> {
    pub fn new(folder: &'a dyn Folder, path: &'a str) -> Self {
        let (buffer, previous, directory) = Default::default();
        Self {
            folder,
            path,
            file: None,
            segment: None,
            buffer,
            previous,
            directory,
            has_origins: false,
        }
    }

    /// Entries come in the order of the text, and the first starts where the text does.
    pub fn push(&mut self, mut entry: Entry) -> Result<()> {
        let (start, page) = (entry.span.start, entry.page.unwrap_or(0));
        let covered = self.segment.as_ref().map_or(0, |open| start.saturating_sub(open.start));
        if covered.max(self.buffer.len() as u64) >= SEGMENT_BYTES {
            self.end_segment()?;
        }
        let segment = self.segment.get_or_insert_with(|| {
            self.previous = Previous { end: start, line: entry.line };
            let (lowest_page, highest_page) = (page, page);
            OpenSegment { start, line: entry.line, lowest_page, highest_page, has_headings: false }
        });
        segment.lowest_page = segment.lowest_page.min(page);
        segment.highest_page = segment.highest_page.max(page);
        segment.has_headings |= entry.kind.heading_level().is_some();
        self.has_origins |= entry.origin != Origin::NONE;

        let areas = &mut entry.origin.areas;
        if areas.len() > MAX_AREAS {
            let groups = areas.chunks(areas.len().div_ceil(MAX_AREAS));
            *areas = groups
                .filter_map(|lines| lines.iter().copied().reduce(crate::Area::union))
                .collect();
        }
        put_entry(&mut self.buffer, &entry, self.previous);
        self.previous = Previous { end: entry.span.end, line: entry.line };
        Ok(())
    }

    /// Whether the index would tell more, or sooner, than one short look at the text.
    pub fn is_worth_keeping(&self) -> bool {
        self.has_origins || self.file.is_some()
    }

    /// Makes the file appear. `text_size` is that of the text, by which a reader knows its index.
    pub fn finish(mut self, text_size: u64) -> Result<()> {
        self.end_segment()?;
        let mut file = self.take_file()?;
        let directory_start = file.size();
        file.put(&self.directory)?;
        file.put(&[directory_start.to_le_bytes(), text_size.to_le_bytes(), MARK].concat())?;
        file.finish().map(drop)
    }

    fn end_segment(&mut self) -> Result<()> {
        let Some(segment) = self.segment.take() else { return Ok(()) };
        let OpenSegment { start, line, lowest_page, highest_page, has_headings } = segment;
        let mut file = self.take_file()?;
        for number in
            [start, file.size(), line, lowest_page.into(), highest_page.into(), has_headings.into()]
        {
            put(&mut self.directory, number);
        }
        file.put(&self.buffer)?;
        self.buffer.clear();
        self.file = Some(file);
        Ok(())
    }

    fn take_file(&mut self) -> Result<SinkWriter> {
        self.file.take().map_or_else(|| self.folder.create(self.path).map(SinkWriter::new), Ok)
    }
}
