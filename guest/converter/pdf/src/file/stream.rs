//! Opens a stream's bytes: finds their end, decrypts them and undoes their filters.

use super::Document;
use crate::syntax::{Dict, Stream, is_space};
use satchel_codecs::filter::{self, Reader};
use satchel_io::{Error, Result};
use std::io::{BufRead, Read, Write};

/// Writers use two at most.
const MAX_FILTERS: usize = 8;

/// An image filter that is left for the caller to undo.
pub struct Codec {
    pub name: Vec<u8>,
    pub parameters: Dict,
}

impl Document<'_> {
    /// The bytes as stored, but decrypted.
    pub fn stored(&self, stream: &Stream) -> Result<Reader<'_>> {
        let reader = Box::new(self.bytes.reader(stream.offset).take(self.length(stream)?));
        let cipher = self.crypt.get().and_then(|crypt| crypt.stream(self, stream));
        Ok(match cipher {
            Some(cipher) => filter::apply(reader, cipher, self.budget),
            None => reader,
        })
    }

    /// The bytes after all filters up to an image codec.
    pub fn unfiltered(&self, stream: &Stream) -> Result<(Reader<'_>, Option<Codec>)> {
        self.undo_filters(self.stored(stream)?, &stream.dict)
    }

    /// Undoes the filters that `dict` names, up to an image codec.
    pub fn undo_filters<'r>(
        &'r self,
        mut reader: Reader<'r>,
        dict: &Dict,
    ) -> Result<(Reader<'r>, Option<Codec>)> {
        let (names, all_parameters) = (self.items(dict, "Filter"), self.items(dict, "DecodeParms"));
        if names.len() > MAX_FILTERS {
            return Err(Error::corrupt("A stream of the PDF has filters without end."));
        }
        for (index, name) in names.iter().enumerate().filter(|(_, name)| !name.is("Crypt")) {
            let parameters = all_parameters.get(index).map(|it| it.dict()).unwrap_or_default();
            let setting = |key: &str| self.get(&parameters, key).int();
            let Some(filter) = filter::by_name(name.bytes(), &setting) else {
                return Ok((reader, Some(Codec { name: name.bytes().into(), parameters })));
            };
            reader = filter::apply(reader, filter, self.budget);
            if let Some(predictor) = filter::predictor(&setting)? {
                reader = filter::apply(reader, predictor, self.budget);
            }
        }
        Ok((reader, None))
    }

    /// The bytes of a stream that is no image.
    pub fn decoded(&self, stream: &Stream) -> Result<Reader<'_>> {
        match self.unfiltered(stream)? {
            (reader, None) => Ok(reader),
            (_, Some(codec)) => Err(codec.unsupported()),
        }
    }

    /// All decoded bytes, or those before the damage.
    pub fn read_whole(&self, stream: &Stream) -> Result<Vec<u8>> {
        self.drain(self.decoded(stream)?)
    }

    /// Reads to the end, or up to the damage.
    pub fn drain(&self, mut reader: Reader) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while let Some(chunk @ [_, ..]) = self.tolerate(reader.fill_buf().map_err(Error::from)) {
            let (length, max) = (chunk.len(), self.limits.pdf.max_stream_bytes);
            if (bytes.len() + length) as u64 > max {
                let message = "A stream of the PDF is larger than allowed (maxStreamBytes).";
                return Err(Error::limit_exceeded(message));
            }
            // Plain doubling could take twice the limit.
            if bytes.capacity() - bytes.len() < length {
                bytes.reserve_exact(length.max(bytes.len().min(max as usize - bytes.len())));
            }
            bytes.extend_from_slice(chunk);
            self.budget.spend(length as u64 / 16)?;
            reader.consume(length);
        }
        self.check().map(|()| bytes)
    }

    /// Copies to the end or up to the damage, and counts the bytes as expansion.
    pub fn copy_to(&self, mut reader: Reader, out: &mut dyn Write) -> Result<()> {
        while let Some(chunk @ [_, ..]) = self.tolerate(reader.fill_buf().map_err(Error::from)) {
            let length = chunk.len();
            self.budget.expand(length as u64)?;
            out.write_all(chunk)?;
            reader.consume(length);
        }
        self.check()
    }

    /// The stated length if `endstream` follows it, else the distance to that word.
    pub fn length(&self, stream: &Stream) -> Result<u64> {
        let stated = self.get(&stream.dict, "Length").int::<u64>();
        if let Some(length) = stated
            && self.ends_stream(stream.offset + length)?
        {
            return Ok(length);
        }
        self.is_irregular.set(true);
        let size = self.bytes.size();
        let end = match self.find(b"endstream", stream.offset..size)? {
            Some(end) => Some(end),
            None => self.find(b"endobj", stream.offset..size)?,
        };
        let Some(end) = end else {
            self.note_loss();
            return Ok(size.saturating_sub(stream.offset));
        };
        let line_end = match self.bytes.read(end - 2, 2)?[..] {
            [b'\r', b'\n'] => 2,
            [_, b'\r' | b'\n'] => 1,
            _ => 0,
        };
        Ok((end - line_end).saturating_sub(stream.offset))
    }

    pub(super) fn ends_stream(&self, offset: u64) -> Result<bool> {
        let bytes = self.bytes.read(offset, 24)?;
        let spaces = bytes.iter().take_while(|byte| is_space(**byte)).count();
        Ok(bytes[spaces..].starts_with(b"endstream"))
    }
}

impl Codec {
    pub fn unsupported(&self) -> Error {
        let name = String::from_utf8_lossy(&self.name);
        Error::unsupported(format!("The PDF uses the filter {name:.40}, which cannot be read."))
    }
}
