//! CSV that a spreadsheet opens rightly, and runs nothing of.

use crate::{RowWriter, document::Document, text::plain};
use satchel_document::{Block, Role};
use satchel_io::{Error, Result, SinkWriter};
use satchel_tables::{Figure, Typed, would_run};

/// Excel needs a byte order mark to read UTF-8, and some other programs stumble on one. So a file
/// gets it unless it is all ASCII, which is known only if it is no longer than this.
const HELD_BYTES: usize = 1 << 20;

pub struct Rows<'a> {
    out: &'a mut SinkWriter,
    writer: csv_core::Writer,
    held: Vec<u8>,
}

pub fn write(document: &Document, out: &mut SinkWriter) -> Result<String> {
    let [(_, rows)] = document.tables().collect::<Vec<_>>()[..] else {
        return Err(Error::invalid_argument(
            "A CSV file holds just one pipe table. For several, write XLSX.",
        ));
    };
    let texts = |row: &satchel_document::Row| {
        row.iter().map(|it| plain(&it.content, document)).collect::<Vec<_>>()
    };
    let header = texts(&rows[0]);
    let names: Vec<_> = header.iter().map(String::as_str).collect();
    let mut writer = Box::new(Rows::new(&names, out)?);
    for row in &rows[1..] {
        let values: Vec<_> = texts(row).into_iter().map(|text| Typed::Text(text.into())).collect();
        writer.row(&values)?;
    }
    writer.finish()?;
    let is_text = |block: &Block| match block {
        Block::Paragraph(role, _) => !matches!(role, Role::Heading { .. }),
        _ => false,
    };
    let has_more = document.blocks.iter().any(is_text) || !document.notes.is_empty();
    Ok(if has_more { " The text outside the table is left out.".into() } else { String::new() })
}

impl<'a> Rows<'a> {
    pub fn new(names: &[&str], out: &'a mut SinkWriter) -> Result<Self> {
        let writer = csv_core::WriterBuilder::new().terminator(csv_core::Terminator::CRLF).build();
        let mut rows = Self { out, writer, held: Vec::new() };
        rows.row(&names.iter().map(|name| Typed::Text((*name).into())).collect::<Vec<_>>())?;
        Ok(rows)
    }

    /// Gives `write` room for so many bytes, were each a quote, and for the marks around them.
    fn put(&mut self, bytes: usize, write: impl FnOnce(&mut csv_core::Writer, &mut [u8]) -> usize) {
        let start = self.held.len();
        self.held.resize(start + 2 * bytes + 4, 0);
        let length = write(&mut self.writer, &mut self.held[start..]);
        self.held.truncate(start + length);
    }

    fn flush(&mut self, is_last: bool) -> Result<()> {
        if self.out.size() == 0 && !(is_last && self.held.is_ascii()) {
            self.out.put("\u{feff}".as_bytes())?;
        }
        self.out.put(&self.held)?;
        self.held.clear();
        Ok(())
    }
}

impl RowWriter for Rows<'_> {
    fn row(&mut self, values: &[Typed]) -> Result<()> {
        for (at, value) in values.iter().enumerate() {
            let mut text = value.to_string();
            let is_number = || {
                Figure::of(&text)
                    .is_some_and(|it| !it.is_code() && it.value(false).or(it.value(true)).is_some())
            };
            // The first test is cheap, and spares most values the parsing for the second.
            if would_run(&text, false) && would_run(&text, is_number()) {
                text.insert(0, '\'');
            }
            if at > 0 {
                self.put(0, |writer, room| writer.delimiter(room).1);
            }
            self.put(text.len(), |writer, room| writer.field(text.as_bytes(), room).2);
        }
        self.put(0, |writer, room| writer.terminator(room).1);
        if self.held.len() > HELD_BYTES { self.flush(false) } else { Ok(()) }
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.flush(true)
    }
}
