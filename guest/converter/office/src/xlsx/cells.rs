//! The cells of one XLSX sheet.

use super::Workbook;
use super::tables::{rich_text, unescape};
use crate::container::Xml;
use crate::ooxml::Relationships;
use crate::sheet::{Sheet, Value, date_serial};
use satchel_document::Position;
use satchel_draft::Draft;
use satchel_io::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Number,
    Shared,
    Text,
    Bool,
    Error,
    Date,
}

struct Reader<'a> {
    workbook: &'a Workbook,
    /// Where a cell stands that gives no position.
    next: Position,
    value: String,
    formula: String,
}

pub(super) fn read(
    xml: &mut Xml,
    links: &Relationships,
    workbook: &Workbook,
    sheet: &mut Sheet,
    draft: &mut Draft,
) -> Result<()> {
    let (next, value, formula) = Default::default();
    let mut reader = Reader { workbook, next, value, formula };
    while xml.descendant(1)? {
        let range = || Position::parse_range(&xml.attribute("ref")?);
        match xml.name() {
            "row" => reader.row(xml, sheet, draft)?,
            "mergeCell" => {
                range().map_or(Ok(()), |(first, last)| sheet.merge(first, last, xml.meter))?
            }
            "hyperlink" => {
                let url = xml.relationship_id().and_then(|id| links.url(&id));
                if let Some(((first, _), url)) = range().zip(url) {
                    sheet.link(first, url, xml.meter)?;
                }
            }
            "extLst" | "AlternateContent" => xml.skip()?,
            _ => {}
        }
    }
    Ok(())
}

impl Reader<'_> {
    fn row(&mut self, xml: &mut Xml, sheet: &mut Sheet, draft: &mut Draft) -> Result<()> {
        let number = xml.number::<u32>("r").and_then(|number| number.checked_sub(1));
        self.next = Position { row: number.unwrap_or(self.next.row), column: 0 };
        let row = xml.depth();
        while xml.child(row)? {
            self.cell(xml, sheet, draft)?;
        }
        self.next.row = self.next.row.saturating_add(1);
        Ok(())
    }

    fn cell(&mut self, xml: &mut Xml, sheet: &mut Sheet, draft: &mut Draft) -> Result<()> {
        let (mut at, mut style, mut kind) = (self.next, 0, Kind::Number);
        for (name, value) in xml.raw_attributes() {
            match (name, value) {
                ("r", reference) => at = Position::parse(reference).unwrap_or(at),
                ("s", index) => style = index.parse().unwrap_or(0),
                ("t", "s") => kind = Kind::Shared,
                ("t", "str" | "inlineStr") => kind = Kind::Text,
                ("t", "b") => kind = Kind::Bool,
                ("t", "e") => kind = Kind::Error,
                ("t", "d") => kind = Kind::Date,
                _ => {}
            }
        }
        self.next.column = at.column.saturating_add(1);
        self.value.clear();
        self.formula.clear();
        let (cell, mut has_result) = (xml.depth(), false);
        while xml.child(cell)? {
            match xml.name() {
                "v" => {
                    xml.text_into(&mut self.value)?;
                    has_result = kind == Kind::Text;
                }
                "is" => {
                    self.value.clear();
                    rich_text(xml, &mut self.value)?;
                    return sheet.cell(draft, at, Value::Text(&self.value));
                }
                "f" => {
                    self.formula.push('=');
                    xml.text_into(&mut self.formula)?;
                }
                _ => {}
            }
        }
        if !self.value.is_empty() {
            sheet.cell(draft, at, self.value(kind, style)?)
        } else if self.formula.len() > 1 && !has_result {
            self.workbook.has_unsolved_formulas.set(true);
            sheet.cell(draft, at, Value::Shown(&self.formula))
        } else {
            Ok(())
        }
    }

    fn value(&mut self, kind: Kind, style: usize) -> Result<Value<'_>> {
        if kind == Kind::Text {
            unescape(&mut self.value);
        }
        let (raw, styles) = (self.value.trim_ascii(), &self.workbook.styles);
        let number = match kind {
            Kind::Number => raw.parse().ok(),
            Kind::Date => date_serial(raw, styles.epoch),
            Kind::Shared => {
                return self
                    .workbook
                    .strings
                    .get(raw.parse().unwrap_or(usize::MAX))
                    .map(Value::Text);
            }
            Kind::Text => return Ok(Value::Text(&self.value)),
            Kind::Bool => return Ok(Value::Bool(matches!(raw, "1" | "true"))),
            Kind::Error => None,
        };
        Ok(match number.map(|number| styles.number(number, style)) {
            Some(Value::Number(_, format, _)) if kind == Kind::Date && format.is_general() => {
                Value::Shown(raw)
            }
            Some(value) => value,
            None => Value::Shown(raw),
        })
    }
}
