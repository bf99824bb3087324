//! The block cache: turns a parser's many small reads into few large ones.

use crate::{Error, Result, Source, TRANSFER_BYTES};
use std::cell::RefCell;
use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::rc::Rc;

/// A jump reads this much. Little, so that the text between large images costs few bytes.
const FIRST_READ: usize = 32 << 10;
/// The cache holds so many of its largest blocks.
const BLOCKS: usize = 4;

/// A run of the source's bytes.
struct Block {
    start: u64,
    bytes: Vec<u8>,
}

impl Block {
    fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    fn rest_from(&self, offset: u64) -> &[u8] {
        let skip = offset.checked_sub(self.start).and_then(|skip| usize::try_from(skip).ok());
        skip.and_then(|skip| self.bytes.get(skip..)).unwrap_or_default()
    }
}

/// Caches blocks of a source. A read that carries on from a cached block doubles in size, up to
/// [`TRANSFER_BYTES`], so streaming makes few host calls while seeking reads few bytes.
pub struct BlockCache<'a> {
    source: &'a dyn Source,
    size: u64,
    /// The most that one read fetches. A file up to this size is fetched whole.
    max_block: usize,
    /// Least recently used first.
    blocks: RefCell<Vec<Rc<Block>>>,
}

impl<'a> BlockCache<'a> {
    pub fn new(source: &'a dyn Source) -> Self {
        Self { source, size: source.size(), max_block: TRANSFER_BYTES, blocks: RefCell::default() }
    }

    /// A cache that takes a quarter of the memory, and four times the reads.
    pub fn small(source: &'a dyn Source) -> Self {
        Self { max_block: TRANSFER_BYTES / 4, ..Self::new(source) }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// The source itself, for large reads that would only flush the cache.
    pub fn source(&self) -> &'a dyn Source {
        self.source
    }

    /// A reader that starts at `offset`. Readers are cheap, and many may be open at once.
    pub fn reader(&self, offset: u64) -> SourceReader<'_> {
        SourceReader { cache: self, position: offset, block: None }
    }

    /// Up to `length` bytes from `offset`; fewer only at the end of the source.
    pub fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        let length = self.size.saturating_sub(offset).min(length as u64) as usize;
        let mut bytes = Vec::with_capacity(length);
        while bytes.len() < length {
            let (at, missing) = (offset + bytes.len() as u64, length - bytes.len());
            let block = self.block_at(at, missing)?;
            let rest = block.rest_from(at);
            bytes.extend_from_slice(&rest[..rest.len().min(missing)]);
        }
        Ok(bytes)
    }

    /// The block that holds `offset`, which must lie inside the source.
    fn block_at(&self, offset: u64, wanted: usize) -> Result<Rc<Block>> {
        let mut blocks = self.blocks.borrow_mut();
        let block = match blocks.iter().rposition(|block| !block.rest_from(offset).is_empty()) {
            Some(index) => blocks.remove(index),
            None => {
                let (start, length) = self.plan(&blocks, offset, wanted);
                let mut held: usize = blocks.iter().map(|block| block.bytes.len()).sum();
                while held + length > BLOCKS * self.max_block {
                    held -= blocks.remove(0).bytes.len();
                }
                let block = Block { start, bytes: self.source.read(start, length)? };
                if block.end() <= offset {
                    return Err(Error::storage("The file is shorter than its recorded size."));
                }
                Rc::new(block)
            }
        };
        blocks.push(Rc::clone(&block));
        Ok(block)
    }

    fn plan(&self, blocks: &[Rc<Block>], offset: u64, wanted: usize) -> (u64, usize) {
        if self.size <= self.max_block as u64 {
            return (0, self.size as usize);
        }
        let aligned = offset - offset % FIRST_READ as u64;
        let before = blocks.iter().rfind(|block| (aligned..=offset).contains(&block.end()));
        let (start, ahead) = match before {
            Some(block) => (block.end(), block.bytes.len() * 2),
            None => (aligned, FIRST_READ),
        };
        let needed = ((offset - start) as usize).saturating_add(wanted).min(self.max_block);
        let length = ahead.max(needed).next_multiple_of(FIRST_READ).min(self.max_block);
        let next_cached = blocks.iter().map(|block| block.start).filter(|&at| at > offset).min();
        (start, (next_cached.unwrap_or(self.size) - start).min(length as u64) as usize)
    }
}

/// `Read`, `BufRead` and `Seek` over a [`BlockCache`]. `fill_buf` lends the cached block itself.
#[derive(Clone)]
pub struct SourceReader<'a> {
    cache: &'a BlockCache<'a>,
    position: u64,
    block: Option<Rc<Block>>,
}

impl SourceReader<'_> {
    pub fn position(&self) -> u64 {
        self.position
    }
}

impl BufRead for SourceReader<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let at = self.position;
        let is_spent = self.block.as_ref().is_none_or(|block| block.rest_from(at).is_empty());
        if is_spent && at < self.cache.size {
            self.block = Some(self.cache.block_at(at, 1)?);
        }
        Ok(self.block.as_ref().map_or(&[], |block| block.rest_from(at)))
    }

    fn consume(&mut self, amount: usize) {
        self.position += amount as u64;
    }
}

impl Read for SourceReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl Seek for SourceReader<'_> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(step) => self.cache.size.checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
