//! The records of an XLS stream, and the strings in them.

use crate::container::{Bytes, OleStream};
use crate::locked::Keystream;
use crate::meter::Meter;
use crate::office_art::HEADER_BYTES;
use encoding_rs::Encoding;
use satchel_io::Result;
use std::io::{Read, Seek};

pub const BEGIN: u16 = 0x809;
pub const END: u16 = 0x0a;
const CONTINUE: u16 = 0x3c;
pub const DRAWINGS: u16 = 0xeb;

pub const SHEET: u16 = 0x85;
/// The records of an encrypted workbook that are left as they are, as all headers are.
const CLEAR: [u16; 6] = [BEGIN, 0xe1, 0x138, 0x194, 0x195, 0x196];
/// Excel changes its key this often.
const KEY_BLOCK_BYTES: usize = 1024;

const WIDE: u8 = 1;
const HAS_PHONETICS: u8 = 4;
const HAS_RUNS: u8 = 8;

pub struct Records<'a> {
    /// The current record, joined with those that continue it.
    pub data: Vec<u8>,
    /// Where in `data` each continuation starts.
    pub continuations: Vec<usize>,
    /// Set before Excel 97, whose strings are Unicode.
    pub code_page: Option<&'static Encoding>,
    pub keys: Option<Keystream>,
    pub meter: &'a Meter<'a>,
    stream: OleStream<'a>,
    next_header: Option<[u8; 4]>,
}

impl<'a> Records<'a> {
    pub fn new(stream: OleStream<'a>, meter: &'a Meter<'a>) -> Self {
        let (data, continuations) = Default::default();
        Self { data, continuations, code_page: None, keys: None, meter, stream, next_header: None }
    }

    pub fn seek(&mut self, offset: u32) -> Result<()> {
        self.next_header = None;
        self.stream.seek(offset.into())
    }

    /// Reads a record and returns its kind.
    pub fn next(&mut self) -> Result<u16> {
        let mut header = self.next_header.take().map_or_else(|| self.header(), Ok)?;
        let kind = header.u16_at(0);
        self.data.clear();
        self.continuations.clear();
        // The stream may end with this record, so nothing is read ahead.
        if kind == END {
            return Ok(kind);
        }
        loop {
            let start = self.data.len();
            self.data.resize(start + usize::from(header.u16_at(2)), 0);
            self.stream.reader.read_exact(&mut self.data[start..])?;
            if let Some(keys) = self.keys.as_mut().filter(|_| !CLEAR.contains(&kind)) {
                // A sheet's offset is clear too.
                let start = self.data.len().min(start + if kind == SHEET { 4 } else { 0 });
                let end = self.stream.reader.stream_position()? as usize;
                keys.apply(
                    KEY_BLOCK_BYTES,
                    end - (self.data.len() - start),
                    &mut self.data[start..],
                );
            }
            self.meter.budget.spend(4 + u64::from(header.u16_at(2)))?;
            header = self.header()?;
            // The drawings may also be continued by a record of their own kind.
            if header.u16_at(0) != CONTINUE && (kind, header.u16_at(0)) != (DRAWINGS, DRAWINGS) {
                self.next_header = Some(header);
                return Ok(kind);
            }
            self.continuations.push(self.data.len());
            match self
                .meter
                .check_size((self.data.len() + size_of_val(&self.continuations[..])) as u64)
            {
                // The cells are still read, and each picture is reported as missing.
                Err(_) if kind == DRAWINGS => {
                    self.data.fill(0);
                    self.data.truncate(HEADER_BYTES);
                    self.continuations.clear();
                }
                checked => checked?,
            }
        }
    }

    /// Reads the string at `at`, whose length takes `length_bytes`, and moves `at` past it.
    pub fn string(&self, at: &mut usize, length_bytes: usize) -> String {
        self.string_and_runs(at, length_bytes).0
    }

    /// As [`string`](Self::string), with the start and the font of each run, two bytes each.
    pub fn string_and_runs(&self, at: &mut usize, length_bytes: usize) -> (String, &[u8]) {
        let mut field = |bytes: usize| {
            *at += bytes;
            self.data
                .slice(*at - bytes, bytes)
                .iter()
                .rfold(0, |sum, byte| sum << 8 | *byte as usize)
        };
        let count = field(length_bytes);
        if let Some(encoding) = self.code_page {
            *at += count;
            return (
                encoding.decode_without_bom_handling(self.data.slice(*at - count, count)).0.into(),
                &[],
            );
        }
        let flags = field(1) as u8;
        let runs = if flags & HAS_RUNS == 0 { 0 } else { field(2) };
        let phonetics = if flags & HAS_PHONETICS == 0 { 0 } else { field(4) };
        let text = self.characters(at, count, flags);
        let runs = self.data.slice(*at, 4 * runs);
        *at = (*at + runs.len()).saturating_add(phonetics);
        (text, runs)
    }

    /// Reads `count` characters of one or two bytes each. Where a string runs into a continuation,
    /// that starts with a byte of flags that gives the width anew.
    pub fn characters(&self, at: &mut usize, count: usize, mut flags: u8) -> String {
        let mut continuations = self.continuations
            [self.continuations.partition_point(|continuation| continuation < at)..]
            .iter();
        let mut units = Vec::new();
        loop {
            let end = continuations.next().map_or(self.data.len(), |continuation| *continuation);
            let width = 1 + usize::from(flags & WIDE);
            let bytes =
                self.data.slice(*at, end.saturating_sub(*at).min((count - units.len()) * width));
            units.extend(
                bytes.chunks_exact(width).map(|unit| u16::from_le_bytes([unit[0], unit.u8_at(1)])),
            );
            *at += bytes.len();
            if units.len() == count || end == self.data.len() {
                return String::from_utf16_lossy(&units);
            }
            (flags, *at) = (self.data.u8_at(end), end + 1);
        }
    }

    fn header(&mut self) -> Result<[u8; 4]> {
        let mut header = [0; 4];
        self.stream.reader.read_exact(&mut header)?;
        Ok(header)
    }
}
