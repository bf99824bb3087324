//! Reads a text by its entries: from its index as far as that is sound, and else from the indexer.

use crate::{Indexer, Syntax};
use satchel_document::index::{Entry, Index, IndexWriter, Segment};
use satchel_io::{BlockCache, Folder, Result, Source};
use std::collections::VecDeque;
use std::ops::Range;

/// The indexer is fed so much at a time.
const STEP_BYTES: u64 = 16 << 10;

pub struct Reader<'a> {
    text: BlockCache<'a>,
    syntax: Syntax,
    index: Option<Index<'a>>,
}

impl<'a> Reader<'a> {
    /// An `index` that is not this text's is left aside.
    pub fn new(
        text: &'a dyn Source,
        syntax: Syntax,
        index: Option<&'a dyn Source>,
    ) -> Result<Self> {
        let index = index.map(|file| Index::open(file, text.size())).transpose()?.flatten();
        Ok(Self { text: BlockCache::small(text), syntax, index })
    }

    pub fn size(&self) -> u64 {
        self.text.size()
    }

    pub fn has_index(&self) -> bool {
        self.index.is_some()
    }

    pub fn entries(&self) -> Entries<'_> {
        self.entries_in(|_| true)
    }

    /// At least the entries of the segments that are wanted. Without an index, all of them.
    pub fn entries_in(&self, is_wanted: impl Fn(&Segment) -> bool) -> Entries<'_> {
        let segments = self.index.iter().flat_map(Index::segments).filter(|it| is_wanted(it));
        let whole = || (Indexer::new(self.syntax, 0, 1, None), 0..self.size());
        Entries {
            reader: self,
            segments: segments.collect(),
            indexing: self.index.is_none().then(whole),
            ready: VecDeque::new(),
        }
    }

    /// The bytes of an entry, or of another short range.
    pub fn bytes(&self, range: Range<u64>) -> Result<Vec<u8>> {
        self.text.read(range.start, range.end.saturating_sub(range.start) as usize)
    }

    /// The same as text. Bytes that are not UTF-8 are replaced.
    pub fn text(&self, range: Range<u64>) -> Result<String> {
        let text = String::from_utf8(self.bytes(range)?);
        Ok(text.unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned()))
    }

    /// Writes the text's index to a file.
    pub fn write_index(&self, folder: &dyn Folder, path: &str) -> Result<()> {
        let mut index = IndexWriter::new(folder, path);
        self.entries().try_for_each(|entry| index.push(entry?))?;
        index.finish(self.size())
    }
}

/// Entries in the order of the text.
pub struct Entries<'a> {
    reader: &'a Reader<'a>,
    segments: VecDeque<&'a Segment>,
    /// With the part of the text that it has yet to see.
    indexing: Option<(Indexer, Range<u64>)>,
    ready: VecDeque<Entry>,
}

impl Entries<'_> {
    /// Whether it found any more to read.
    fn refill(&mut self) -> Result<bool> {
        if let Some((mut indexer, rest)) = self.indexing.take() {
            let step_end = rest.end.min(rest.start + STEP_BYTES);
            let mut found = indexer.feed(&self.reader.bytes(rest.start..step_end)?);
            if step_end < rest.end {
                self.indexing = Some((indexer, step_end..rest.end));
            } else {
                found.extend(indexer.finish());
            }
            for entry in found {
                if let Some(last) = self.ready.back_mut() {
                    last.next = entry.span.start;
                }
                self.ready.push_back(Entry { next: rest.end, ..entry });
            }
            return Ok(true);
        }
        let (Some(index), Some(segment)) = (&self.reader.index, self.segments.pop_front()) else {
            return Ok(false);
        };
        match index.entries(segment)? {
            Some(entries) => self.ready.extend(entries),
            None => {
                let Segment { span, lines, pages, .. } = segment;
                let page = Some(*pages.start()).filter(|page| *page > 0);
                let indexer = Indexer::new(self.reader.syntax, span.start, *lines.start(), page);
                self.indexing = Some((indexer, span.clone()));
            }
        }
        Ok(true)
    }
}

impl Iterator for Entries<'_> {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        // While the indexer runs, an entry waits for the start of the next.
        while self.ready.len() <= usize::from(self.indexing.is_some()) {
            match self.refill() {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
