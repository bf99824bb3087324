//! Gives the library a row group's pages, unpacked here so that their memory is bounded.

use super::compression::unpack;
use bytes::Bytes;
use parquet::basic::Compression;
use parquet::bloom_filter::Sbbf;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::reader::{ChunkReader, Length, RowGroupReader, SerializedPageReader};
use parquet::record::reader::RowIter;
use parquet::schema::types::Type;
use satchel_io::Error;
use satchel_lent::{Reader, noted};
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub const PAGE_LIMIT: &str = "maxDecoderMemory";
/// What an entry of a dictionary takes once it is decoded, beside its bytes.
const ENTRY_BYTES: u64 = 20;
/// The library uses a reader only for the header of a page, so its buffer is small.
const PAGE_HEADER_BYTES: usize = 256;

/// The lent source, of which no more than `max_bytes` is read at once.
pub struct Lent {
    pub max_bytes: u64,
    pub limit: &'static str,
}

impl Length for Lent {
    fn len(&self) -> u64 {
        satchel_lent::size()
    }
}

impl ChunkReader for Lent {
    type T = io::BufReader<Reader>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        Ok(io::BufReader::with_capacity(PAGE_HEADER_BYTES, Reader(start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        if start.saturating_add(length as u64) > self.len() {
            return Err(ParquetError::EOF("A page lies past the end.".into()));
        } else if length as u64 > self.max_bytes {
            return Err(too_large(self.limit));
        }
        let mut bytes = vec![0; length];
        Reader(start).read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

pub fn too_large(limit: &str) -> ParquetError {
    let message = format!(
        "The Parquet file has more columns, or larger pages, than can be held ({limit}). Write it with fewer columns or smaller pages."
    );
    io::Error::from(noted(Error::limit_exceeded(message))).into()
}

pub struct Group<'a> {
    metadata: &'a RowGroupMetaData,
    /// The bytes that its columns may still take.
    room: Arc<AtomicU64>,
}

impl<'a> Group<'a> {
    pub fn new(metadata: &'a RowGroupMetaData, max_bytes: u64) -> Self {
        Self { metadata, room: Arc::new(max_bytes.into()) }
    }
}

impl RowGroupReader for Group<'_> {
    fn metadata(&self) -> &RowGroupMetaData {
        self.metadata
    }

    fn num_columns(&self) -> usize {
        self.metadata.num_columns()
    }

    fn get_column_page_reader(&self, index: usize) -> Result<Box<dyn PageReader>> {
        let column = self.metadata.column(index);
        let start = column.dictionary_page_offset().unwrap_or(column.data_page_offset());
        if start < 0 || column.compressed_size() < 0 {
            return Err(ParquetError::General("A column lies before the start.".into()));
        }
        // The library is told that nothing is compressed, so that it hands over each page as it is
        // stored.
        let as_stored =
            column.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build()?;
        let source = Arc::new(Lent { max_bytes: self.room.load(Relaxed) / 2, limit: PAGE_LIMIT });
        let stored =
            SerializedPageReader::new(source, &as_stored, self.metadata.num_rows() as usize, None)?;
        Ok(Box::new(Pages {
            stored,
            compression: column.compression(),
            room: Arc::clone(&self.room),
            held: 0,
        }))
    }

    fn get_column_bloom_filter(&self, _: usize) -> Option<&Sbbf> {
        None
    }

    fn get_row_iter(&self, projection: Option<Type>) -> Result<RowIter<'_>> {
        RowIter::from_row_group(projection, self)
    }
}

struct Pages {
    stored: SerializedPageReader<Lent>,
    compression: Compression,
    room: Arc<AtomicU64>,
    /// The bytes of its last page of values.
    held: u64,
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let Some(mut page) = self.stored.get_next_page()? else { return Ok(None) };
        let room = self.room.load(Relaxed) + std::mem::take(&mut self.held);
        let entries = if page.is_dictionary_page() { u64::from(page.num_values()) } else { 0 };
        // `plain` bytes at the start are not compressed. In version 2 those are the levels.
        let (bytes, plain) = match &mut page {
            Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => (buf, 0),
            Page::DataPageV2 { buf, is_compressed: false, .. } => {
                let length = buf.len();
                (buf, length)
            }
            Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
                (buf, def_levels_byte_len.saturating_add(*rep_levels_byte_len) as usize)
            }
        };
        if self.compression != Compression::UNCOMPRESSED && plain < bytes.len() {
            let mut unpacked = bytes[..plain].to_vec();
            unpack(self.compression, &bytes[plain..], room / 2, &mut unpacked)?;
            unpacked.shrink_to_fit();
            *bytes = unpacked.into();
        }
        let size = bytes.len() as u64 + ENTRY_BYTES * entries;
        self.room.store(room.checked_sub(size).ok_or_else(|| too_large(PAGE_LIMIT))?, Relaxed);
        self.held = if page.is_dictionary_page() { 0 } else { size };
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.stored.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.stored.skip_next_page()
    }
}

impl Iterator for Pages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}
