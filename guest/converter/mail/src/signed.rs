//! Mail that is signed but not encrypted, with its content inside the signature's container.
//!
//! The `cms` crate reads only DER, and mail programs write BER, in pieces of unstated length.

use satchel_io::{Budget, Error, Result};
use std::io::{self, BufReader, Read, Take, Write};

/// The object identifier of signed data, 1.2.840.113549.1.7.2.
const SIGNED_DATA: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02";
const CONSTRUCTED: u8 = 0x20;
const CONTENT: u8 = 0xa0;
const END: u8 = 0;
const MAX_DEPTH: usize = 16;
/// The content is held whole. Mail servers take no larger message.
pub(crate) const MAX_BYTES: u64 = 32 << 20;

/// The MIME entity that was signed; none if the container is of another kind, such as encrypted.
/// `size` is about that of the container.
pub(crate) fn content(bytes: &mut dyn Read, size: u64, budget: &Budget) -> Result<Option<Vec<u8>>> {
    let mut reader =
        Reader { bytes: BufReader::new(bytes as &mut dyn Read).take(2 * MAX_BYTES), budget };
    match reader.content(size) {
        // It is then a file like any other.
        Err(error) if error.is_damage() => Ok(None),
        other => other,
    }
}

struct Reader<'a> {
    bytes: Take<BufReader<&'a mut dyn Read>>,
    budget: &'a Budget<'a>,
}

/// A value's tag, and its length unless it runs up to a mark.
type Header = (u8, Option<u64>);

impl Reader<'_> {
    fn content(&mut self, size: u64) -> Result<Option<Vec<u8>>> {
        let mut kind = [0; 2 + SIGNED_DATA.len()];
        self.header()?;
        self.bytes.read_exact(&mut kind)?;
        if !kind.ends_with(SIGNED_DATA) || size > MAX_BYTES {
            return Ok(None);
        }
        // Into the signed data, past its version and its digests; into the content, past its type.
        for is_entered in [true, true, false, false, true, false] {
            let header = self.header()?;
            if !is_entered {
                self.copy(header, 0, &mut io::sink())?;
            }
        }
        // A signature that stands beside its content has none here.
        let (header, mut content) = (self.header()?, Vec::with_capacity(size as usize));
        if header.0 != CONTENT {
            return Ok(None);
        }
        self.copy(header, 0, &mut content)?;
        Ok(Some(content))
    }

    fn header(&mut self) -> Result<Header> {
        self.budget.spend(20)?;
        let (mut start, mut length) = ([0; 2], [0; 8]);
        self.bytes.read_exact(&mut start)?;
        // A length below 0x80 stands as it is. 0x80 means none, and above it so many bytes hold it.
        match start {
            [tag, short @ ..0x80] => Ok((tag, Some(short.into()))),
            [tag, 0x80] => Ok((tag, None)),
            [tag, long @ ..=0x88] => {
                self.bytes.read_exact(&mut length[usize::from(0x88 - long)..])?;
                Ok((tag, Some(u64::from_be_bytes(length))))
            }
            _ => Err(damage()),
        }
    }

    /// Writes the bytes of a value, or of all its pieces.
    fn copy(&mut self, (tag, length): Header, depth: usize, out: &mut dyn Write) -> Result<()> {
        if tag & CONSTRUCTED == 0 {
            let copied = io::copy(&mut self.bytes.by_ref().take(length.unwrap_or(0)), out)?;
            return if Some(copied) == length {
                self.budget.spend(copied / 4)
            } else {
                Err(damage())
            };
        }
        let left_at_end = length.map_or(0, |length| self.bytes.limit().saturating_sub(length));
        while self.bytes.limit() > left_at_end {
            match self.header()? {
                (END, _) => break,
                _ if depth == MAX_DEPTH => return Err(damage()),
                piece => self.copy(piece, depth + 1, out)?,
            }
        }
        Ok(())
    }
}

fn damage() -> Error {
    Error::corrupt("The signature's container is damaged.")
}
