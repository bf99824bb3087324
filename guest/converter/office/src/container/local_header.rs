//! The header that stands before each part's bytes in a ZIP file.

use super::Bytes;
use satchel_io::{BlockCache, Result};
use zip::CompressionMethod;

pub const SIGNATURE: &[u8] = b"PK\x03\x04";
/// Its fixed fields. The part's name and an extra field follow them.
pub const LOCAL_HEADER_BYTES: usize = 30;
const SIZES_FOLLOW: u16 = 1 << 3;
const DEFLATED: u16 = 8;

pub struct LocalHeader {
    pub is_complete: bool,
    /// Whether the sizes and the checksum are not here, but after the part's bytes.
    pub sizes_follow: bool,
    pub method: CompressionMethod,
    pub checksum: u32,
    pub stored_size: u64,
    pub size: u64,
    pub name_bytes: usize,
    pub extra_bytes: usize,
}

impl LocalHeader {
    /// `None` if no header starts at `offset`.
    pub fn read(cache: &BlockCache, offset: u64) -> Result<Option<Self>> {
        let bytes = cache.read(offset, LOCAL_HEADER_BYTES)?;
        let is_deflated = bytes.u16_at(8) == DEFLATED;
        Ok(bytes.starts_with(SIGNATURE).then(|| Self {
            is_complete: bytes.len() == LOCAL_HEADER_BYTES,
            sizes_follow: bytes.u16_at(6) & SIZES_FOLLOW != 0,
            method: if is_deflated {
                CompressionMethod::Deflated
            } else {
                CompressionMethod::Stored
            },
            checksum: bytes.u32_at(14),
            stored_size: bytes.u32_at(18).into(),
            size: bytes.u32_at(22).into(),
            name_bytes: bytes.u16_at(26).into(),
            extra_bytes: bytes.u16_at(28).into(),
        }))
    }

    /// The distance from the header's start to the part's bytes.
    pub fn length(&self) -> u64 {
        (LOCAL_HEADER_BYTES + self.name_bytes + self.extra_bytes) as u64
    }
}
