//! Walks the segments of each kind of picture file, without decoding its pixels.

use crate::decode::open;
use crate::header::Header;
use crate::tiff;
use flate2::CrcReader;
use image::metadata::Orientation;
use memchr::memmem;
use satchel_codecs::jpeg::marker::*;
use satchel_io::{BlockCache, Budget, Result};
use satchel_pixels::Turn;
use std::io::{self, Read};

/// Enough of a block of metadata to hold its first directory.
const METADATA_BYTES: usize = 64 << 10;
const SEGMENT_WORK: u64 = 50;

impl Header {
    pub fn read_jpeg(&mut self, cache: &BlockCache, budget: &Budget) -> Result<()> {
        let mut at = 2;
        while let [0xff, marker, high, low] = cache.read(at, 4)?[..] {
            budget.spend(SEGMENT_WORK)?;
            let length = u16::from_be_bytes([high, low]);
            let body = || cache.read(at + 4, usize::from(length).saturating_sub(2));
            match marker {
                0xff => at += 1,
                START_OF_SCAN => break,
                _ => {
                    match marker {
                        EXIF_OR_XMP | IPTC => self.read_metadata(&body()?),
                        BASELINE_FRAME..=LOSSLESS_FRAME
                        | FIRST_ARITHMETIC_FRAME..=LAST_ARITHMETIC_FRAME => {
                            self.read_frame(marker, &body()?)
                        }
                        _ => {}
                    }
                    at += 2 + u64::from(length);
                }
            }
        }
        // A scan must follow, with at least one bit for each block of 8 by 8 pixels.
        self.needs_cleaning |= cache.read(at, 2)? != [0xff, START_OF_SCAN]
            || cache.size() - at < self.pixels() / (8 * 8 * 8);
        self.expect_ending(cache, &[0xff, END_OF_IMAGE])
    }

    fn read_frame(&mut self, marker: u8, frame: &[u8]) {
        let [precision, h1, h0, w1, w0, count, ref components @ ..] = *frame else { return };
        self.height = u16::from_be_bytes([h1, h0]).into();
        self.width = u16::from_be_bytes([w1, w0]).into();
        self.needs_cleaning |= precision != 8 || count == 4 || marker > PROGRESSIVE_FRAME;
        if marker >= PROGRESSIVE_FRAME {
            let sampling = components.iter().skip(1).step_by(3);
            let blocks = sampling.map(|factors| u64::from(factors >> 4) * u64::from(factors & 0xf));
            let finest = blocks.clone().max().unwrap_or(1).max(1);
            self.buffered_quarter_samples = (blocks.sum::<u64>() * 4).div_ceil(finest);
        }
    }

    pub fn read_png(&mut self, cache: &BlockCache, budget: &Budget) -> Result<()> {
        let mut at = 8;
        while let [a, b, c, d, ref kind @ ..] = cache.read(at, 8)?[..] {
            budget.spend(SEGMENT_WORK)?;
            let length = u32::from_be_bytes([a, b, c, d]);
            let body = || cache.read(at + 8, METADATA_BYTES.min(length as usize));
            self.needs_cleaning =
                self.needs_cleaning || !has_valid_checksum(cache, at, length, budget)?;
            match kind {
                b"IHDR" if at == 8 => {
                    if let [width, height, [_, colour_type, _, _], ..] = body()?.as_chunks().0 {
                        self.has_alpha = colour_type & 4 != 0;
                        self.width = u32::from_be_bytes(*width);
                        self.height = u32::from_be_bytes(*height);
                    }
                }
                b"tRNS" => self.has_alpha = true,
                b"acTL" => self.has_more_frames = true,
                b"eXIf" | b"iTXt" | b"tEXt" => self.read_metadata(&body()?),
                b"zTXt" => self.needs_cleaning = true,
                b"IEND" => return Ok(()),
                _ => {}
            }
            // A chunk's length, type and checksum have four bytes each.
            at += 12 + u64::from(length);
        }
        self.needs_cleaning = true;
        Ok(())
    }

    pub fn read_gif(&mut self, cache: &BlockCache, budget: &Budget) -> Result<()> {
        self.read_size(cache)?;
        self.has_more_frames = has_second_gif_frame(cache, budget)?;
        self.expect_ending(cache, b";")
    }

