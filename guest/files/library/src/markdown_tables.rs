//! Stores the tables in a file's Markdown as cells, for a file that has no cells of its own.

use crate::Text;
use satchel_document::index::{Entry, Kind};
use satchel_io::{Code, Result, Sink, SinkWriter};
use satchel_markdown::{Reader, table_rows};
use satchel_tables::{Cell, CellWriter, Standing};

/// A table's place names the heading above it, which only has to be recognisable.
const MAX_HEADING_BYTES: usize = 60;

pub(super) fn has_tables(text: &Text) -> Result<bool> {
    let reader = text.reader()?;
    let is_other = |entry: &Result<Entry>| entry.as_ref().is_ok_and(|it| it.kind != Kind::Table);
    let first = text.entries(&reader, |_| true).find(|entry| !is_other(entry));
    Ok(first.transpose()?.is_some())
}

/// Writes all tables of `text`, and `caveats`. If a limit is reached, the rows so far are kept,
/// and a further caveat says so.
pub(super) fn store_tables(text: &Text, caveats: &str, sink: Box<dyn Sink>) -> Result<()> {
    let reader = text.reader()?;
    let mut out = CellWriter::new(SinkWriter::new(sink));
    match write_rows(text, &reader, &mut out) {
        Err(error) if error.code == Code::LimitExceeded => out.caveat(&error.message),
        written => written?,
    }
    caveats.split_inclusive(". ").for_each(|sentence| out.caveat(sentence));
    out.finish()
}

/// A table that goes on under the same header, after a page's end or its notes, counts as one.
fn write_rows(text: &Text, reader: &Reader, out: &mut CellWriter) -> Result<()> {
    let mut heading = String::new();
    let mut header = Vec::new();
    let mut is_interrupted = false;
    for entry in text.entries(reader, |_| true) {
        let entry = entry?;
        match entry.kind {
            Kind::Table => {}
            Kind::Page | Kind::Note | Kind::Notice | Kind::Image | Kind::Blank => {
                is_interrupted = true;
                continue;
            }
            kind => {
                header.clear();
                if kind.heading_level().is_some() {
                    heading = entry.title;
                }
                continue;
            }
        }
        let mut is_header = entry.table_start.is_none_or(|start| start == entry.span.start);
        for (_, cells) in table_rows(&reader.text(entry.span.clone())?) {
            if std::mem::take(&mut is_header) {
                let is_continued = std::mem::take(&mut is_interrupted) && cells == header;
                if is_continued {
                    continue;
                }
                header.clone_from(&cells);
                out.begin_table(&place(entry.page, entry.line, &heading))?;
            }
            let filled = (0..).zip(&cells).filter(|(_, text)| !text.is_empty());
            out.row(0, Standing::default(), filled.map(|(column, text)| Cell::text(column, text)))?;
        }
    }
    Ok(())
}

/// Such as `page 3, line 40, under "Revenue"`.
fn place(page: Option<u32>, line: u64, heading: &str) -> String {
    let page = page.map(|page| format!("page {page}, ")).unwrap_or_default();
    let heading = &heading[..heading.floor_char_boundary(MAX_HEADING_BYTES)];
    let under = if heading.is_empty() { String::new() } else { format!(", under {heading:?}") };
    format!("{page}line {line}{under}")
}
