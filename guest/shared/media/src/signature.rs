//! Types that their first bytes give away.
//!
//! The table is ours because `infer` takes any text that starts with `BM`, `MZ` or `ID3` for a
//! binary file, and from their first 8 KiB named 134 of 163 real binary files as this crate does.

use crate::types::*;
use memchr::memmem::find;

/// Signatures with which no text starts.
const CERTAIN: &[(&[u8], &str)] = &[
    (b"\xff\xd8\xff", JPEG),
    (b"\x89PNG", PNG),
    (b"II*\0", TIFF),
    (b"MM\0*", TIFF),
    (b"II+\0", TIFF),
    (b"MM\0+", TIFF),
    (b"\0\0\0\x0cjP  ", JPEG_2000),
    (b"\0\0\0\x0cJXL ", JPEG_XL),
    (b"8BPS\0", PSD),
    (b"\xd7\xcd\xc6\x9a", WMF),
    (b"\x1f\x8b\x08", GZIP),
    (b"7z\xbc\xaf\x27\x1c", SEVEN_ZIP),
    (b"Rar!\x1a\x07", RAR),
    (b"\xfd7zXZ\0", XZ),
    (b"\x28\xb5\x2f\xfd", ZSTD),
    (b"\x78\x9f\x3e\x22", TNEF),
    (b"OggS\0", OGG),
    (b"SQLite format 3\0", SQLITE),
    (b"\0asm", WASM),
];

/// Signatures with which a text could start too.
const LIKELY: &[(&[u8], &str)] = &[
    (b"GIF87a", GIF),
    (b"GIF89a", GIF),
    (b"BZh", BZIP2),
    (b"ID3", MP3),
    (b"fLaC", FLAC),
    (b"PAR1", PARQUET),
    (b"\0\0\x01\0", ICO),
];

pub(crate) fn certain(head: &[u8]) -> Option<&'static str> {
    let has = |offset: usize, wanted: &[u8]| has(head, offset, wanted);
    if has(257, b"ustar\0") || has(257, b"ustar  \0") {
        Some(TAR)
    } else if has(0, b"RIFF") {
        let forms = [(b"WEBP", WEBP), (b"WAVE", WAV), (b"AVI ", AVI)];
        forms.into_iter().find(|(form, _)| has(8, *form)).map(|(_, found)| found)
    } else if has(0, b"\0\0") && has(4, b"ftyp") {
        Some(by_brand(&head[8..head.len().min(40)]))
    } else if has(0, b"\x1a\x45\xdf\xa3") {
        Some(if find(&head[..head.len().min(64)], b"webm").is_some() { WEBM } else { MKV })
    } else {
        look_up(CERTAIN, head)
    }
}

pub(crate) fn likely(head: &[u8]) -> Option<&'static str> {
    match head {
        [b'B', b'M', ..] if has(head, 15, b"\0\0\0") => Some(BMP),
        [1, 0, 0, 0, ..] if has(head, 40, b" EMF") => Some(EMF),
        // A sheet of Excel 2 to 5 that stands in no container.
        [9, 0 | 2 | 4 | 8, 4 | 6 | 8 | 16, 0, _, _, 0x10, 0, ..] => Some(XLS),
        [0xff, 0xfb | 0xf3 | 0xf2, ..] => Some(MP3),
        [0xff, 0xf1 | 0xf9, ..] => Some(AAC),
        _ => look_up(LIKELY, head),
    }
}

/// A container's signature does not tell a recording without a picture from a film.
pub(crate) fn refine(found: &'static str, claim: &str) -> &'static str {
    match (found, claim) {
        (MP4, M4A) => M4A,
        (WEBM, WEBM_AUDIO) => WEBM_AUDIO,
        _ => found,
    }
}

/// The type of an ISO media file, from the brands in its first box.
fn by_brand(brands: &[u8]) -> &'static str {
    let lists = |wanted: &[&[u8]]| brands.chunks(4).any(|brand| wanted.contains(&brand));
    if lists(&[b"avif", b"avis"]) {
        AVIF
    } else if lists(&[b"heic", b"heix", b"hevc", b"mif1", b"msf1"]) {
        HEIC
    } else if brands.starts_with(b"M4A ") || brands.starts_with(b"M4B ") {
        M4A
    } else if brands.starts_with(b"qt  ") {
        MOV
    } else {
        MP4
    }
}

fn look_up(table: &[(&[u8], &'static str)], head: &[u8]) -> Option<&'static str> {
    table.iter().find(|(signature, _)| head.starts_with(signature)).map(|(_, found)| *found)
}

fn has(head: &[u8], offset: usize, wanted: &[u8]) -> bool {
    head.get(offset..).is_some_and(|rest| rest.starts_with(wanted))
}
