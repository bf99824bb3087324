//! Bytes on their way from a sender or a file to a sink.

use satchel_io::{Result, Sink, Source, copy};

/// A stream of unknown length.
pub trait Body {
    /// Between 1 and `max` bytes, or none at the end.
    fn next(&self, max: u32) -> Result<Vec<u8>>;

    /// How much to ask for at a time. A call holds a few such chunks while it waits for a sender,
    /// and many may wait at once.
    fn chunk_bytes(&self) -> u32 {
        32 << 10
    }
}

/// Writes all of `source`, and leaves the sink open.
pub fn write_all(source: &dyn Source, sink: &mut dyn Sink) -> Result<()> {
    copy(source, 0..source.size(), |bytes| sink.write(bytes))
}

/// Writes all of `source` and finishes the sink, which makes the copy appear.
pub fn store_copy(source: &dyn Source, mut sink: Box<dyn Sink>) -> Result<()> {
    write_all(source, &mut *sink)?;
    sink.finish()
}
