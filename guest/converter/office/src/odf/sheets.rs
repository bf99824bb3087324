//! The sheets of a spreadsheet. Each cell holds its text as it is shown.

use super::Reader;
use super::inlines::{is_shape, next_inline, url};
use super::repeats::{self, CELL_BYTES};
use crate::container::Xml;
use crate::meter::check_block;
use crate::sheet::{self, Sheet, Value};
use satchel_document::{Block, Position, flatten};
use satchel_io::Result;
use std::ops::Range;

/// Equal cells side by side.
struct Run {
    columns: Range<u32>,
    text: Range<usize>,
    is_number: bool,
    link: Option<String>,
}

/// The cells of a row that are not empty. A row may be repeated, so it is read before it is used.
#[derive(Default)]
struct Row {
    number: u32,
    runs: Vec<Run>,
    text: String,
    /// The columns of the widest row so far, to which the others are padded.
    width: u32,
}

impl Row {
    /// About what the row writes.
    fn bytes(&self) -> u64 {
        let texts = self.runs.iter().map(|run| run.columns.len() as u64 * run.text.len() as u64);
        texts.sum::<u64>() + u64::from(self.width) * CELL_BYTES
    }
}

impl Reader<'_, '_, '_> {
    pub(super) fn sheets(&mut self, xml: &mut Xml) -> Result<()> {
        let spreadsheet = xml.depth();
        while xml.child(spreadsheet)? {
            let name = xml.string("name");
            // A sheet whose name is a URL only caches the cells of another file.
            if xml.name() != "table" || name.starts_with("'file:") {
                continue;
            }
            sheet::heading(self.flow, &name, self.styles.is_hidden(xml))?;
            let (mut sheet, mut extras) = (Sheet::new(&name), Vec::new());
            let read = self.rows(xml, &mut sheet, &mut extras);
            read.and(sheet.finish(self.flow.draft))?;
            self.flow.replay(extras)?;
        }
        Ok(())
    }

    /// `extras` gathers the comments and drawings, which follow the cells.
    fn rows(&mut self, xml: &mut Xml, sheet: &mut Sheet, extras: &mut Vec<Block>) -> Result<()> {
        let (table, mut row) = (xml.depth(), Row::default());
        while xml.descendant(table)? {
            match xml.name() {
                "table-row" => {
                    let count = repeats::rows(xml);
                    self.row(xml, &mut row, extras)?;
                    if !row.runs.is_empty() {
                        let allowed = self.allowed_rows(count, row.bytes(), extras)?;
                        let end =
                            row.number.checked_add(allowed).ok_or_else(sheet::outside_error)?;
                        (row.number..end).try_for_each(|at| self.write_row(&row, at, sheet))?;
                    }
                    row.number = row.number.saturating_add(count);
                }
                "shapes" => self.extra(xml, Position::default(), extras)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn row(&mut self, xml: &mut Xml, row: &mut Row, extras: &mut Vec<Block>) -> Result<()> {
        let (element, mut column) = (xml.depth(), 0u32);
        row.runs.clear();
        row.text.clear();
        while xml.child(element)? {
            let end = column.saturating_add(repeats::columns(xml));
            if xml.name() == "table-cell" {
                self.cell(xml, column..end, row, extras)?;
            }
            column = end;
        }
        Ok(())
    }

    fn cell(
        &mut self,
        xml: &mut Xml,
        columns: Range<u32>,
        row: &mut Row,
        extras: &mut Vec<Block>,
    ) -> Result<()> {
        let (cell, start, mut link) = (xml.depth(), row.text.len(), None);
        let is_number = xml.attribute("value-type").is_some_and(|kind| kind != "string");
        // Some libraries write the value alone, without its text.
        row.text.push_str(&xml.attribute_where(|name| name.ends_with("value")).unwrap_or_default());
        let mut paragraphs = 0;
        while xml.child(cell)? {
            if xml.name() != "p" {
                self.extra(xml, Position { row: row.number, column: columns.start }, extras)?;
                continue;
            }
            if paragraphs == 0 {
                row.text.truncate(start)
            } else {
                row.text.push('\n')
            }
            plain_text(xml, &mut row.text, &mut link)?;
            paragraphs += 1;
        }
        if !row.text[start..].trim_start().is_empty() && !columns.is_empty() {
            let bytes = (row.text.len() - start) as u64 + CELL_BYTES;
            xml.meter.repeat(columns.end - columns.start, bytes)?;
            row.width = row.width.max(columns.end);
            row.runs.push(Run { columns, text: start..row.text.len(), is_number, link });
        }
        check_block(xml.meter.limits, row.text.len() + size_of_val(&row.runs[..]))
    }

    fn write_row(&mut self, row: &Row, number: u32, sheet: &mut Sheet) -> Result<()> {
        for run in &row.runs {
            let text = &row.text[run.text.clone()];
            let value = if run.is_number { Value::Shown(text) } else { Value::Text(text) };
            for column in run.columns.clone() {
                sheet.cell(self.flow.draft, Position { row: number, column }, value)?;
            }
            if let Some(url) = &run.link {
                let first = Position { row: number, column: run.columns.start };
                sheet.link(first, url, &self.package.meter)?;
            }
        }
        Ok(())
    }

    fn extra(&mut self, xml: &mut Xml, at: Position, extras: &mut Vec<Block>) -> Result<()> {
        self.flow.begin_capture();
        match xml.name() {
            "annotation" => {
                let author = self.capture_note(xml)?;
                let body = flatten(self.flow.end_capture());
                sheet::comment(self.flow, at, &author, body.as_str())?;
            }
            name if name == "shapes" || is_shape(name) => self.blocks(xml)?,
            _ => self.block(xml)?,
        }
        extras.extend(self.flow.end_capture());
        Ok(())
    }
}

fn plain_text(xml: &mut Xml, text: &mut String, link: &mut Option<String>) -> Result<()> {
    let element = xml.depth();
    while next_inline(xml, element, text)? {
        if xml.name() == "a" {
            *link = url(xml);
            xml.meter.index(link.as_ref().map_or(0, String::len))?;
        }
        plain_text(xml, text, link)?;
    }
    Ok(())
}
