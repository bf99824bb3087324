//! A strip or a tile, as rows of a byte to a sample.

use super::colour::YCBCR;
use super::{Directory, tag};
use crate::decode::Job;
use crate::errors::{damaged, explain_jpeg};
use satchel_codecs::bitmap::{Bitmap, EncodingMode, Fax, unpack};
use satchel_codecs::filter::{self, Filter, Flate, Lzw, Reader, RunLength};
use satchel_codecs::jpeg;
use satchel_io::{BlockCache, Error, Result, memory::MemorySource};
use satchel_pixels::{Size, area};
use std::io::{Cursor, Read};
use zune_jpeg::zune_core::{colorspace::ColorSpace, options::DecoderOptions};

/// What an open chunk takes for its filter and its buffers.
const STREAM_BYTES: u64 = 128 << 10;
const MAX_SAMPLES: u32 = 8;

#[derive(Clone, Copy, PartialEq)]
enum Compression {
    None,
    /// With its number: 2 for modified Huffman coding, 3 and 4 for those groups.
    Fax(u32),
    Lzw,
    Jpeg,
    Deflate,
    PackBits,
}

/// What all chunks of a picture have in common.
pub struct Layout<'a> {
    directory: &'a Directory,
    pub size: Size,
    /// To a pixel, in all planes together.
    pub samples: usize,
    pub planes: usize,
    bits: usize,
    compression: Compression,
    /// Whether each sample is stored as its difference from the one to its left.
    has_differences: bool,
    /// The tags of their offsets and their lengths.
    places: [u16; 2],
}

impl<'a> Layout<'a> {
    pub fn of(directory: &'a Directory) -> Result<Self> {
        let unsupported = |what| Error::unsupported(format!("A TIFF with {what} cannot be read."));
        let number = |tag| directory.number(tag).unwrap_or(1);
        let compression = match number(tag::COMPRESSION) {
            1 => Compression::None,
            kind @ 2..=4 => Compression::Fax(kind),
            5 => Compression::Lzw,
            7 => Compression::Jpeg,
            8 | 32946 => Compression::Deflate,
            32773 => Compression::PackBits,
            other => return Err(unsupported(format!("compression {other}"))),
        };
        let (bits, samples) = (number(tag::BITS), number(tag::SAMPLES));
        const FLOAT: u32 = 3;
        // Predictor 1 is none, and 2 stores differences.
        let is_known = match (number(tag::SAMPLE_FORMAT), number(tag::PREDICTOR)) {
            (FLOAT, predictor) => bits == 32 && predictor == 1,
            (_, predictor) => matches!((bits, predictor), (1 | 2 | 4, 1) | (8 | 16, 1 | 2)),
        };
        if !is_known || !(1..=MAX_SAMPLES).contains(&samples) {
            return Err(unsupported(format!("{samples} such samples of {bits} bits")));
        }
        let (width, height) = directory.size();
        let size = match directory.number(tag::TILE_WIDTH) {
            Some(tile_width) => (tile_width, number(tag::TILE_HEIGHT)),
            None => (width, directory.number(tag::STRIP_ROWS).unwrap_or(height).min(height)),
        };
        let places = match directory.list(tag::TILE_OFFSETS) {
            [] => [tag::STRIP_OFFSETS, tag::STRIP_BYTES],
            _ => [tag::TILE_OFFSETS, tag::TILE_BYTES],
        };
        Ok(Self {
            directory,
            size: (size.0.max(1), size.1.max(1)),
            samples: samples as usize,
            planes: if number(tag::PLANES) == 2 { samples as usize } else { 1 },
            bits: bits as usize,
            compression,
            has_differences: number(tag::PREDICTOR) == 2,
            places,
        })
    }

    /// What one chunk takes while it is open.
    pub fn held_bytes(&self) -> u64 {
        let row =
            u64::from(self.size.0) * (self.samples / self.planes * self.bits.max(8) / 8) as u64;
        let decoded = match self.compression {
            Compression::Fax(_) => area(self.size) / 8,
            Compression::Jpeg => row.saturating_mul(self.size.1.into()),
            _ => 0,
        };
        decoded.saturating_add(STREAM_BYTES + row * 2)
    }

    fn fax(&self, mut bytes: Vec<u8>, kind: u32) -> Result<Vec<u8>> {
        const TWO_DIMENSIONAL: u32 = 1;
        if self.directory.number(tag::FILL_ORDER) == Some(2) {
            bytes.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        }
        let mode = match (kind, self.directory.number(tag::FAX_OPTIONS).unwrap_or(0)) {
            (4, _) => EncodingMode::Group4,
            (3, options) if options & TWO_DIMENSIONAL != 0 => EncodingMode::Group3_2D,
            _ => EncodingMode::Group3_1D,
        };
        let fax = Fax {
            mode,
            has_end_of_block: true,
            has_ends_of_line: kind == 3,
            has_aligned_rows: kind == 2,
        };
        let mut bitmap = Bitmap::white(self.size.0 as usize, self.size.1 as usize);
        bitmap.decode_fax(&bytes, fax);
        if bitmap.rows == 0 {
            return Err(damaged("its fax coding cannot be read"));
        }
        // Here the coding's white is zero.
        bitmap.invert();
        Ok(bitmap.bytes)
    }

