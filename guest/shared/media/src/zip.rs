//! Tells the formats that are ZIP files apart, by the names of their entries.
//!
//! The `zip` crate needs the whole directory. Of 44 documents that lacked their last tenth it opened
//! one, and this names 43, so that their reader can say that they are damaged.

use crate::sniff::number;
use crate::types::*;
use memchr::memmem::{find_iter, rfind};
use satchel_io::{Result, Source};

const ENTRY: &[u8] = b"PK\x03\x04";
const DIRECTORY_ENTRY: &[u8] = b"PK\x01\x02";
const DIRECTORY_END: &[u8] = b"PK\x05\x06";
/// An archive starts with an entry, is empty, or is marked as one part of a split set.
pub(crate) const SIGNATURES: [&[u8]; 3] = [ENTRY, DIRECTORY_END, b"PK\x07\x08"];

/// The flag of an entry whose header leaves its length at zero.
const LENGTH_FOLLOWS: u64 = 1 << 3;
/// Holds the directory of a document with some thousands of parts.
const TAIL_BYTES: u64 = 256 << 10;
/// Offsets in the header before an entry's bytes.
const FLAGS_AT: usize = 6;
const PACKED_SIZE_AT: usize = 18;
const NAME_LENGTH_AT: usize = 26;
const EXTRA_LENGTH_AT: usize = 28;
const NAME_AT: usize = 30;
/// Offsets in an entry of the directory.
const LISTED_NAME_LENGTH_AT: usize = 28;
const LISTED_NAME_AT: usize = 46;
/// Offsets in the record that ends the directory.
const DIRECTORY_SIZE_AT: usize = 12;
const DIRECTORY_START_AT: usize = 16;

pub(crate) fn kind<'a>(source: &dyn Source, head: &[u8], claim: &'a str) -> Result<&'a str> {
    if let Some(found) = stated_type(head) {
        return Ok(found);
    }
    let tail_start = source.size().saturating_sub(TAIL_BYTES);
    let tail = source.read(tail_start, TAIL_BYTES as usize)?;
    let directory = directory(&tail, tail_start);
    // Without the whole directory, the entries at the start are all that there is to go by.
    let names: Vec<&[u8]> = match directory {
        Some(directory) => {
            names(directory, DIRECTORY_ENTRY, LISTED_NAME_LENGTH_AT, LISTED_NAME_AT).collect()
        }
        None => {
            names(&head[..inner_zip(head).unwrap_or(head.len())], ENTRY, NAME_LENGTH_AT, NAME_AT)
                .collect()
        }
    };
    let starts = |name: &[u8], start: &str| {
        name.get(..start.len()).is_some_and(|name| name.eq_ignore_ascii_case(start.as_bytes()))
    };
    let has = |start: &str| names.iter().any(|name| starts(name, start));
    let is_package = directory.is_none() || has("[Content_Types].xml") || has("_rels");
    Ok(match claim {
        _ if is_package && has("word/") => DOCX,
        _ if is_package && has("ppt/") => PPTX,
        _ if is_package && has("visio/") => VSDX,
        _ if is_package && has("xl/workbook.bin") => XLSB,
        XLSM | XLSB if directory.is_none() => claim,
        _ if is_package && has("xl/vbaProject.bin") => XLSM,
        _ if is_package && has("xl/") => XLSX,
        DOCX | PPTX | XLSX | XLSM | XLSB | VSDX if is_package => claim,
        ODT | ODS | ODP if directory.is_none() || has("content.xml") => claim,
        _ if has("META-INF/container.xml") && (claim == EPUB || has("mimetype")) => EPUB,
        JAR | APK | IWORK | NUMBERS => claim,
        _ if has("Index/Document.iwa") || has(".iwpv2") => IWORK,
        _ => ZIP,
    })
}

/// OpenDocument and EPUB files start with an uncompressed entry that holds their type.
fn stated_type(head: &[u8]) -> Option<&'static str> {
    let name =
        names(head, ENTRY, NAME_LENGTH_AT, NAME_AT).next().filter(|name| *name == b"mimetype")?;
    let content = head.get(NAME_AT + name.len() + number(head, EXTRA_LENGTH_AT, 2)? as usize..)?;
    [ODT, ODS, ODP, EPUB].into_iter().find(|known| content.starts_with(known.as_bytes()))
}

/// The central directory, if all of it lies in `tail`. A file that is cut off may end in the
/// directory of a member, which does not lie where it says.
fn directory(tail: &[u8], tail_start: u64) -> Option<&[u8]> {
    const ZIP64_RECORDS_BYTES: usize = 76;
    let end = rfind(tail, DIRECTORY_END)?;
    let start = end.checked_sub(number(tail, end + DIRECTORY_SIZE_AT, 4)? as usize)?;
    let starts = [start, start.saturating_sub(ZIP64_RECORDS_BYTES)];
    let start = starts.into_iter().find(|at| tail[*at..end].starts_with(DIRECTORY_ENTRY))?;
    let stated_start = number(tail, end + DIRECTORY_START_AT, 4)?;
    let true_start = (tail_start + start as u64).min(u32::MAX.into());
    (stated_start >= true_start).then(|| &tail[start..end])
}

/// Where the first entry that is itself a ZIP file, stored as it is, starts its bytes.
fn inner_zip(head: &[u8]) -> Option<usize> {
    find_iter(head, ENTRY).find_map(|at| {
        let field = |offset, length| number(head, at + offset, length);
        let start =
            at + NAME_AT + (field(NAME_LENGTH_AT, 2)? + field(EXTRA_LENGTH_AT, 2)?) as usize;
        let is_empty = field(FLAGS_AT, 2)? & LENGTH_FOLLOWS == 0 && field(PACKED_SIZE_AT, 4)? == 0;
        (!is_empty && head.get(start..)?.starts_with(ENTRY)).then_some(start)
    })
}

/// The name in each record that starts with `signature`.
fn names<'a>(
    bytes: &'a [u8],
    signature: &'a [u8],
    length_at: usize,
    name_at: usize,
) -> impl Iterator<Item = &'a [u8]> {
    find_iter(bytes, signature).filter_map(move |at| {
        let record = &bytes[at..];
        record.get(name_at..)?.get(..number(record, length_at, 2)? as usize)
    })
}
