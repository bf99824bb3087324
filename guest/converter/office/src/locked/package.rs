//! An encrypted DOCX, XLSX or PPTX: an OLE container, one stream of which is the ZIP file.

use super::repaired::RepairedContainer;
use super::{agile, standard, unsupported_encryption};
use crate::container::Bytes;
use crate::meter::Meter;
use cfb::{CompoundFile, Stream};
use satchel_codecs::cipher::Aes;
use satchel_draft::Draft;
use satchel_io::{Error, Result, Source};
use satchel_lent::lend;
use std::cell::RefCell;
use std::io::{Read, Seek, SeekFrom};

/// Each is encrypted by itself.
const SEGMENT_BYTES: u64 = 4096;
/// The stream starts with the size of what it holds.
const SIZE_BYTES: u64 = 8;
const MAX_INFO_BYTES: u64 = 64 << 10;

struct Decrypted {
    stream: RefCell<Stream<RepairedContainer>>,
    size: u64,
    key: Aes,
    /// None where each block stands alone.
    chaining: Option<agile::CipherParameters>,
}

impl Source for Decrypted {
    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        let end = offset.saturating_add(length as u64).min(self.size);
        if offset >= end {
            return Ok(Vec::new());
        }
        let start = offset - offset % SEGMENT_BYTES;
        let wanted = end.next_multiple_of(SEGMENT_BYTES) - start;
        let (mut stream, mut bytes) =
            (self.stream.borrow_mut(), Vec::with_capacity(wanted as usize));
        stream.seek(SeekFrom::Start(SIZE_BYTES + start))?;
        stream.by_ref().take(wanted).read_to_end(&mut bytes)?;
        for (number, segment) in
            (start / SEGMENT_BYTES..).zip(bytes.chunks_mut(SEGMENT_BYTES as usize))
        {
            match &self.chaining {
                Some(parameters) => {
                    self.key.decrypt_chain(&parameters.vector(number as u32), segment)
                }
                None => self.key.decrypt_blocks(segment),
            }
        }
        bytes.truncate((end - start) as usize);
        bytes.drain(..bytes.len().min((offset - start) as usize));
        Ok(bytes)
    }
}

/// Converts the document in an OLE container of no other format. Without one, it is an asset.
pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    lend(source, draft.budget, || {
        let mut file = CompoundFile::open(RepairedContainer::new(source, draft.budget)?)?;
        if !file.exists("EncryptedPackage") && draft.mime_type == media::OLE {
            return crate::unsupported::container(&file, source, draft);
        }
        let package = open(&mut file, draft)?;
        match &*media::sniff(&package, draft.filename, None)? {
            media::DOCX => crate::docx::convert(&package, draft),
            media::XLSX | media::XLSM | media::XLSB => crate::xlsx::convert(&package, draft),
            media::PPTX => crate::pptx::convert(&package, draft),
            _ => Err(Error::corrupt("The encrypted file holds no document, workbook or slides.")),
        }
    })
}

fn open(file: &mut CompoundFile<RepairedContainer>, draft: &Draft) -> Result<Decrypted> {
    let (meter, mut info) = (Meter::new(draft), Vec::new());
    let (mut package, mut size) = (file.open_stream("EncryptedPackage")?, [0; SIZE_BYTES as usize]);
    let stream = file
        .open_stream("EncryptionInfo")
        .map_err(|_| unsupported_encryption("rights management"))?;
    stream.take(MAX_INFO_BYTES).read_to_end(&mut info)?;
    // Version 4.4 is the agile encryption, and the others are the standard one.
    let (key, chaining) = match (info.u16_at(0), info.u16_at(2)) {
        (4, 4) => agile::open(&info, draft.options, &meter).map(|(key, it)| (key, Some(it)))?,
        (2..=4, 2) => (standard::open(&info, draft.options, &meter)?, None),
        _ => return Err(unsupported_encryption("an unknown cipher")),
    };
    package.read_exact(&mut size)?;
    let size = u64::from_le_bytes(size).min(package.len() - SIZE_BYTES);
    Ok(Decrypted { stream: package.into(), size, key, chaining })
}
