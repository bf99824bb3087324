//! The properties of a message, a recipient or an attachment in an Outlook file.

use cfb::{CompoundFile, Stream};
use encoding_rs::{Encoding, UTF_16LE};
use satchel_io::{Budget, Result, SourceReader, piece_too_long};
use satchel_text::charset;
use std::io::Read;

const ROW_BYTES: usize = 16;
/// The work of looking a stream up.
const LOOKUP_WORK: u64 = 500;

pub(crate) struct Store<'a> {
    pub file: CompoundFile<SourceReader<'a>>,
    pub budget: &'a Budget<'a>,
    pub max_bytes: u64,
    /// For strings that are not Unicode.
    pub code_page: Option<&'static Encoding>,
}

impl<'a> Store<'a> {
    /// The paths of the storages in `storage` whose names start with `prefix`, in order.
    pub fn children(&self, storage: &str, prefix: &str) -> Result<Vec<String>> {
        let entries = self.file.read_storage(format!("{storage}/"))?;
        let wanted = entries.filter(|entry| entry.is_storage() && entry.name().starts_with(prefix));
        let mut paths: Vec<_> = wanted.map(|entry| format!("{storage}/{}", entry.name())).collect();
        paths.sort();
        Ok(paths)
    }

    /// The value of a binary property, unread.
    pub fn stream(&mut self, storage: &str, id: u16) -> Option<Stream<SourceReader<'a>>> {
        self.file.open_stream(format!("{storage}/__substg1.0_{id:04X}0102")).ok()
    }

    pub fn bytes(&mut self, storage: &str, id: u16) -> Result<Option<Vec<u8>>> {
        self.read(&format!("{storage}/__substg1.0_{id:04X}0102"))
    }

    /// The first of the properties `ids` that holds some text.
    pub fn string(&mut self, storage: &str, ids: &[u16]) -> Result<Option<String>> {
        for id in ids {
            let path = format!("{storage}/__substg1.0_{id:04X}");
            let text = match self.read(&format!("{path}001F"))? {
                Some(wide) => UTF_16LE.decode_without_bom_handling(&wide).0.into_owned(),
                None => {
                    let narrow = self.read(&format!("{path}001E"))?.unwrap_or_default();
                    charset::decode(&narrow, self.code_page)
                }
            };
            if !text.trim_end_matches('\0').trim().is_empty() {
                return Ok(Some(text.trim_end_matches('\0').into()));
            }
        }
        Ok(None)
    }

    /// A 32-bit number or a time.
    pub fn number(&mut self, storage: &str, id: u16) -> Result<Option<u64>> {
        const TIME: [u8; 2] = [0x40, 0];
        let table = self.read(&format!("{storage}/__properties_version1.0"))?.unwrap_or_default();
        // The header before the rows has 8, 24 or 32 bytes, so they are counted from the end.
        let (_, rows) = table.as_rchunks::<ROW_BYTES>();
        Ok(rows.iter().rfind(|row| row[2..4] == id.to_le_bytes()).map(|row| {
            let value = (u128::from_le_bytes(*row) >> 64) as u64;
            if row[..2] == TIME { value } else { value & 0xffff_ffff }
        }))
    }

    fn read(&mut self, path: &str) -> Result<Option<Vec<u8>>> {
        self.budget.spend(LOOKUP_WORK)?;
        let Ok(mut stream) = self.file.open_stream(path) else { return Ok(None) };
        if stream.len() > self.max_bytes {
            return Err(piece_too_long("A part of the mail"));
        }
        self.budget.spend(stream.len())?;
        let mut bytes = Vec::with_capacity(stream.len() as usize);
        stream.read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }
}
