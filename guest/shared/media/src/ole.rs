//! Tells the formats that are OLE containers apart, by the names of the streams at their root.
//!
//! The `cfb` crate loads the whole allocation table and directory: 1.7 MB for a file of 200 MB, in
//! the memory that all calls share. This follows the directory for 128 KiB at most.

use crate::sniff::number;
use crate::types::{DOC, DOCX, MSG, OLE, PPT, PPTX, XLS, XLSB, XLSM, XLSX};
use satchel_io::{BlockCache, Result, Source};

pub(crate) const SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

const ENTRY_BYTES: usize = 128;
const MAX_DIRECTORY_BYTES: usize = 128 << 10;
/// The header lists this many sectors of the allocation table; a chain of sectors lists the rest.
const TABLES_IN_HEADER: u64 = 109;
/// Enough of that chain for a file of 1 GiB.
const MAX_CHAIN_STEPS: u64 = 130;

const STREAMS: [(&str, &str); 7] = [
    ("encryptedpackage", OLE),
    ("worddocument", DOC),
    ("workbook", XLS),
    ("book", XLS),
    ("powerpoint document", PPT),
    ("__properties_version1.0", MSG),
    ("__nameid_version1.0", MSG),
];
/// Offsets in the header: of the power of two that is a sector's size,
const SECTOR_SHIFT_AT: usize = 30;
/// of the directory's first sector,
const FIRST_DIRECTORY_SECTOR_AT: usize = 48;
/// of the first sector in the chain that lists further sectors of the allocation table,
const FIRST_CHAIN_SECTOR_AT: usize = 68;
/// and of the header's own list of those.
const TABLE_SECTORS_AT: usize = 76;
/// A directory entry starts with its name in UTF-16.
const NAME_BYTES: usize = 64;
/// Offsets in an entry. The children of a folder form a binary tree.
const LEFT_SIBLING_AT: usize = 68;
const RIGHT_SIBLING_AT: usize = 72;
const CHILD_AT: usize = 76;

pub(crate) fn kind<'a>(source: &dyn Source, header: &[u8], claim: &'a str) -> Result<&'a str> {
    let shift =
        number(header, SECTOR_SHIFT_AT, 2).filter(|shift| matches!(shift, 9 | 12)).unwrap_or(9);
    let file = Container { cache: BlockCache::new(source), header, sector_bytes: 1 << shift };
    let names = root_names(&file.directory()?);
    let known = STREAMS.iter().find(|(stream, _)| names.iter().any(|name| name == stream));
    Ok(match known {
        // Only the password would show what it holds.
        Some((_, OLE)) if matches!(claim, DOCX | PPTX | XLSX | XLSM | XLSB) => claim,
        Some((_, found)) => found,
        None if names.iter().any(|name| name.starts_with("__substg1.0_")) => MSG,
        None if matches!(claim, DOC | XLS | PPT | MSG) => claim,
        None => OLE,
    })
}

struct Container<'a> {
    cache: BlockCache<'a>,
    header: &'a [u8],
    sector_bytes: u64,
}

impl Container<'_> {
    /// As much of the directory's start as can be read. The mark that ends a chain is a sector
    /// number past the end of any file.
    fn directory(&self) -> Result<Vec<u8>> {
        let mut directory = Vec::new();
        let mut next = number(self.header, FIRST_DIRECTORY_SECTOR_AT, 4);
        while let Some(sector) = next.filter(|_| directory.len() < MAX_DIRECTORY_BYTES) {
            let bytes = self.cache.read(self.start_of(sector), self.sector_bytes as usize)?;
            next = if bytes.is_empty() { None } else { self.sector_after(sector)? };
            directory.extend(bytes);
        }
        Ok(directory)
    }

    fn sector_after(&self, sector: u64) -> Result<Option<u64>> {
        let slots = self.sector_bytes / 4;
        let table = match (sector / slots).checked_sub(TABLES_IN_HEADER) {
            None => number(self.header, TABLE_SECTORS_AT + (sector / slots) as usize * 4, 4),
            Some(index) => {
                let mut list = number(self.header, FIRST_CHAIN_SECTOR_AT, 4);
                for _ in 0..(index / (slots - 1)).min(MAX_CHAIN_STEPS) {
                    list = self.slot(list, slots - 1)?;
                }
                self.slot(list, index % (slots - 1))?
            }
        };
        self.slot(table, sector % slots)
    }

    fn slot(&self, sector: Option<u64>, index: u64) -> Result<Option<u64>> {
        let Some(sector) = sector else { return Ok(None) };
        Ok(number(&self.cache.read(self.start_of(sector) + index * 4, 4)?, 0, 4))
    }

    fn start_of(&self, sector: u64) -> u64 {
        (sector + 1) * self.sector_bytes
    }
}

/// The root's children in lower case. Deeper streams belong to embedded files.
fn root_names(directory: &[u8]) -> Vec<String> {
    let mut entries: Vec<_> = directory.chunks_exact(ENTRY_BYTES).map(Some).collect();
    let mut pending = vec![number(directory, CHILD_AT, 4)];
    let mut names = Vec::new();
    while let Some(index) = pending.pop() {
        // Each entry is taken once, which ends a cycle.
        let Some(entry) = index.and_then(|at| entries.get_mut(at as usize)?.take()) else {
            continue;
        };
        let letters = entry[..NAME_BYTES].iter().step_by(2).take_while(|byte| **byte != 0);
        names.push(letters.map(|byte| char::from(byte.to_ascii_lowercase())).collect());
        pending.extend([number(entry, LEFT_SIBLING_AT, 4), number(entry, RIGHT_SIBLING_AT, 4)]);
    }
    names
}
