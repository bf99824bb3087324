//! ZIP files, through their directory or, where that is lost, from the front.

use crate::descriptor::LOCAL_HEADER_SIGNATURE;
use crate::{add, descriptor, link_refusal, names, note_if_empty};
use encoding_rs::Encoding;
use memchr::memmem;
use satchel_draft::Draft;
use satchel_io::{BlockCache, Code, Error, Meter, Result, Source, warning};
use satchel_text::charset;
use std::io::{Read, Seek};
use zip::read::{ZipFileEntry, read_zipfile_from_stream_with_options};
use zip::result::ZipError;
use zip::{ZipArchive, ZipReadOptions};

/// The work of looking at one entry.
const ENTRY_WORK: u64 = 500;
const DIRECTORY_END: &[u8] = b"PK\x05\x06";
/// The end of the directory, and the longest comment that can follow it.
const TAIL_BYTES: u64 = 22 + u16::MAX as u64;

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let cache = BlockCache::new(source);
    let tail = cache.read(cache.size().saturating_sub(TAIL_BYTES), TAIL_BYTES as usize)?;
    let refusal = match memmem::rfind(&tail, DIRECTORY_END) {
        Some(_) => {
            Error::limit_exceeded("The directory is longer than allowed (maxDirectoryBytes).")
        }
        None => no_directory(),
    };
    let meter = Meter::new(draft.options.limits.formats.max_directory_bytes, refusal);
    match ZipArchive::new(meter.watch(cache.reader(0))).map_err(explain) {
        // The file starts with a member, yet the directory says that the archive starts later. So
        // it is the directory of a ZIP inside this one, which has lost its own.
        Ok(archive)
            if archive.offset() > 0
                && cache.read(0, LOCAL_HEADER_SIGNATURE.len())? == LOCAL_HEADER_SIGNATURE =>
        {
            salvage(&cache, draft).and(Err(no_directory()))
        }
        Ok(archive) => {
            meter.lift();
            unpack(archive, draft)
        }
        Err(error) if error.is_damage() => salvage(&cache, draft).and(Err(no_directory())),
        Err(error) if error.code == Code::LimitExceeded => salvage(&cache, draft).and(Err(error)),
        Err(error) => Err(error),
    }
}

fn no_directory() -> Error {
    Error::corrupt("The ZIP file is cut off or damaged: it has no directory.")
}

fn unpack(mut archive: ZipArchive<impl Read + Seek>, draft: &mut Draft) -> Result<()> {
    let chosen = charset::chosen(draft.options)?;
    let encoding = chosen.or_else(|| names::encoding(archive.file_names_raw()));
    let password = draft.options.password.as_deref().map(str::as_bytes);
    if let Some(name) = encoding.filter(|_| chosen.is_none()).map(Encoding::name) {
        draft
            .outcome
            .warn(warning::ENCODING_GUESSED, format!("The members' names were read as {name}."));
    }
    if archive.has_duplicate_names() {
        let message = "Several members have the same name; only the last of them is read.";
        draft.outcome.warn(warning::MEMBER_SKIPPED, message);
    }
    for index in 0..archive.len() {
        draft.budget.reach(index as u64, archive.len() as u64);
        let entry = archive.by_index_data(index).map_err(explain)?;
        draft.budget.spend(ENTRY_WORK + entry.compressed_size().min(u32::MAX.into()) / 4)?;
        let name = name_of(&entry, encoding);
        if name.ends_with(['/', '\\']) {
            continue;
        }
        if entry.is_symlink() {
            add(&name, Err(link_refusal()), draft)?;
            continue;
        }
        let options = ZipReadOptions::new().password(password.filter(|_| entry.encrypted()));
        match archive.by_index_with_options(index, options).map_err(explain) {
            Ok(mut file) => add(&name, Ok(&mut file), draft)?,
            Err(error) if is_members_fault(&error) => add(&name, Err(error), draft)?,
            Err(error) => return Err(error),
        }
    }
    note_if_empty(draft)
}

/// Unpacks the members that can be found by walking from one to the next.
fn salvage(cache: &BlockCache, draft: &mut Draft) -> Result<()> {
    let mut next = Some(0);
    while let Some(offset) = next {
        draft.budget.spend(ENTRY_WORK)?;
        next = salvage_member(cache, offset, draft)?;
    }
    Ok(())
}

/// Returns where the next member starts, if that can be known.
fn salvage_member(cache: &BlockCache, offset: u64, draft: &mut Draft) -> Result<Option<u64>> {
    let (mut options, mut end) = (ZipReadOptions::new(), None);
    let streamed_from = descriptor::streamed_from(cache, offset)?;
    if let Some(start) = streamed_from {
        options = options.override_compressed_size(0);
        if let Some(found) = descriptor::find(cache, start, draft.budget)? {
            options =
                options.override_compressed_size(found.packed_size).override_crc(found.checksum);
            end = Some(found.end);
        }
    }
    let mut reader = cache.reader(offset);
    let mut file =
        match read_zipfile_from_stream_with_options(&mut reader, options).map_err(explain) {
            Ok(Some(file)) => file,
            Err(error) if !is_members_fault(&error) => return Err(error),
            _ => return Ok(None),
        };
    let encoding =
        charset::chosen(draft.options)?.or_else(|| names::encoding([file.name_raw()].into_iter()));
    let name = name_of(&file.entry(), encoding);
    if streamed_from.is_some() && end.is_none() {
        return add(&name, Err(Error::corrupt("It is cut off.")), draft).map(|()| None);
    }
    if !name.ends_with(['/', '\\']) {
        add(&name, Ok(&mut file), draft)?;
    }
    // Dropping it moves the reader past what was not read.
    drop(file);
    Ok(end.or(Some(reader.position())))
}

fn is_members_fault(error: &Error) -> bool {
    error.is_damage() || error.code == Code::Encrypted
}

fn name_of(entry: &ZipFileEntry, encoding: Option<&'static Encoding>) -> String {
    let raw = entry.name_raw();
    match (str::from_utf8(raw), encoding) {
        (Ok(name), _) => name.into(),
        (_, Some(encoding)) => encoding.decode_without_bom_handling(raw).0.into(),
        _ => entry.name().unwrap_or_else(|_| String::from_utf8_lossy(raw)).into(),
    }
}

fn explain(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => error.into(),
        ZipError::InvalidPassword => Error::encrypted("It is encrypted; the password is wrong."),
        ZipError::UnsupportedArchive(reason) if reason == ZipError::PASSWORD_REQUIRED => {
            Error::encrypted("It is encrypted and needs a password.")
        }
        ZipError::InvalidArchive(reason) => Error::corrupt(format!("It is damaged: {reason}.")),
        other => Error::unsupported(format!("It cannot be read: {other}.")),
    }
}
