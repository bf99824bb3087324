//! A ZIP file whose parts are found by name. Many of them may be open at once.

use super::local_header::LocalHeader;
use super::{Part, Xml, salvage};
use crate::locked::{odf::PartEncryption, unsupported_encryption};
use crate::meter::Meter;
use flate2::bufread::DeflateDecoder;
use satchel_draft::Draft;
use satchel_io::{BlockCache, Error, Options, Result, Source};
use std::collections::HashMap;
use std::io::{self, Read};
use zip::read::Config;
use zip::unstable::read::ZipIterable;
use zip::{CompressionMethod, result::ZipError};

pub(super) struct Entry {
    pub header_start: u64,
    pub stored_size: u64,
    pub size: u64,
    pub checksum: u32,
    pub method: CompressionMethod,
}

pub struct Package<'a> {
    pub meter: Meter<'a>,
    /// Whether the file's end is missing, and some parts with it.
    pub is_truncated: bool,
    options: &'a Options,
    cache: BlockCache<'a>,
    entries: HashMap<String, Entry>,
    encryption: HashMap<String, PartEncryption>,
}

impl<'a> Package<'a> {
    pub fn open(source: &'a dyn Source, draft: &Draft<'a>) -> Result<Self> {
        let mut package = Self::empty(source, draft);
        let reader = package.cache.reader(0);
        let mut zip = ZipIterable::try_new(reader, Config::default()).map_err(damage)?;
        for file in zip.files().map_err(damage)? {
            let file = file.map_err(damage)?;
            if file.encrypted() {
                return Err(unsupported_encryption("a password on its parts"));
            }
            package.meter.count_entry(file.name_raw().len())?;
            let entry = Entry {
                header_start: file.header_start(),
                stored_size: file.compressed_size(),
                size: file.size(),
                checksum: file.crc32(),
                method: file.compression(),
            };
            package.entries.insert(key(&String::from_utf8_lossy(file.name_raw())), entry);
        }
        drop(zip);
        Ok(package)
    }

    /// Runs `read` on a package, or on as much as there is of one that is cut off.
    pub fn read_or_salvage<'d: 'a>(
        source: &'a dyn Source,
        draft: &mut Draft<'d>,
        read: impl FnOnce(&Self, &mut Draft<'d>) -> Result<()>,
    ) -> Result<()> {
        let damage_error = match Self::open(source, draft) {
            Err(error) if error.code == satchel_io::Code::Corrupt => error,
            package => return read(&package?, draft),
        };
        let mut package = Self { is_truncated: true, ..Self::empty(source, draft) };
        for (name, entry) in salvage::entries(&package.cache, &package.meter)? {
            package.entries.insert(key(&String::from_utf8_lossy(&name)), entry);
        }
        // What was written is kept, and the error says why there is no more.
        match read(&package, draft) {
            Err(error) if !error.is_damage() => Err(error),
            _ => Err(damage_error),
        }
    }

    fn empty(source: &'a dyn Source, draft: &Draft<'a>) -> Self {
        Self {
            meter: Meter::new(draft),
            is_truncated: false,
            options: draft.options,
            cache: BlockCache::new(source),
            entries: HashMap::new(),
            encryption: HashMap::new(),
        }
    }

    /// Learns from an OpenDocument manifest which parts are encrypted.
    pub fn read_encryption(&mut self, manifest: &str) -> Result<()> {
        let (mut xml, mut encryption) = (self.xml(manifest)?, HashMap::new());
        while let Some((path, lock)) = PartEncryption::next(&mut xml)? {
            encryption.insert(key(&path), lock);
        }
        drop(xml);
        self.encryption = encryption;
        Ok(())
    }

    /// In lower case, and in no order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    pub fn has(&self, path: &str) -> bool {
        self.entries.contains_key(&key(path))
    }

    pub fn part(&self, path: &str) -> Result<Part<'_>> {
        let missing = || Error::corrupt(format!("The file lacks its part {path}."));
        let entry = self.entries.get(&key(path)).ok_or_else(missing)?;
        let header = LocalHeader::read(&self.cache, entry.header_start)?.ok_or_else(missing)?;
        let start = entry.header_start + header.length();
        if let Some(lock) = self.encryption.get(&key(path)) {
            let deflated = lock.decrypt(
                self.cache.reader(start),
                entry.stored_size,
                self.options,
                &self.meter,
            )?;
            self.meter.budget.expand(lock.size)?;
            let bytes = DeflateDecoder::new(deflated).take(lock.size);
            return Part::new(Box::new(bytes), lock.size, None, self.meter.budget);
        }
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

/// The form in which names are compared. Writers differ in case, in their slashes and in whether
/// they percent-encode a name.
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