    fn jpeg(&self, bytes: Vec<u8>) -> Result<Vec<u8>> {
        let tables: Vec<u8> =
            self.directory.list(tag::JPEG_TABLES).iter().map(|it| *it as u8).collect();
        // The shared tables and the chunk are each a JPEG, and are joined without the markers
        // between.
        let bytes = match (&tables[..], &bytes[..]) {
            ([tables @ .., _, _], [_, _, rest @ ..]) => [tables, rest].concat(),
            _ => bytes,
        };
        let options = DecoderOptions::default()
            .set_max_width(self.size.0 as usize)
            .set_max_height(self.size.1 as usize);
        let source = MemorySource::new(bytes);
        let cache = BlockCache::small(&source);
        let mut decoder = jpeg::open(cache.reader(0), options).map_err(explain_jpeg)?;
        let is_ycbcr = self.directory.number(tag::PHOTOMETRIC) == Some(YCBCR);
        let as_stored = decoder.input_colorspace().filter(|_| !is_ycbcr || self.samples == 1);
        decoder.set_options(options.jpeg_set_out_colorspace(as_stored.unwrap_or(ColorSpace::RGB)));
        jpeg::decode(&mut decoder).map_err(explain_jpeg)
    }
}

pub struct Chunk<'a> {
    reader: Reader<'a>,
    packed: Vec<u8>,
    unpacked: Vec<u8>,
}

impl<'a> Chunk<'a> {
    pub fn open(job: &Job<'a>, layout: &Layout, index: usize) -> Result<Self> {
        let [offset, length] =
            layout.places.map(|tag| layout.directory.list(tag).get(index).copied());
        let offset = offset.ok_or_else(|| damaged("a strip or a tile is missing"))?;
        let length = length.unwrap_or(u64::MAX).min(job.cache.size().saturating_sub(offset));
        let stored = || Box::new(job.cache.reader(offset).take(length));
        let filtered = |filter: Box<dyn Filter>| filter::apply(stored(), filter, job.budget);
        let whole = || {
            job.budget.spend(length * 4 + layout.held_bytes())?;
            job.cache.read(offset, job.check_memory(length * 2)? / 2)
        };
        job.budget.spend(STREAM_BYTES / 64)?;
        let reader: Reader = match layout.compression {
            Compression::None => stored(),
            Compression::Lzw => filtered(Box::new(Lzw::new(true))),
            Compression::Deflate => filtered(Box::<Flate>::default()),
            Compression::PackBits => filtered(Box::<RunLength>::default()),
            Compression::Fax(kind) => Box::new(Cursor::new(layout.fax(whole()?, kind)?)),
            Compression::Jpeg => Box::new(Cursor::new(layout.jpeg(whole()?)?)),
        };
        let row_bits = layout.size.0 as usize * (layout.samples / layout.planes) * layout.bits;
        Ok(Self { reader, packed: vec![0; row_bits.div_ceil(8)], unpacked: Vec::new() })
    }

    /// With `is_index`, samples of fewer than 8 bits are not stretched to the full range.
    pub fn next_row(&mut self, layout: &Layout, is_index: bool) -> Result<&[u8]> {
        let Self { reader, packed, unpacked } = self;
        reader.read_exact(packed)?;
        let (step, is_big_endian) =
            (layout.samples / layout.planes, layout.directory.is_big_endian);
        match layout.bits {
            8 => {
                for at in (step..packed.len()).filter(|_| layout.has_differences) {
                    packed[at] = packed[at].wrapping_add(packed[at - step]);
                }
                return Ok(packed);
            }
            16 => {
                let read = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
                let mut left = [0_u16; MAX_SAMPLES as usize];
                unpacked.clear();
                for (at, bytes) in packed.as_chunks().0.iter().enumerate() {
                    let base = if layout.has_differences { left[at % step] } else { 0 };
                    left[at % step] = base.wrapping_add(read(*bytes));
                    unpacked.push((left[at % step] >> 8) as u8);
                }
            }
            32 => {
                let read = if is_big_endian { f32::from_be_bytes } else { f32::from_le_bytes };
                *unpacked =
                    packed.as_chunks().0.iter().map(|it| (read(*it) * 255.) as u8).collect();
            }
            bits => unpack(packed, bits, is_index, unpacked),
        }
        Ok(unpacked)
    }
}
