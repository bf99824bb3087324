//! The joined `content.md` and its index, as they are written.

use satchel_document::index::{Entry, IndexWriter, Kind};
use satchel_io::names::CONTENT;
use satchel_io::{Folder, Result, SinkWriter};
use satchel_markdown::{Entries, Indexer, Reader, Syntax};

/// Inserted Markdown is indexed so much at a time, so that few of its entries are held at once.
const INDEXED_PIECE_BYTES: usize = 16 << 10;

/// Writes the Markdown and its entries in step, with a blank line on each side of an inserted
/// block.
pub(crate) struct Joined<'a> {
    file: SinkWriter,
    index: Option<IndexWriter<'a>>,
    line: u64,
    /// The last entry. More of its text may follow.
    last: Option<Entry>,
    /// Where the table that is being copied starts in the text that it comes from.
    source_table_start: Option<u64>,
    /// Where that table starts here.
    table_start: u64,
    /// Line feeds at the end of the file; its start counts as a blank line.
    line_feeds: usize,
    is_after_block: bool,
}

impl<'a> Joined<'a> {
    pub fn new(folder: &dyn Folder, index: Option<IndexWriter<'a>>) -> Result<Self> {
        let file = SinkWriter::new(folder.create(CONTENT)?);
        Ok(Self {
            file,
            index,
            line: 1,
            last: None,
            source_table_start: None,
            table_start: 0,
            line_feeds: 2,
            is_after_block: false,
        })
    }

    /// Starts a copy of another text's entry, with the first of its bytes.
    pub fn begin(&mut self, entry: &Entry, bytes: &[u8]) -> Result<()> {
        self.end_inserted_block(bytes)?;
        let start = self.file.size();
        let begins_table = entry.table_start == Some(entry.span.start);
        if begins_table || entry.table_start != self.source_table_start {
            self.source_table_start = entry.table_start;
            self.table_start = start;
        }
        let table_start = entry.table_start.map(|_| self.table_start);
        self.push(Entry { span: start..start, line: self.line, table_start, ..entry.clone() })?;
        self.extend(bytes)
    }

    /// Adds to the last entry's text.
    pub fn extend(&mut self, bytes: &[u8]) -> Result<()> {
        self.put(bytes)?;
        if let Some(last) = &mut self.last {
            last.span.end = self.file.size();
        }
        Ok(())
    }

    /// Inserts Markdown, on the page of what stands before it.
    pub fn block(&mut self, markdown: &str) -> Result<()> {
        self.begin_inserted_block()?;
        let page = self.last.as_ref().and_then(|last| last.page);
        let mut indexer = Indexer::new(Syntax::Markdown, self.file.size(), self.line, page);
        for piece in markdown.as_bytes().chunks(INDEXED_PIECE_BYTES).chain([&b"\n"[..]]) {
            self.put(piece)?;
            indexer.feed(piece).into_iter().try_for_each(|entry| self.push(entry))?;
        }
        self.is_after_block = true;
        indexer.finish().into_iter().try_for_each(|entry| self.push(entry))
    }

    /// As [`block`](Self::block), for Markdown that has its entries.
    pub fn indexed_block(&mut self, reader: &Reader) -> Result<()> {
        self.begin_inserted_block()?;
        let page = self.last.as_ref().and_then(|last| last.page);
        for entry in reader.entries() {
            let entry = Entry { page, ..entry? };
            self.begin(&entry, &reader.bytes(entry.span.clone())?)?;
            self.put(&reader.bytes(entry.span.end..entry.next)?)?;
        }
        self.is_after_block = true;
        Ok(())
    }

    /// Inserts the heading under which a member's text follows.
    pub fn member_heading(&mut self, markdown: &str, title: String) -> Result<()> {
        self.begin_inserted_block()?;
        self.begin(&Entry { kind: Kind::Member, title, ..Entry::default() }, markdown.as_bytes())?;
        self.is_after_block = true;
        Ok(())
    }

    /// Writes what lies between entries.
    pub fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.end_inserted_block(bytes)?;
        let trailing = bytes.iter().rev().take_while(|byte| **byte == b'\n').count();
        self.line_feeds = trailing + if trailing == bytes.len() { self.line_feeds } else { 0 };
        self.line += memchr::memchr_iter(b'\n', bytes).count() as u64;
        self.file.put(bytes)
    }

    /// Makes the files appear, and returns the size of the Markdown.
    pub fn finish(mut self, needs_index: bool) -> Result<u64> {
        // An entry reaches the index only when another follows it.
        self.push(Entry::default())?;
        let size = self.file.finish()?;
        if let Some(index) = self.index.filter(|index| needs_index || index.is_worth_keeping()) {
            index.finish(size)?;
        }
        Ok(size)
    }

    fn begin_inserted_block(&mut self) -> Result<()> {
        self.is_after_block = false;
        self.put(&b"\n\n"[self.line_feeds.min(2)..])
    }

    fn end_inserted_block(&mut self, next: &[u8]) -> Result<()> {
        match next.first() {
            Some(first) if std::mem::take(&mut self.is_after_block) && *first != b'\n' => {
                self.put(b"\n")
            }
            _ => Ok(()),
        }
    }

    fn push(&mut self, entry: Entry) -> Result<()> {
        match (self.last.replace(entry), &mut self.index) {
            (Some(done), Some(index)) => index.push(done),
            _ => Ok(()),
        }
    }
}

/// Copies a text to the joined file, a stretch at a time, and keeps its entries.
pub(crate) struct Copier<'a> {
    reader: &'a Reader<'a>,
    entries: Entries<'a>,
    entry: Entry,
    /// How far the text has been copied or skipped.
    position: u64,
    /// Whether the joined file's last entry is `entry`.
    is_begun: bool,
}

impl<'a> Copier<'a> {
    pub fn new(reader: &'a Reader<'a>) -> Self {
        Self {
            reader,
            entries: reader.entries(),
            entry: Entry::default(),
            position: 0,
            is_begun: false,
        }
    }

    /// `change` sees the bytes of each entry.
    pub fn copy_to(
        &mut self,
        end: u64,
        out: &mut Joined,
        change: impl Fn(Vec<u8>) -> Vec<u8>,
    ) -> Result<()> {
        while self.position < end.min(self.reader.size()) {
            if self.position >= self.entry.next {
                let Some(entry) = self.entries.next().transpose()? else { break };
                (self.entry, self.is_begun) = (entry, false);
                continue;
            }
            let is_in_text = self.position < self.entry.span.end;
            let stop = end.min(if is_in_text { self.entry.span.end } else { self.entry.next });
            let bytes = self.reader.bytes(self.position..stop)?;
            match is_in_text {
                false => out.put(&bytes)?,
                true if self.is_begun && !out.is_after_block => out.extend(&change(bytes))?,
                true => out.begin(&self.entry, &change(bytes))?,
            }
            (self.position, self.is_begun) = (stop, true);
        }
        Ok(())
    }

    pub fn skip(&mut self, length: u64) {
        self.position += length;
    }
}
