//! The cells of one sheet of an XML Spreadsheet.

use super::styles::Styles;
use crate::container::Xml;
use crate::flow::Flow;
use crate::meter::check_block;
use crate::sheet::{self, Font, Sheet, Value, date_serial};
use satchel_document::{Block, Paint, Position, Style, SymbolFont};
use satchel_io::Result;
use std::collections::BTreeMap;
use std::ops::Range;

pub struct Reader<'r, 's> {
    styles: &'r Styles,
    sheet: &'r mut Sheet<'s>,
    comments: &'r mut Vec<Block>,
    /// The style of the columns that end at each number, with the first of them.
    column_styles: BTreeMap<u32, (u32, usize)>,
    text: String,
}

impl<'r, 's> Reader<'r, 's> {
    pub fn new(styles: &'r Styles, sheet: &'r mut Sheet<'s>, comments: &'r mut Vec<Block>) -> Self {
        Self { styles, sheet, comments, column_styles: BTreeMap::new(), text: String::new() }
    }

    pub fn read(&mut self, xml: &mut Xml, flow: &mut Flow) -> Result<()> {
        let (worksheet, mut columns, mut rows) = (xml.depth(), 0..0, 0..0);
        while xml.descendant(worksheet)? {
            let is_hidden = xml.flag("Hidden") == Some(true);
            match xml.name() {
                "Column" => {
                    columns = place(xml, columns.end, "Span");
                    if is_hidden {
                        self.sheet.hide_columns(columns.clone(), xml.meter)?;
                    }
                    self.column_styles
                        .extend(self.styles.of(xml).map(|it| (columns.end, (columns.start, it))));
                    xml.meter.count_entry(0)?;
                }
                "Row" => {
                    rows = place(xml, rows.end, "Span");
                    if is_hidden {
                        self.sheet.hide_rows(rows.clone(), xml.meter)?;
                    }
                    self.row(xml, rows.start, flow)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn row(&mut self, xml: &mut Xml, row: u32, flow: &mut Flow) -> Result<()> {
        let (element, row_style, mut columns) = (xml.depth(), self.styles.of(xml), 0..0);
        while xml.child(element)? {
            columns = place(xml, columns.end, "MergeAcross");
            let at = Position { row, column: columns.start };
            let of_column = self.column_styles.range(at.column.saturating_add(1)..).next();
            let of_column =
                of_column.filter(|(_, (first, _))| *first <= at.column).map(|(_, it)| it.1);
            let style =
                self.styles.of(xml).or(row_style).or(of_column).unwrap_or(self.styles.usual());
            if let Some(url) = xml.attribute("HRef").filter(|url| !url.starts_with('#')) {
                self.sheet.link(at, &url, xml.meter)?;
            }
            let (formula, mut has_data) = (xml.string("Formula"), false);
            self.sheet.merge_down(at, xml.number("MergeDown").unwrap_or(0_u32).saturating_add(1));
            if !formula.is_empty() {
                self.sheet.formula(flow.draft, at, || {
                    sheet::formula::from_rows_and_columns(&formula, at)
                })?;
            }
            while xml.child(element + 1)? {
                match xml.name() {
                    "Data" => {
                        self.data(xml, at, style, flow)?;
                        has_data = true;
                    }
                    "Comment" => {
                        let author = xml.string("Author");
                        flow.begin_capture();
                        sheet::comment(flow, at, &author, xml.text()?.trim())?;
                        self.comments.extend(flow.end_capture());
                    }
                    _ => {}
                }
            }
            if !has_data && !formula.is_empty() {
                sheet::warn_of_formulas(flow.draft);
                self.sheet.cell(
                    flow.draft,
                    at,
                    Value::Shown(&formula),
                    self.styles.cells.look(style),
                )?;
            }
        }
        Ok(())
    }

    fn data(&mut self, xml: &mut Xml, at: Position, style: usize, flow: &mut Flow) -> Result<()> {
        let (kind, styles) = (xml.string("Type"), &self.styles.cells);
        let look = styles.look(style);
        self.text.clear();
        runs(xml, look.font, &mut self.text)?;
        let raw = self.text.trim();
        let number =
            if kind == "DateTime" { date_serial(raw, styles.epoch) } else { raw.parse().ok() };
        let value = match (kind.as_str(), number.map(|number| styles.number(number, style))) {
            ("DateTime", Some(Value::Number(_, format, _))) if format.is_general() => {
                Value::Shown(raw.trim_end_matches(".000").trim_end_matches("T00:00:00"))
            }
            ("Number" | "DateTime", Some(value)) => value,
            ("Boolean", _) => Value::Bool(raw == "1"),
            ("Number" | "DateTime" | "Error", _) => Value::Shown(raw),
            _ => Value::Text(&self.text),
        };
        self.sheet.cell(flow.draft, at, value, look)
    }
}

/// The rows or columns that the current element takes, if those before it end at `next`.
fn place(xml: &Xml, next: u32, further: &str) -> Range<u32> {
    let start = xml.number("Index").and_then(|index: u32| index.checked_sub(1)).unwrap_or(next);
    start..start.saturating_add(xml.number(further).unwrap_or(0)).saturating_add(1)
}

/// Adds the text in the current element, which may be set with the tags of HTML.
fn runs(xml: &mut Xml, font: Font, text: &mut String) -> Result<()> {
    /// That of `Data`, under a workbook, a sheet, a table, a row and a cell.
    const DATA_DEPTH: usize = 6;
    let (element, mut words) = (xml.depth(), String::new());
    loop {
        let has_child = xml.text_then_child(element, &mut words)?;
        if element > DATA_DEPTH || !text.is_empty() {
            font.push_run(&words, text)
        } else {
            text.push_str(&words)
        }
        words.clear();
        check_block(xml.meter.limits, text.len())?;
        let inner = match xml.name() {
            _ if !has_child => return Ok(()),
            "S" => Font { style: font.style | Style::STRIKE, ..font },
            "Sup" => Font { style: font.style | Style::SUPERSCRIPT, ..font },
            "Sub" => Font { style: font.style | Style::SUBSCRIPT, ..font },
            "Font" => Font {
                colour: xml.attribute("Color").map_or(font.colour, |it| Paint::from_hex(&it)),
                symbols: xml.attribute("Face").map_or(font.symbols, |it| SymbolFont::named(&it)),
                ..font
            },
            _ => font,
        };
        runs(xml, inner, text)?;
    }
}
