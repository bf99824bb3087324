//! Makes the index's entries of what the writer has just written.

use crate::indexer::part_length;
use crate::{Indexer, Syntax};
use satchel_document::Origin;
use satchel_document::index::{Entry, IndexWriter, Kind, MAX_ENTRY_BYTES, RUN_BYTES};
use satchel_io::Result;

/// Leaves room in an entry for a run before this text, and for what the pipeline adds to it.
const PART_BYTES: usize = MAX_ENTRY_BYTES as usize / 2;

/// It is shown every byte of the Markdown, in order.
pub(crate) struct Recorder<'a> {
    index: Option<IndexWriter<'a>>,
    /// The place of the next byte.
    offset: u64,
    line: u64,
    pub page: Option<u32>,
    /// Rows that more may join.
    rows: Option<Entry>,
    /// For text that is written as it came, with the origin of its first block.
    indexer: Option<(Indexer, Origin)>,
}

impl<'a> Recorder<'a> {
    pub fn new(index: Option<IndexWriter<'a>>) -> Self {
        Self { index, offset: 0, line: 1, page: None, rows: None, indexer: None }
    }

    /// The end of `buffer` that has not been recorded yet. The buffer starts at `start` in the
    /// Markdown.
    pub fn unseen<'b>(&self, buffer: &'b str, start: u64) -> &'b str {
        &buffer[(self.offset - start) as usize..]
    }

    /// The blank line between two blocks.
    pub fn gap(&mut self) {
        self.offset += 1;
        self.line += 1;
    }

    /// A block, which `markdown` holds whole. `entry` has all but its place.
    pub fn block(&mut self, markdown: &str, mut entry: Entry) -> Result<()> {
        let mut rest = markdown.as_bytes();
        while !rest.is_empty() {
            let (part, after) = rest.split_at(part_length(rest, PART_BYTES));
            let kind =
                if entry.kind.heading_level().is_some() { Kind::Paragraph } else { entry.kind };
            let next = Entry { kind, table_start: entry.table_start, ..Entry::default() };
            let (start, line, page) = (self.offset, self.line, self.page);
            self.pass(part);
            self.push(Entry { span: start..self.offset, line, page, ..entry })?;
            (entry, rest) = (next, after);
        }
        Ok(())
    }

    /// A row of the table that starts at `table_start`. The header has two lines.
    pub fn row(&mut self, markdown: &str, table_start: u64, origin: &Origin) -> Result<()> {
        let (start, line, page) = (self.offset, self.line, self.page);
        if self.rows.as_ref().is_some_and(|rows| start - rows.span.start >= RUN_BYTES) {
            self.end_block()?;
        }
        let new = || Entry {
            kind: Kind::Table,
            span: start..start,
            line,
            page,
            table_start: Some(table_start),
            ..Entry::default()
        };
        if markdown.len() > PART_BYTES {
            self.end_block()?;
            return self.block(markdown, Entry { origin: origin.clone(), ..new() });
        }
        self.offset += markdown.len() as u64;
        self.line += 1 + u64::from(start == table_start);
        let rows = self.rows.get_or_insert_with(new);
        rows.span.end = self.offset;
        rows.origin.extend(origin);
        Ok(())
    }

    pub fn begin_verbatim(&mut self, origin: &Origin) {
        let indexer = Indexer::new(Syntax::Markdown, self.offset, self.line, self.page);
        self.indexer = self.index.is_some().then(|| (indexer, origin.clone()));
    }

    pub fn verbatim(&mut self, markdown: &str) -> Result<()> {
        self.pass(markdown.as_bytes());
        let Some((mut indexer, mut origin)) = self.indexer.take() else { return Ok(()) };
        self.push_found(indexer.feed(markdown.as_bytes()), &mut origin)?;
        self.indexer = Some((indexer, origin));
        Ok(())
    }

    /// Ends the rows or the verbatim text.
    pub fn end_block(&mut self) -> Result<()> {
        if let Some((indexer, mut origin)) = self.indexer.take() {
            self.push_found(indexer.finish(), &mut origin)?;
        }
        self.rows.take().map_or(Ok(()), |rows| self.push(rows))
    }

    pub fn into_index(self) -> Option<IndexWriter<'a>> {
        self.index
    }

    fn push_found(&mut self, found: Vec<Entry>, origin: &mut Origin) -> Result<()> {
        found
            .into_iter()
            .try_for_each(|it| self.push(Entry { origin: std::mem::take(origin), ..it }))
    }

    fn pass(&mut self, bytes: &[u8]) {
        self.offset += bytes.len() as u64;
        self.line += memchr::memchr_iter(b'\n', bytes).count() as u64;
    }

    fn push(&mut self, entry: Entry) -> Result<()> {
        self.index.as_mut().map_or(Ok(()), |index| index.push(entry))
    }
}
