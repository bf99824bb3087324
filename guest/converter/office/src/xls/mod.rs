//! Excel workbooks up to 2003 (XLS), streamed record by record.

mod cells;
mod formulas;
mod looks;
mod objects;
mod records;
mod single_sheet;

use crate::container::{Bytes, OLE_SIGNATURE, Ole, code_page};
use crate::flow::Flow;
use crate::locked::{Keystream, unsupported_encryption};
use crate::meter::Meter;
use crate::office_art::Record;
use crate::sheet::formula::Names;
use crate::sheet::{self, CellStyles, Epoch, Font, SharedStrings, Sheet};
use looks::{FONT, Looks, PALETTE, STYLE};
use objects::Objects;
use records::{BEGIN, DRAWINGS, END, Records, SHEET};
use satchel_draft::Draft;
use satchel_io::{BlockCache, Error, Result, Source};
use std::cell::RefCell;

const DATE_1904: u16 = 0x22;
const PASSWORD: u16 = 0x2f;
const CODE_PAGE: u16 = 0x42;
const SHARED_STRINGS: u16 = 0xfc;
const FORMAT: u16 = 0x41e;

const RC4: u16 = 1;
const EXCEL_97: u16 = 0x600;
const MACRO_MODULE: u8 = 6;

struct SheetEntry {
    name: String,
    offset: u32,
    is_hidden: bool,
}

/// What the sheets share.
struct Workbook {
    sheets: Vec<SheetEntry>,
    strings: SharedStrings,
    styles: CellStyles,
    looks: Looks,
    names: Names,
    /// The pictures of all sheets.
    drawings: Vec<u8>,
}

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let (cache, meter) = (BlockCache::new(source), Meter::new(draft));
    if cache.read(0, OLE_SIGNATURE.len())? != OLE_SIGNATURE {
        return single_sheet::convert(&cache, &meter, draft);
    }
    let mut ole = Ole::open(&cache, &meter)?;
    let mut open = || -> Result<_> {
        let stream = ole.require("Workbook").or_else(|error| ole.stream("Book").ok_or(error))?;
        Ok(Records::new(stream, &meter))
    };
    let (mut records, ahead) = (open()?, RefCell::new(open()?));
    let workbook = Workbook::read(&mut records, &meter, draft)?;
    ahead.borrow_mut().keys.clone_from(&records.keys);
    let pictures = Record::new(&workbook.drawings).picture_entries();
    Flow::run(draft, |flow| {
        workbook.sheets.iter().try_for_each(|entry| {
            sheet::heading(flow, &entry.name, entry.is_hidden)?;
            flow.attempt(&format!("The sheet {}", entry.name), |flow| {
                records.seek(entry.offset)?;
                let find_recoloured = || looks::recoloured(&mut ahead.borrow_mut(), entry.offset);
                let (mut sheet, mut objects) =
                    (Sheet::new(&entry.name, &find_recoloured), Objects::default());
                let read =
                    cells::read(&mut records, &workbook, &mut sheet, flow.draft, &mut objects);
                let read = read.and_then(|()| objects.place_controls(&mut sheet, &meter));
                read.and(sheet.finish(flow.draft))?;
                objects.write(&pictures, &mut ole, &meter, flow)
            })
        })
    })
}

impl Workbook {
    fn with_runs(&self, text: String, runs: &[u8]) -> String {
        let runs = runs.chunks_exact(4);
        Font::with_runs(
            text,
            runs.map(|run| (run.u16_at(0).into(), self.looks.font(run.u16_at(2)))),
        )
    }

    fn read(records: &mut Records, meter: &Meter, draft: &Draft) -> Result<Self> {
        if records.next()? != BEGIN {
            return Err(Error::corrupt("The workbook's start is damaged."));
        }
        records.code_page = (records.data.u16_at(0) < EXCEL_97).then(|| code_page(0));
        let strings = SharedStrings::new(draft)?;
        let mut workbook = Self {
            sheets: Vec::new(),
            strings,
            styles: CellStyles::default(),
            looks: Looks::default(),
            names: Names::default(),
            drawings: Vec::new(),
        };
        loop {
            let (kind, data) = (records.next()?, &records.data);
            match kind {
                END => {
                    workbook.strings.finish()?;
                    return workbook.looks.define(&mut workbook.styles, records).map(|()| workbook);
                }
                PASSWORD if records.code_page.is_some() || data.u16_at(0) != RC4 => {
                    return Err(unsupported_encryption("the weak scrambling of Excel 95"));
                }
                PASSWORD => records.keys = Some(Keystream::open(data.tail(2), draft.options)?),
                CODE_PAGE => {
                    records.code_page = records.code_page.map(|_| code_page(data.u16_at(0)))
                }
                DATE_1904 => workbook.styles.epoch = Epoch::new(data.u16_at(0) == 1),
                FORMAT => {
                    let length_bytes = if records.code_page.is_some() { 1 } else { 2 };
                    let code = records.string(&mut 2, length_bytes);
                    workbook.styles.define_format(data.u16_at(0).into(), &code, meter)?;
                }
                FONT | STYLE | PALETTE => workbook.looks.read(kind, records)?,
                SHEET if data.u8_at(5) != MACRO_MODULE => {
                    let (name, is_hidden) = (records.string(&mut 6, 1), data.u8_at(4) & 3 != 0);
                    meter.count_entry(name.len())?;
                    workbook.names.sheets.push(name.clone());
                    workbook.sheets.push(SheetEntry { name, offset: data.u32_at(0), is_hidden });
                }
                DRAWINGS => workbook.drawings = std::mem::take(&mut records.data),
                SHARED_STRINGS => {
                    let mut at = 8;
                    while at < data.len() {
                        let (text, runs) = records.string_and_runs(&mut at, 2);
                        workbook.strings.push(&workbook.with_runs(text, runs))?;
                    }
                }
                _ if draft.cells.is_some() && records.code_page.is_none() => {
                    formulas::read_names(kind, records, &mut workbook.names)?
                }
                _ => {}
            }
        }
    }
}
