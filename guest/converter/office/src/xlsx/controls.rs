//! The check boxes, option buttons and lists that lie over a sheet's cells.

use crate::container::Xml;
use crate::sheet::{Sheet, cell_under};
use satchel_document::{Position, check_box};
use satchel_io::Result;

/// Places within a cell are in pixels, and these are its usual sides.
const COLUMN_PIXELS: f64 = 64.0;
const ROW_PIXELS: f64 = 20.0;
const LOOKUP_WORK: u64 = 10_000;
/// A cell may be larger than usual, so an offset counts as at most this share of it, and stays
/// inside.
const MAX_SHARE_OF_CELL: f64 = 0.8;

#[derive(Default)]
struct FormControl {
    kind: String,
    label: String,
    at: Position,
    is_checked: bool,
    /// The chosen entry, from 1, of the cells that a list offers.
    chosen: u32,
    entries: String,
}

/// Reads a legacy drawing.
pub fn read(xml: &mut Xml, sheet: &mut Sheet) -> Result<()> {
    let mut control = FormControl::default();
    while xml.descendant(1)? {
        match xml.name() {
            "shape" => control = FormControl::default(),
            "div" => control.label = read_label(xml)?,
            "ClientData" => {
                control.read(xml)?;
                xml.meter.budget.spend(if control.chosen > 0 { LOOKUP_WORK } else { 0 })?;
                if let Some(shown) = control.shown(sheet) {
                    sheet.control(control.at, &shown, xml.meter)?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn read_label(xml: &mut Xml) -> Result<String> {
    Ok(xml.html_text()?.split_whitespace().collect::<Vec<_>>().join(" "))
}

impl FormControl {
    fn read(&mut self, xml: &mut Xml) -> Result<()> {
        let element = xml.depth();
        self.kind = xml.string("ObjectType");
        while xml.child(element)? {
            match xml.name() {
                "Anchor" => self.at = anchor(&xml.text()?),
                "Checked" => self.is_checked = xml.text()?.trim() == "1",
                "Sel" => self.chosen = xml.text()?.trim().parse().unwrap_or(0),
                "FmlaRange" => self.entries = xml.text()?.trim().replace('$', ""),
                _ => {}
            }
        }
        Ok(())
    }

    fn shown(&self, sheet: &mut Sheet) -> Option<String> {
        match self.kind.as_str() {
            "Checkbox" | "Radio" => Some(format!("{} {}", check_box(self.is_checked), self.label)),
            "Drop" | "List" if self.chosen > 0 => {
                let first = Position::parse_range(&self.entries).map(|(first, _)| first);
                let at =
                    first.map(|it| Position { row: it.row.saturating_add(self.chosen - 1), ..it });
                let entry = at.and_then(|at| sheet.held_text(at)).map(String::from);
                entry.or_else(|| Some(format!("[Entry {} of {}]", self.chosen, self.entries)))
            }
            _ => None,
        }
    }
}

/// Left, top, right and bottom, each as a column or a row and the pixels into it.
fn anchor(numbers: &str) -> Position {
    let mut numbers = numbers.split(',').map(|number| number.trim().parse().unwrap_or(0.0));
    let [left, top, _, bottom] =
        [COLUMN_PIXELS, ROW_PIXELS, COLUMN_PIXELS, ROW_PIXELS].map(|side| {
            let line: f64 = numbers.next().unwrap_or(0.0);
            line + (numbers.next().unwrap_or(0.0) / side).min(MAX_SHARE_OF_CELL)
        });
    cell_under(left, top, bottom)
}
