//! Writes JSON to a borrowed sink, with files streamed into its strings.

use crate::{Envelope, quote};
use base64::{engine::general_purpose::STANDARD, write::EncoderWriter};
use satchel_io::{Result, Sink, Source, TRANSFER_BYTES, copy};
use std::io::{self, Write};

/// Small pieces are gathered up to this size, since each write is a call to the host.
const BUFFER_BYTES: usize = TRANSFER_BYTES / 4;

pub struct Output<'a> {
    sink: &'a mut dyn Sink,
    buffer: Vec<u8>,
}

impl<'a> Output<'a> {
    pub fn new(sink: &'a mut dyn Sink) -> Self {
        Self { sink, buffer: Vec::new() }
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        for chunk in bytes.chunks(BUFFER_BYTES) {
            if self.buffer.len() + chunk.len() > BUFFER_BYTES {
                self.flush()?;
            }
            self.buffer.extend_from_slice(chunk);
        }
        Ok(())
    }

    pub fn json(&mut self, json: &str) -> Result<()> {
        self.bytes(json.as_bytes())
    }

    /// Writes text inside a string that is already open.
    pub fn escaped(&mut self, text: &str) -> Result<()> {
        let quoted = quote(text);
        self.json(&quoted[1..quoted.len() - 1])
    }

    pub fn within(
        &mut self,
        envelope: &Envelope,
        content: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.json(&envelope.head)?;
        content(self)?;
        self.json(&envelope.tail)
    }

    pub fn base64(&mut self, source: &dyn Source) -> Result<()> {
        self.base64_of(|write| copy(source, 0..source.size(), write))
    }

    /// Encodes all that `stream` writes.
    pub fn base64_of(
        &mut self,
        stream: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        let mut encoder = EncoderWriter::new(self, &STANDARD);
        stream(&mut |bytes| Ok(encoder.write_all(bytes)?))?;
        encoder.finish()?;
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        if !self.buffer.is_empty() {
            self.sink.write(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes(bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(Output::flush(self)?)
    }
}
