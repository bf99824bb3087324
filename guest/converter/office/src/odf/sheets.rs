//! The sheets of a spreadsheet. Each cell holds its text as it is shown.

use super::Reader;
use super::inlines::{next_inline, url};
use super::look::Look;
use super::repeats::{self, CELL_BYTES};
use crate::container::Xml;
use crate::meter::check_block;
use crate::sheet::formula::from_open_document;
use crate::sheet::{self, Recoloured, Sheet, Value};
use satchel_document::{Block, Position, flatten};
use satchel_io::Result;
use satchel_tables::formula::COLUMNS;
use std::cell::OnceCell;
use std::ops::Range;

/// Equal cells side by side.
struct Run {
    columns: Range<u32>,
    text: Range<usize>,
    /// The number or the date, which comes before its text.
    stored: Option<Range<usize>>,
    look: sheet::Look,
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
    /// The style of its cells that name none.
    style: String,
    /// The same for the columns that end at each number.
    column_styles: Vec<(u32, String)>,
    controls: Vec<(Position, String)>,
    /// By their columns. Only where they are wanted.
    formulas: Vec<(Range<u32>, String)>,
    /// Cells that reach down, each with its count of rows.
    merges: Vec<(Position, u32)>,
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
        let (spreadsheet, package, has_conditions) = (xml.depth(), self.package, OnceCell::new());
        let find_recoloured = || {
            let find = || package.xml("content.xml")?.find(1, "conditional-format");
            let is_found = has_conditions.get_or_init(find).clone()?;
            Ok(if is_found { Recoloured::everywhere() } else { Recoloured::default() })
        };
        while xml.child(spreadsheet)? {
            let name = xml.string("name");
            // A sheet whose name is a URL only caches the cells of another file.
            if xml.name() != "table" || name.starts_with("'file:") {
                continue;
            }
            sheet::heading(self.flow, &name, self.styles.is_hidden(xml))?;
            let (mut sheet, mut extras) = (Sheet::new(&name, &find_recoloured), Vec::new());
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
                    let (count, is_hidden) = (repeats::rows(xml), is_hidden(xml));
                    self.row(xml, &mut row, extras)?;
                    row.controls
                        .drain(..)
                        .try_for_each(|(at, shown)| sheet.control(at, &shown, xml.meter))?;
                    row.merges.drain(..).for_each(|(at, rows)| sheet.merge_down(at, rows));
                    if !row.runs.is_empty() || !row.formulas.is_empty() {
                        let allowed = self.allowed_rows(count, row.bytes(), extras)?;
                        let end = row
                            .number
                            .checked_add(allowed)
                            .ok_or_else(sheet::cell_outside_sheet)?;
                        if is_hidden {
                            sheet.hide_rows(row.number..end, xml.meter)?;
                        }
                        (row.number..end).try_for_each(|at| self.write_row(&row, at, sheet))?;
                    }
                    row.number = row.number.saturating_add(count);
                }
                "table-column" => {
                    let start = row.column_styles.last().map_or(0, |(end, _)| *end);
                    let end = start.saturating_add(repeats::columns(xml));
                    let style = xml.string("default-cell-style-name");
                    if is_hidden(xml) {
                        sheet.hide_columns(start..end, xml.meter)?;
                    }
                    xml.meter.count_entry(style.len())?;
                    row.column_styles.push((end, style));
                }
                "forms" => self.read_controls(xml)?,
                "shapes" => self.extra(xml, Position::default(), extras)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn row(&mut self, xml: &mut Xml, row: &mut Row, extras: &mut Vec<Block>) -> Result<()> {
        let (element, mut column) = (xml.depth(), 0u32);
        row.runs.clear();
        row.formulas.clear();
        row.text.clear();
        row.style = xml.string("default-cell-style-name");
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
        let (cell, first, mut link) = (xml.depth(), row.text.len(), None);
        if self.flow.draft.cells.is_some() && columns.end <= COLUMNS {
            let at = Position { row: row.number, column: columns.start };
            row.merges.extend(xml.number("number-rows-spanned").map(|rows| (at, rows)));
            if let Some(formula) = xml.attribute("formula") {
                row.formulas.push((columns.clone(), from_open_document(&formula)));
                check_block(xml.meter.limits, formula.len() * row.formulas.len())?;
            }
        }
        let is_number = xml.attribute("value-type").is_some_and(|kind| kind != "string");
        let is_zero_or_none = |it: &str| it.parse() == Ok(0.0) || it.is_empty();
        let of_column =
            row.column_styles.get(row.column_styles.partition_point(|it| it.0 <= columns.start));
        let usual =
            if row.style.is_empty() { of_column.map_or("", |it| &it.1) } else { &row.style };
        let style = xml.attribute("style-name").unwrap_or(usual.into());
        let (look, fill) =
            (self.styles.look_of(&style, Look::default()), self.styles.fill_of(&style));
        // The row's text gets the stored value, from `first` on, and then the shown one, from
        // `start` on.
        row.text.push_str(&xml.attribute_where(|name| name.ends_with("value")).unwrap_or_default());
        let (start, mut paragraphs) = (row.text.len(), 0);
        while xml.child(cell)? {
            let at = Position { row: row.number, column: columns.start };
            match xml.name() {
                "p" => {
                    row.text.push_str(if paragraphs > 0 { "\n" } else { "" });
                    self.cell_text(xml, look, &mut row.text, &mut link)?;
                    paragraphs += 1;
                }
                "control" => row.controls.push((at, self.control(xml))),
                _ => self.extra(xml, at, extras)?,
            }
        }
        // Some libraries write the value alone, without its text.
        if paragraphs == 0 {
            row.text.extend_from_within(first..start);
        }
        if is_number && lacks_sign(&row.text[first..start], &row.text[start..]) {
            row.text.insert(start, '-');
        }
        let is_blank = row.text[start..].trim_start().is_empty()
            && (!is_number || is_zero_or_none(&row.text[first..start]));
        if !is_blank && !columns.is_empty() {
            let bytes = (row.text.len() - start) as u64 + CELL_BYTES;
            xml.meter.repeat(columns.end - columns.start, bytes)?;
            row.width = row.width.max(columns.end);
            let look = sheet::Look {
                font: look.in_cell(),
                fill: fill.unwrap_or_default(),
                hides_text: false,
            };
            let stored = is_number.then_some(first..start);
            row.runs.push(Run { columns, text: start..row.text.len(), stored, look, link });
        }
        check_block(xml.meter.limits, row.text.len() + size_of_val(&row.runs[..]))
    }