    pub fn read_webp(&mut self, cache: &BlockCache, budget: &Budget) -> Result<()> {
        let (mut at, mut is_opaque) = (12, true);
        while let [ref kind @ .., a, b, c, d] = cache.read(at, 8)?[..] {
            budget.spend(SEGMENT_WORK)?;
            let length = u32::from_le_bytes([a, b, c, d]);
            match kind {
                b"ALPH" => is_opaque = false,
                b"VP8 " if is_opaque => self.lossy_data = Some((at + 8, length.into())),
                b"ANIM" => self.has_more_frames = true,
                b"EXIF" | b"XMP " => {
                    self.read_metadata(&cache.read(at + 8, METADATA_BYTES.min(length as usize))?);
                }
                _ => {}
            }
            at += 8 + u64::from(length).next_multiple_of(2);
        }
        self.needs_cleaning |= at != cache.size();
        self.read_size(cache)
    }

    pub fn read_tiff(&mut self, cache: &BlockCache, page: u32, budget: &Budget) -> Result<()> {
        let (pages, directory) = tiff::find_page(cache, page, budget)?;
        self.pages = pages;
        if let Some(directory) = &directory {
            (self.width, self.height) = directory.size();
            self.turn =
                Turn::from_exif(directory.number(tiff::tag::ORIENTATION).unwrap_or(1) as u8);
        }
        self.directory = directory;
        Ok(())
    }

    pub fn read_size(&mut self, cache: &BlockCache) -> Result<()> {
        (self.width, self.height) = open(cache, self.mime_type)?.dimensions();
        Ok(())
    }

    /// A file that ends otherwise is cut off, or has more attached to it, such as a phone's video.
    fn expect_ending(&mut self, cache: &BlockCache, ending: &[u8]) -> Result<()> {
        let start = cache.size().saturating_sub(ending.len() as u64);
        self.needs_cleaning |= cache.read(start, ending.len())? != ending;
        Ok(())
    }

    /// Takes EXIF, XMP or IPTC data.
    fn read_metadata(&mut self, block: &[u8]) {
        let exif = block.strip_prefix(b"Exif\0\0").unwrap_or(block);
        if let Some(orientation) = Orientation::from_exif_chunk(exif) {
            self.turn = Turn::from_exif(orientation.to_exif());
        }
        // Signs of a location: the EXIF tag of GPS data in both byte orders, the words of XMP,
        // IPTC's record, and the text in which a PNG carries any of these.
        let signs: [&[u8]; 7] = [
            b"\x88\x25\0",
            b"\x25\x88",
            b"GPS",
            b":City",
            b":Location",
            b"8BIM\x04\x04",
            b"Raw profile",
        ];
        self.needs_cleaning |= signs.iter().any(|sign| memmem::find(block, sign).is_some());
    }
}

/// Whether the PNG chunk at `at` matches its checksum.
fn has_valid_checksum(cache: &BlockCache, at: u64, length: u32, budget: &Budget) -> Result<bool> {
    let mut chunk = CrcReader::new(cache.reader(at + 4).take(4 + u64::from(length)));
    budget.spend(io::copy(&mut chunk, &mut io::sink())? / 8)?;
    Ok(cache.read(at + 8 + u64::from(length), 4)? == chunk.crc().sum().to_be_bytes())
}

/// Every frame of an animation has a control block before it. In a still picture, the same bytes
/// by chance only cost a needless copy.
fn has_second_gif_frame(cache: &BlockCache, budget: &Budget) -> Result<bool> {
    let mut blocks = 0;
    for at in (0..cache.size()).step_by(METADATA_BYTES) {
        let window = cache.read(at, METADATA_BYTES + 8)?;
        budget.spend(window.len() as u64 / 8)?;
        let ends = memmem::find_iter(&window, b"\x21\xf9\x04")
            .map(|start| window.get(start + 7..start + 9));
        blocks += ends.filter(|end| matches!(end, Some([0, b',' | b'!']))).count();
        if blocks > 1 {
            return Ok(true);
        }
    }
    Ok(false)
}
