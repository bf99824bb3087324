//! Excel 5.0 to 2003 workbooks (XLS), streamed record by record.

mod cells;
mod objects;
mod records;

use crate::container::{Bytes, Ole, code_page, password_error};
use crate::flow::Flow;
use crate::meter::Meter;
use crate::office_art::Record;
use crate::sheet::{self, CellStyles, Epoch, SharedStrings, Sheet};
use objects::Objects;
use records::{BEGIN, DRAWINGS, END, Records};
use satchel_draft::Draft;
use satchel_io::{BlockCache, Error, Result, Source};

const DATE_1904: u16 = 0x22;
const PASSWORD: u16 = 0x2f;
const CODE_PAGE: u16 = 0x42;
const SHEET: u16 = 0x85;
const STYLE: u16 = 0xe0;
const SHARED_STRINGS: u16 = 0xfc;
const FORMAT: u16 = 0x41e;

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
    /// The pictures of all sheets.
    drawings: Vec<u8>,
}

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let (cache, meter) = (BlockCache::new(source), Meter::new(draft));
    let mut ole = Ole::open(&cache, &meter)?;
    let stream = ole.require("Workbook").or_else(|error| ole.stream("Book").ok_or(error))?;
    let mut records = Records::new(stream, &meter);
    let workbook = Workbook::read(&mut records, &meter)?;
    let pictures = Record::new(&workbook.drawings).picture_entries();
    Flow::run(draft, |flow| {
        workbook.sheets.iter().try_for_each(|entry| {
            sheet::heading(flow, &entry.name, entry.is_hidden)?;
            flow.attempt(&format!("The sheet {}", entry.name), |flow| {
                records.seek(entry.offset)?;
                let (mut sheet, mut objects) = (Sheet::new(&entry.name), Objects::default());
                let read =
                    cells::read(&mut records, &workbook, &mut sheet, flow.draft, &mut objects);
                read.and(sheet.finish(flow.draft))?;
                objects.write(&pictures, &meter, flow)
            })
        })
    })
}

impl Workbook {
    fn read(records: &mut Records, meter: &Meter) -> Result<Self> {
        if records.next()? != BEGIN {
            return Err(Error::unsupported("The workbook is damaged, or older than Excel 5.0."));
        }
        records.code_page = (records.data.u16_at(0) < EXCEL_97).then(|| code_page(0));
        let strings = SharedStrings::new(meter.limits);
        let mut workbook = Self {
            sheets: Vec::new(),
            strings,
            styles: CellStyles::default(),
            drawings: Vec::new(),
        };
        loop {
            let (kind, data) = (records.next()?, &records.data);
            match kind {
                END => return Ok(workbook),
                PASSWORD => return Err(password_error()),
                CODE_PAGE => {
                    records.code_page = records.code_page.map(|_| code_page(data.u16_at(0)))
                }
                DATE_1904 => workbook.styles.epoch = Epoch::new(data.u16_at(0) == 1),
                FORMAT => {
                    let length_bytes = if records.code_page.is_some() { 1 } else { 2 };
                    let code = records.string(&mut 2, length_bytes);
                    workbook.styles.define_format(data.u16_at(0).into(), &code, meter)?;
                }
                STYLE => workbook.styles.add_style(data.u16_at(2).into(), meter)?,
                SHEET if data.u8_at(5) != MACRO_MODULE => {
                    let (name, is_hidden) = (records.string(&mut 6, 1), data.u8_at(4) & 3 != 0);
                    meter.index(name.len())?;
                    workbook.sheets.push(SheetEntry { name, offset: data.u32_at(0), is_hidden });
                }
                DRAWINGS => workbook.drawings = std::mem::take(&mut records.data),
                SHARED_STRINGS => {
                    let mut at = 8;
                    while at < data.len() {
                        workbook.strings.push(&records.string(&mut at, 2))?;
                    }
                }
                _ => {}
            }
        }
    }
}
