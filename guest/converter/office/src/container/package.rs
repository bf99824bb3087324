//! A ZIP file whose parts are found by name. Many of them may be open at once.

use super::{Bytes, Part, Xml, password_error};
use crate::meter::Meter;
use flate2::bufread::DeflateDecoder;
use satchel_draft::Draft;
use satchel_io::{BlockCache, Error, Result, Source};
use std::collections::HashMap;
use std::io::{self, Read};
use zip::read::Config;
use zip::unstable::read::ZipIterable;
use zip::{CompressionMethod, result::ZipError};

const LOCAL_HEADER_BYTES: usize = 30;

struct Entry {
    header_start: u64,
    stored_size: u64,
    size: u64,
    checksum: u32,
    method: CompressionMethod,
}

pub struct Package<'a> {
    pub meter: Meter<'a>,
    cache: BlockCache<'a>,
    entries: HashMap<String, Entry>,
}

impl<'a> Package<'a> {
    pub fn open(source: &'a dyn Source, draft: &Draft<'a>) -> Result<Self> {
        let (cache, meter) = (BlockCache::new(source), Meter::new(draft));
        let mut entries = HashMap::new();
        let mut zip = ZipIterable::try_new(cache.reader(0), Config::default()).map_err(damage)?;
        for file in zip.files().map_err(damage)? {
            let file = file.map_err(damage)?;
            if file.encrypted() {
                return Err(password_error());
            }
            meter.index(file.name_raw().len())?;
            let entry = Entry {
                header_start: file.header_start(),
                stored_size: file.compressed_size(),
                size: file.size(),
                checksum: file.crc32(),
                method: file.compression(),
            };
            entries.insert(key(&String::from_utf8_lossy(file.name_raw())), entry);
        }
        Ok(Self { meter, cache, entries })
    }

    pub fn has(&self, path: &str) -> bool {
        self.entries.contains_key(&key(path))
    }

    pub fn part(&self, path: &str) -> Result<Part<'_>> {
        let missing = || Error::corrupt(format!("The file lacks its part {path}."));
        let entry = self.entries.get(&key(path)).ok_or_else(missing)?;
        let header = self.cache.read(entry.header_start, LOCAL_HEADER_BYTES)?;
        if !header.starts_with(b"PK\x03\x04") {
            return Err(missing());
        }
        let names = u64::from(header.u16_at(26)) + u64::from(header.u16_at(28));
        let start = entry.header_start + LOCAL_HEADER_BYTES as u64 + names;
        let stored = self.cache.reader(start).take(entry.stored_size);
        let bytes: Box<dyn Read> = match entry.method {
            CompressionMethod::Stored => Box::new(stored),
            CompressionMethod::Deflated => Box::new(DeflateDecoder::new(stored)),
            _ => return Err(Error::unsupported(format!("{path} is packed in an unknown way."))),
        };
        Part::new(bytes, entry.size, Some(entry.checksum), self.meter.budget)
    }

    /// A reader that stands on the part's root element.
    pub fn xml(&self, path: &str) -> Result<Xml<'_>> {
        Xml::new(self.part(path)?, &self.meter)
    }
}

/// The part that `target`, a URL in the part `base`, refers to.
pub fn resolve(base: &str, target: &str) -> String {
    let target = target.split('#').next().unwrap_or_default();
    let mut segments: Vec<_> = base.split('/').collect();
    segments.truncate(if target.starts_with(['/', '\\']) { 0 } else { segments.len() - 1 });
    for segment in target.split(['/', '\\']) {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            name => segments.push(name),
        }
    }
    segments.join("/")
}

/// Writers differ in case, in their slashes and in whether they percent-encode a name.
fn key(path: &str) -> String {
    let mut rest = path.trim_start_matches(['/', '\\']).as_bytes();
    let mut key = Vec::with_capacity(rest.len());
    while let Some(&byte) = rest.first() {
        let escaped = || u8::from_str_radix(str::from_utf8(rest.get(1..3)?).ok()?, 16).ok();
        let (byte, length) = match byte {
            b'%' => escaped().map_or((byte, 1), |byte| (byte, 3)),
            b'\\' => (b'/', 1),
            _ => (byte, 1),
        };
        key.push(byte.to_ascii_lowercase());
        rest = &rest[length..];
    }
    String::from_utf8_lossy(&key).into_owned()
}

fn damage(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) if error.kind() == io::ErrorKind::Other => error.into(),
        _ => Error::corrupt("The file is cut off or damaged: its list of parts cannot be read."),
    }
}
