//! Changes one part inside a ZIP or compound file, so that the change gets past the container.

use crate::mutate::{self, Random};
use std::io::{Cursor, Read, Write};
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

const MAX_PART_BYTES: u64 = 1 << 20;

pub fn mutate_part(file: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    if file.starts_with(b"PK") { in_zip(file, random) } else { in_compound_file(file, random) }
}

fn in_zip(file: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(file)).ok()?;
    let mut parts = Vec::new();
    for index in 0..archive.len() {
        let part = archive.by_index(index).ok()?;
        parts.push((String::from_utf8_lossy(part.name_raw()).into_owned(), read(part)?));
    }
    // Of two parts the longer, since it has more to get wrong.
    let candidates = [random.below(parts.len()), random.below(parts.len())];
    let chosen = candidates.into_iter().max_by_key(|at| parts.get(*at).map(|it| it.1.len()))?;
    let (_, bytes) = parts.get_mut(chosen)?;
    *bytes = mutate::bytes(bytes, random);

    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        writer.start_file(name, options).ok()?;
        writer.write_all(&bytes).ok()?;
    }
    Some(writer.finish().ok()?.into_inner())
}

fn in_compound_file(file: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    let mut old = cfb::CompoundFile::open(Cursor::new(file)).ok()?;
    let streams = old.walk().filter(cfb::Entry::is_stream);
    let paths: Vec<_> = streams.map(|entry| entry.path().to_owned()).collect();
    let chosen = random.pick(&paths)?;

    let empty = Cursor::new(Vec::new());
    let mut new = cfb::CompoundFile::create_with_version(cfb::Version::V3, empty).ok()?;
    for path in &paths {
        let mut bytes = read(old.open_stream(path).ok()?)?;
        if path == chosen {
            bytes = mutate::bytes(&bytes, random);
        }
        new.create_storage_all(path.parent()?).ok()?;
        new.create_stream(path).ok()?.write_all(&bytes).ok()?;
    }
    Some(new.into_inner().into_inner())
}

fn read(part: impl Read) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    part.take(MAX_PART_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
