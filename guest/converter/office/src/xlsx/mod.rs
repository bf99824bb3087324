//! Excel workbooks in a ZIP package: XLSX and XLSM with parts of XML, XLSB with binary parts.

mod binary;

mod cells;
mod controls;
mod extras;
mod looks;
mod plain_cell;
mod rich_values;
mod tables;

use crate::container::Package;
use crate::flow::Flow;
use crate::ooxml::{People, Relationships, Theme, main_part, people};
use crate::sheet::formula::{Names, Width};
use crate::sheet::{self, CellStyles, SharedStrings, Sheet};
use looks::Colours;
use rich_values::RichValues;
use satchel_draft::Draft;
use satchel_io::{Error, Result, Source};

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
    colours: Colours,
    rich_values: RichValues,
    /// Only for the formulas of XLSB.
    names: Names,
}

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let package = Package::open(source, draft)?;
    let main = main_part(&package, "xl/workbook.xml")?;
    let links = Relationships::of(&package, &main)?;
    let mut workbook = Workbook::read(&main, &links, draft)?;
    let people = people(&links, &["person"], "displayName")?;
    Flow::run(draft, |flow| {
        flow.attempt("The pictures in cells", |_| {
            RichValues::read(&links).map(|read| workbook.rich_values = read)
        })?;
        workbook.sheets.iter().try_for_each(|entry| {
            sheet::heading(flow, &entry.name, entry.is_hidden)?;
            let what = format!("The sheet {}", entry.name);
            flow.attempt(&what, |flow| workbook.write_sheet(entry, &links, &people, flow))
        })
    })
}

impl Workbook {
    fn read(main: &str, links: &Relationships, draft: &Draft) -> Result<Self> {
        let package = links.package;
        let mut workbook = Self {
            sheets: Vec::new(),
            strings: SharedStrings::new(draft)?,
            styles: CellStyles::default(),
            colours: Colours { theme: Theme::of(links)?, ..Colours::default() },
            rich_values: RichValues::default(),
            names: Names { width: Width::Wide, ..Names::default() },
        };
        if let Some(path) = links.first("styles").filter(|path| !is_binary(path)) {
            workbook.colours.read_palette(&mut package.xml(path)?)?;
        }
        let strings = links.first("sharedStrings");
        // Some libraries write the strings without a relationship to them.
        let strings = strings.or(Some("xl/sharedStrings.xml").filter(|path| package.has(path)));
        for path in [Some(main), links.first("styles"), strings].into_iter().flatten() {
            match is_binary(path) {
                true => binary::read_tables(package, path, &mut workbook)?,
                false => tables::read(&mut package.xml(path)?, &mut workbook)?,
            }
        }
        workbook.strings.finish()?;
        if workbook.sheets.is_empty() {
            return Err(Error::corrupt("The workbook has no sheets."));
        }
        Ok(workbook)
    }

    fn write_sheet(
        &self,
        entry: &SheetEntry,
        links: &Relationships,
        people: &People,
        flow: &mut Flow,
    ) -> Result<()> {
        let package = links.package;
        let path = links.require(&entry.relationship_id)?;
        let links = Relationships::of(package, path)?;
        let find_recoloured = || looks::recoloured(path, &links);
        let mut sheet = Sheet::new(&entry.name, &find_recoloured);
        let read = match is_binary(path) {
            true => binary::read_cells(path, &links, self, &mut sheet, flow),
            false => cells::read(&mut package.xml(path)?, &links, self, &mut sheet, flow),
        };
        let mut drawings = links.parts("vmlDrawing").filter(|_| read.is_ok());
        let controls =
            drawings.try_for_each(|path| controls::read(&mut package.xml(path)?, &mut sheet));
        read.and(sheet.finish(flow.draft))?;
        match controls {
            // Drawings that only place the notes are often no sound XML.
            Err(error) if error.is_damage() && links.first("ctrlProp").is_none() => {}
            read => flow.attempt("The controls", |_| read)?,
        }
        extras::write(&links, people, flow)
    }
}

fn is_binary(path: &str) -> bool {
    path.ends_with(".bin")
}
