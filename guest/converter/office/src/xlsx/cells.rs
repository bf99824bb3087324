//! The cells of one XLSX sheet.

use super::Workbook;
use super::plain_cell::PlainCell;
use super::tables::{rich_text, unescape};
use crate::container::Xml;
use crate::flow::Flow;
use crate::ooxml::Relationships;
use crate::sheet::formula::{UNREAD, as_shown};
use crate::sheet::{Sheet, Value, date_serial, warn_of_formulas};
use satchel_document::Position;
use satchel_draft::Draft;
use satchel_io::{Budget, Result};
use satchel_tables::formula::copied;
use std::collections::HashMap;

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
    links: &'a Relationships<'a>,
    /// Where a cell stands that gives no position.
    next: Position,
    value: String,
    /// Holds a shared string that is not kept in memory.
    spilled: String,
    formula: String,
    /// The formulas that other cells copy, by their ids, each with its own cell.
    shared: HashMap<u32, (Position, String)>,
}

pub(super) fn read(
    xml: &mut Xml,
    links: &Relationships,
    workbook: &Workbook,
    sheet: &mut Sheet,
    flow: &mut Flow,
) -> Result<()> {
    let (next, value, spilled, formula, shared) = Default::default();
    let mut reader = Reader { workbook, links, next, value, spilled, formula, shared };
    while xml.descendant(1)? {
        let range = || Position::parse_range(&xml.attribute("ref")?);
        match xml.name() {
            "row" => reader.row(xml, sheet, flow)?,
            "col" if xml.flag("hidden") == Some(true) || xml.number("width") == Some(0.0) => {
                let (first, last) =
                    (xml.number("min").unwrap_or(1u32), xml.number("max").unwrap_or(0));
                sheet.hide_columns(first.saturating_sub(1)..last, xml.meter)?;
            }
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
    fn row(&mut self, xml: &mut Xml, sheet: &mut Sheet, flow: &mut Flow) -> Result<()> {
        let (mut number, mut is_hidden) = (None, false);
        for attribute in xml.raw_attributes() {
            match attribute {
                ("r", value) => {
                    number = value.trim().parse::<u32>().ok().and_then(|it| it.checked_sub(1))
                }
                ("hidden", "1" | "true") | ("ht", "0") => is_hidden = true,
                _ => {}
            }
        }
        self.next = Position { row: number.unwrap_or(self.next.row), column: 0 };
        if is_hidden {
            sheet.hide_rows(self.next.row..self.next.row.saturating_add(1), xml.meter)?;
        }
        let row = xml.depth();
        loop {
            if let Some(cell) = PlainCell::read(xml.upcoming(row)) {
                self.plain_cell(&cell, sheet, flow.draft)?;
                xml.pass(cell.length);
            } else if xml.child(row)? {
                self.cell(xml, sheet, flow)?;
            } else {
                break;
            }
        }
        self.next.row = self.next.row.saturating_add(1);
        Ok(())
    }

    fn plain_cell(&mut self, cell: &PlainCell, sheet: &mut Sheet, draft: &mut Draft) -> Result<()> {
        let PlainCell { at, style, is_shared, value, .. } = *cell;
        self.next.column = at.column + 1;
        let kind = if is_shared { Kind::Shared } else { Kind::Number };
        let value = kind.value(value, style, self.workbook, &mut self.spilled, draft.budget)?;
        sheet.cell(draft, at, value, self.workbook.styles.look(style))
    }

    #[inline(never)]
    fn cell(&mut self, xml: &mut Xml, sheet: &mut Sheet, flow: &mut Flow) -> Result<()> {
        let (mut at, mut style, mut kind, mut rich_value) = (self.next, 0, Kind::Number, None);
        for (name, value) in xml.raw_attributes() {
            match (name, value) {
                ("r", reference) => at = Position::parse(reference).unwrap_or(at),
                ("s", index) => style = index.parse().unwrap_or(0),
                ("vm", number) => rich_value = number.parse().ok(),
                ("t", "s") => kind = Kind::Shared,
                ("t", "str" | "inlineStr") => kind = Kind::Text,
                ("t", "b") => kind = Kind::Bool,
                ("t", "e") => kind = Kind::Error,
                ("t", "d") => kind = Kind::Date,
                _ => {}
            }
        }
        self.next.column = at.column.saturating_add(1);
        if let Some(number) = rich_value.filter(|_| kind == Kind::Error)
            && let Some(text) = self.workbook.rich_values.text(number, self.links, flow)?
        {
            return sheet.text_cell(flow.draft, at, text);
        }
        let (draft, look) = (&mut *flow.draft, self.workbook.styles.look(style));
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
                    rich_text(xml, &self.workbook.colours, &mut self.value)?;
                    return sheet.cell(draft, at, Value::Text(&self.value), look);
                }
                "f" => {
                    let id = draft.cells.as_ref().and_then(|_| xml.number("si"));
                    self.formula.push('=');
                    xml.text_into(&mut self.formula)?;
                    if let Some(id) = id.filter(|_| self.formula.len() > 1) {
                        xml.meter.count_entry(self.formula.len())?;
                        self.shared.insert(id, (at, as_shown(&self.formula)));
                    }
                    sheet.formula(draft, at, || match id.and_then(|id| self.shared.get(&id)) {
                        Some((first, formula)) => copied(formula, *first, at),
                        None if self.formula.len() > 1 => as_shown(&self.formula),
                        None => UNREAD.into(),
                    })?;
                }
                _ => {}
            }
        }
        if !self.value.is_empty() {
            if kind == Kind::Text {
                unescape(&mut self.value);
            }
            let value =
                kind.value(&self.value, style, self.workbook, &mut self.spilled, draft.budget)?;
            sheet.cell(draft, at, value, look)
        } else if self.formula.len() > 1 && !has_result {
            warn_of_formulas(draft);
            sheet.cell(draft, at, Value::Shown(&self.formula), look)
        } else {
            Ok(())
        }
    }
}

impl Kind {
    #[inline(always)]
    fn value<'a>(
        self,
        text: &'a str,
        style: usize,
        Workbook { strings, styles, .. }: &'a Workbook,
        spilled: &'a mut String,
        budget: &Budget,
    ) -> Result<Value<'a>> {
        let raw = text.trim_ascii();
        let number = match self {
            Kind::Number => raw.parse().ok(),
            Kind::Date => date_serial(raw, styles.epoch),
            Kind::Text => return Ok(Value::Text(text)),
            Kind::Shared => {
                let index = raw.parse().unwrap_or(usize::MAX);
                return strings.get(index, spilled, budget).map(Value::Text);
            }
            Kind::Bool => return Ok(Value::Bool(matches!(raw, "1" | "true"))),
            Kind::Error => None,
        };
        Ok(match number.map(|number| styles.number(number, style)) {
            Some(Value::Number(_, format, _)) if self == Kind::Date && format.is_general() => {
                Value::Shown(raw)
            }
            Some(value) => value,
            None => Value::Shown(raw),
        })
    }
}
