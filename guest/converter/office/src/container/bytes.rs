//! Little-endian fields of binary records. What lies past a record's end reads as zero or empty,
//! since writers leave out trailing fields.

use encoding_rs::{Encoding, UTF_16LE, WINDOWS_1252};

pub trait Bytes {
    /// Up to `length` bytes from `at`.
    fn slice(&self, at: usize, length: usize) -> &[u8];

    fn tail(&self, at: usize) -> &[u8] {
        self.slice(at, usize::MAX)
    }

    fn array<const N: usize>(&self, at: usize) -> [u8; N] {
        self.slice(at, N).try_into().unwrap_or([0; N])
    }

    fn u8_at(&self, at: usize) -> u8 {
        u8::from_le_bytes(self.array(at))
    }

    fn u16_at(&self, at: usize) -> u16 {
        u16::from_le_bytes(self.array(at))
    }

    fn u32_at(&self, at: usize) -> u32 {
        u32::from_le_bytes(self.array(at))
    }

    /// A 32-bit offset or length.
    fn size_at(&self, at: usize) -> usize {
        self.u32_at(at) as usize
    }

    fn f64_at(&self, at: usize) -> f64 {
        f64::from_le_bytes(self.array(at))
    }
}

impl Bytes for [u8] {
    #[inline]
    fn slice(&self, at: usize, length: usize) -> &[u8] {
        let rest = self.get(at..).unwrap_or_default();
        &rest[..length.min(rest.len())]
    }
}

/// Reads fields one after another.
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, length: usize) -> &'a [u8] {
        let taken;
        (taken, self.0) = self.0.split_at(length.min(self.0.len()));
        taken
    }

    pub fn u8(&mut self) -> u8 {
        self.take(1).u8_at(0)
    }

    pub fn u16(&mut self) -> u16 {
        self.take(2).u16_at(0)
    }

    pub fn u32(&mut self) -> u32 {
        self.take(4).u32_at(0)
    }

    /// `count` UTF-16 units as text.
    pub fn utf16(&mut self, count: usize) -> String {
        utf16(self.take(count.saturating_mul(2)))
    }
}

pub fn utf16(bytes: &[u8]) -> String {
    UTF_16LE.decode_without_bom_handling(bytes).0.into_owned()
}

/// The encoding of a Windows code page; the Western one if it is unknown.
pub fn code_page(number: u16) -> &'static Encoding {
    codepage::to_encoding_no_replacement(number).unwrap_or(WINDOWS_1252)
}
