//! Restores the events of a `text/event-stream`. Those that hold no file pass byte for byte.

use super::fields::{Data, other_fields};
use super::restore::{Edit, Originals, write_edited};
use satchel_host::Body;
use satchel_io::{Error, Limits, Result, Sink, TRANSFER_BYTES};
use satchel_json::{Document, Output};
use std::{mem, rc::Rc};

/// The most that is asked of the stream at a time.
const READ_BYTES: u32 = 64 << 10;

/// Copies a stream of events. Each is written as soon as it is whole.
pub fn restore_stream(
    originals: &str,
    events: &dyn Body,
    limits: &Limits,
    output: &mut dyn Sink,
) -> Result<()> {
    let originals = Originals::parse(originals)?;
    let mut event = Event::new(limits.messages.max_event_bytes);
    loop {
        let chunk = events.next(READ_BYTES)?;
        if chunk.is_empty() {
            return event.write(&originals, output);
        }
        let mut rest = &chunk[..];
        while !rest.is_empty() {
            if event.take_line(&mut rest)? {
                event.write(&originals, output)?;
            }
        }
    }
}

/// The bytes since the last blank line.
struct Event {
    bytes: Vec<u8>,
    max_bytes: u64,
    is_line_open: bool,
    /// Whether the last byte was a CR, to which an LF would still belong.
    after_cr: bool,
}

impl Event {
    fn new(max_bytes: u64) -> Self {
        Self { bytes: Vec::new(), max_bytes, is_line_open: false, after_cr: false }
    }

    /// Takes up to the next line break, and says whether that makes the event whole.
    fn take_line(&mut self, rest: &mut &[u8]) -> Result<bool> {
        let line_break = memchr::memchr2(b'\n', b'\r', rest);
        let (line, later) = rest.split_at(line_break.map_or(rest.len(), |at| at + 1));
        *rest = later;
        let is_whole = match line {
            b"\n" if self.after_cr => self.bytes.is_empty(),
            _ => line_break == Some(0) && !self.is_line_open,
        };
        self.is_line_open = line_break.is_none();
        self.after_cr = line.ends_with(b"\r");
        if (self.bytes.len() + line.len()) as u64 > self.max_bytes {
            let message = format!("An event has over {} bytes (maxEventBytes).", self.max_bytes);
            return Err(Error::too_large(message));
        }
        // A large event grows in even steps. Doubling could take twice the memory that it needs.
        if self.bytes.len() >= TRANSFER_BYTES && self.bytes.spare_capacity_mut().len() < line.len()
        {
            self.bytes.reserve_exact(TRANSFER_BYTES.max(line.len()));
        }
        self.bytes.extend_from_slice(line);
        Ok(is_whole)
    }

    fn write(&mut self, originals: &Originals, output: &mut dyn Sink) -> Result<()> {
        let bytes = Rc::new(mem::take(&mut self.bytes));
        if !originals.is_empty() {
            let data = Data::of(Rc::clone(&bytes));
            if let Ok(document) = Document::parse(&data, "event")
                && let edits = originals.edits_of_event(document.root())?
                && !edits.is_empty()
            {
                return write_restored(&bytes, &edits, &document, output);
            }
        }
        bytes.chunks(TRANSFER_BYTES).try_for_each(|chunk| output.write(chunk))
    }
}

/// The event's other fields, then its data on one line.
fn write_restored(
    event: &[u8],
    edits: &[Edit],
    document: &Document,
    sink: &mut dyn Sink,
) -> Result<()> {
    let mut data = OneLine(Vec::new());
    write_edited(document, edits, &mut data)?;
    let mut output = Output::new(sink);
    for line in other_fields(event) {
        output.bytes(line)?;
        output.json("\n")?;
    }
    [b"data: ", &data.0[..], b"\n\n"].into_iter().try_for_each(|bytes| output.bytes(bytes))?;
    output.flush()
}

/// Collects JSON without its line breaks.
struct OneLine(Vec<u8>);

impl Sink for OneLine {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.extend(bytes.iter().filter(|byte| !matches!(byte, b'\n' | b'\r')));
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}