    /// Adds the text in the current element, with a run for each span.
    fn cell_text(
        &self,
        xml: &mut Xml,
        look: Look,
        text: &mut String,
        link: &mut Option<String>,
    ) -> Result<()> {
        let element = xml.depth();
        while next_inline(xml, element, text)? {
            if xml.name() == "a" {
                *link = url(xml);
                xml.meter.count_entry(link.as_ref().map_or(0, String::len))?;
            }
            let (inner, mut words) = (self.styles.look(xml, look), String::new());
            self.cell_text(xml, inner, &mut words, link)?;
            inner.in_cell().push_run(&words, text);
            look.in_cell().push_run("", text);
        }
        Ok(())
    }

    fn write_row(&mut self, row: &Row, number: u32, sheet: &mut Sheet) -> Result<()> {
        for (columns, formula) in &row.formulas {
            for column in columns.clone() {
                sheet.formula(self.flow.draft, Position { row: number, column }, || {
                    formula.clone()
                })?;
            }
        }
        for run in &row.runs {
            let shown = &row.text[run.text.clone()];
            let both =
                |stored: &Range<usize>| Value::Both { shown, stored: &row.text[stored.clone()] };
            let value = run.stored.as_ref().map_or(Value::Text(shown), both);
            for column in run.columns.clone() {
                sheet.cell(self.flow.draft, Position { row: number, column }, value, &run.look)?;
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
            "shapes" => self.blocks(xml)?,
            _ => self.block(xml)?,
        }
        extras.extend(self.flow.end_capture());
        Ok(())
    }
}

/// Whether the current row or column is folded away or filtered out.
fn is_hidden(xml: &Xml) -> bool {
    xml.attribute("visibility").is_some_and(|it| it != "visible")
}

/// Whether a number is negative, and shown with nothing but a colour to say so.
fn lacks_sign(stored: &str, shown: &str) -> bool {
    let is_debit_or_credit =
        || ["CR", "DR"].iter().any(|word| shown.to_ascii_uppercase().contains(word));
    stored.starts_with('-')
        && shown.contains(|c| ('1'..='9').contains(&c))
        && !shown.contains(['-', '−', '–', '(', '<', '▲', '△', '▼', '↓'])
        && !is_debit_or_credit()
}
