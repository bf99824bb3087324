//! Excel workbooks in a ZIP package: XLSX and XLSM with parts of XML, XLSB with binary parts.

mod binary;
mod cells;
mod extras;
mod tables;

use crate::container::Package;
use crate::flow::Flow;
use crate::ooxml::{Relationships, main_part};
use crate::sheet::{self, CellStyles, SharedStrings, Sheet};
use satchel_io::{Error, Result, Source};
use satchel_markdown::Draft;
use std::cell::Cell;

struct SheetEntry {
    name: String,
    relationship_id: String,
    is_hidden: bool,
}

/// What the sheets share.
struct Workbook {
    sheets: Vec<SheetEntry>,
    strings: SharedStrings,
    styles: CellStyles,
    has_unsolved_formulas: Cell<bool>,
}

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let package = Package::open(source, draft)?;
    let main = main_part(&package, "xl/workbook.xml")?;
    let links = Relationships::of(&package, &main)?;
    let workbook = Workbook::read(&main, &links)?;
    let people = extras::people(&links)?;
    Flow::run(draft, |flow| {
        workbook.sheets.iter().try_for_each(|entry| {
            sheet::heading(flow, &entry.name, entry.is_hidden)?;
            flow.attempt(&format!("The sheet {}", entry.name), |flow| {
                let path = links
                    .part(&entry.relationship_id)
                    .ok_or_else(|| Error::corrupt("Its part is missing."))?;
                let links = Relationships::of(&package, path)?;
                let (mut sheet, draft) = (Sheet::new(&entry.name), &mut *flow.draft);
                let read = match is_binary(path) {
                    true => binary::read_cells(path, &links, &workbook, &mut sheet, draft),
                    false => {
                        cells::read(&mut package.xml(path)?, &links, &workbook, &mut sheet, draft)
                    }
                };
                read.and(sheet.finish(draft))?;
                extras::write(&links, &people, flow)
            })
        })
    })?;
    if workbook.has_unsolved_formulas.get() {
        let message = "Some formulas have no stored result, and are shown as they were written.";
        draft.outcome.warn("formulas-not-calculated", message);
    }
    Ok(())
}

impl Workbook {
    fn read(main: &str, links: &Relationships) -> Result<Self> {
        let package = links.package;
        let mut workbook = Self {
            sheets: Vec::new(),
            strings: SharedStrings::new(package.meter.limits),
            styles: CellStyles::default(),
            has_unsolved_formulas: Cell::new(false),
        };
        let strings = links.first("sharedStrings");
        // Some libraries write the strings without a relationship to them.
        let strings = strings.or(Some("xl/sharedStrings.xml").filter(|path| package.has(path)));
        for path in [Some(main), links.first("styles"), strings].into_iter().flatten() {
            match is_binary(path) {
                true => binary::read_tables(package, path, &mut workbook)?,
                false => tables::read(&mut package.xml(path)?, &mut workbook)?,
            }
        }
        if workbook.sheets.is_empty() {
            return Err(Error::corrupt("The workbook has no sheets."));
        }
        Ok(workbook)
    }
}

fn is_binary(path: &str) -> bool {
    path.ends_with(".bin")
}
