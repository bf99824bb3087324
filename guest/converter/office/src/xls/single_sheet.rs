//! One sheet of Excel 2 to 5 that stands in no container (BIFF), as exporters still write it.

use super::cells::{position, value};
use crate::container::{Bytes, code_page};
use crate::flow::Flow;
use crate::locked::unsupported_encryption;
use crate::meter::Meter;
use crate::sheet::{self, CellStyles, Epoch, Font, Look, Recoloured, Sheet, Value};
use crate::unsupported;
use encoding_rs::Encoding;
use satchel_document::{Paint, Position};
use satchel_draft::Draft;
use satchel_io::{BlockCache, Result};
use satchel_text::charset;
use std::collections::BTreeMap;
use std::io::Read;

// A record's kind is its low byte. The high one tells the version that changed its fields.
const INTEGER: u16 = 2;
const NUMBER: u16 = 3;
const LABEL: u16 = 4;
const BOOL_OR_ERROR: u16 = 5;
const FORMULA: u16 = 6;
const FORMULA_TEXT: u16 = 7;
const END: u16 = 0x0a;
const FORMAT: u16 = 0x1e;
const DATE_1904: u16 = 0x22;
const PASSWORD: u16 = 0x2f;
const CODE_PAGE: u16 = 0x42;
const STYLE: u16 = 0x43;
const PACKED_NUMBER: u16 = 0x7e;
const WORKSHEET: u16 = 0x10;
const NAME: &str = "Sheet1";
/// The first record of a file.
const BEGIN: u8 = 9;
/// The encoding is guessed from this much of the cells' text.
const SAMPLE_BYTES: usize = 64 << 10;

struct Reader<'a> {
    /// 0 for Excel 2, then 2, 4 and 8.
    version: u8,
    styles: CellStyles,
    formats: u32,
    encoding: Option<&'static Encoding>,
    /// Exporters write cells in any order. Each is kept as a record of Excel 3, with its kind.
    cells: BTreeMap<Position, (u16, Vec<u8>)>,
    last_formula: Position,
    meter: &'a Meter<'a>,
}

pub fn convert(cache: &BlockCache, meter: &Meter, draft: &mut Draft) -> Result<()> {
    let start = cache.read(0, 8)?;
    match (start.u8_at(0), start.u16_at(6)) {
        (BEGIN, WORKSHEET) => {}
        (BEGIN, _) => {
            return Err(unsupported::refusal("a workbook or chart of Excel 4 or older", "XLSX"));
        }
        _ => return Err(unsupported::by_signature(&start)),
    }
    let (styles, formats, encoding, cells, last_formula) = Default::default();
    let mut reader =
        Reader { version: start[1], styles, formats, encoding, cells, last_formula, meter };
    let read = reader.read(&mut cache.reader(0));
    if read.is_err() && reader.cells.is_empty() {
        return read;
    }
    reader.encoding = charset::chosen(draft.options)?.or(reader.encoding);
    Flow::run(draft, |flow| {
        sheet::heading(flow, NAME, false)?;
        let mut sheet = Sheet::new(NAME, &|| Ok(Recoloured::default()));
        reader.write(&mut sheet, flow.draft).and(sheet.finish(flow.draft))
    })
    .and(read)
}

impl Reader<'_> {
    fn read(&mut self, bytes: &mut dyn Read) -> Result<()> {
        // Excel 2 gives each cell the number of a format, where later ones give a style.
        let mut has_styles = self.version > 0;
        loop {
            let mut header = [0; 4];
            bytes.read_exact(&mut header)?;
            let mut data = vec![0; header.u16_at(2).into()];
            bytes.read_exact(&mut data)?;
            self.meter.budget.spend(4 + data.len() as u64)?;
            let (kind, is_oldest) = (u16::from(header[0]), header[1] == 0);
            match kind {
                END if is_oldest => return Ok(()),
                PASSWORD if is_oldest => {
                    return Err(unsupported_encryption("the weak scrambling of Excel 4"));
                }
                CODE_PAGE if is_oldest => {
                    self.encoding = Some(code_page(data.u16_at(0))).filter(charset::is_legacy)
                }
                DATE_1904 if is_oldest => self.styles.epoch = Epoch::new(data.u16_at(0) == 1),
                FORMAT => {
                    let field = data.tail(if is_oldest { 0 } else { 2 });
                    let code =
                        charset::decode(field.slice(1, field.u8_at(0).into()), self.encoding);
                    self.styles.define_format(self.formats, &code, self.meter)?;
                    if !has_styles {
                        self.add_style(self.formats)?;
                    }
                    self.formats += 1;
                }
                STYLE if !is_oldest => {
                    has_styles = true;
                    self.add_style(data.u8_at(1).into())?;
                }
                FORMULA_TEXT => {
                    let text = data.tail(if is_oldest { 1 } else { 2 });
                    self.keep(self.last_formula, LABEL, [&[0; 8], text].concat())?;
                }
                INTEGER..=FORMULA | PACKED_NUMBER if header[1] <= 4 => {
                    self.cell(kind, &data, is_oldest && (kind != FORMULA || self.version == 0))?;
                }
                _ => {}
            }
        }
    }

    fn add_style(&mut self, format: u32) -> Result<()> {
        self.styles.add_style(format, Font::default(), Paint::Unset, self.meter)
    }

    fn cell(&mut self, kind: u16, data: &[u8], is_oldest: bool) -> Result<()> {
        let at = position(data, 0, 2);
        if kind == FORMULA {
            self.last_formula = at;
        }
        let (style, fields) = match is_oldest {
            true => (&[data.u8_at(5) & 0x3f, 0][..], data.tail(7)),
            false => (data.slice(4, 2), data.tail(6)),
        };
        let fields = match kind {
            INTEGER => f64::from(fields.u16_at(0)).to_le_bytes().to_vec(),
            LABEL if is_oldest => [&[0; 2], fields.slice(1, fields.u8_at(0).into())].concat(),
            LABEL => fields.slice(0, 2 + usize::from(fields.u16_at(0))).to_vec(),
            _ => fields.slice(0, 8).to_vec(),
        };
        self.keep(at, kind, [&[0; 4], style, &fields].concat())
    }

    fn keep(&mut self, at: Position, kind: u16, data: Vec<u8>) -> Result<()> {
        self.meter.count_entry(data.len())?;
        self.cells.insert(at, (kind, data));
        Ok(())
    }

    fn write(&self, sheet: &mut Sheet, draft: &mut Draft) -> Result<()> {
        let labels = self.cells.values().filter(|(kind, _)| *kind == LABEL);
        let sample: Vec<u8> = labels
            .flat_map(|(_, data)| data.tail(8).iter().chain(b" "))
            .take(SAMPLE_BYTES)
            .copied()
            .collect();
        let is_utf8 = charset::is_utf8(&sample, false);
        let encoding = self.encoding.or_else(|| (!is_utf8).then(|| charset::guess(&sample)));
        for (at, (kind, data)) in &self.cells {
            let text;
            let value = match *kind {
                LABEL => {
                    text = charset::decode(data.tail(8), encoding);
                    Value::Text(&text)
                }
                PACKED_NUMBER => self.styles.packed_number(data.u32_at(6), data.u16_at(4).into()),
                BOOL_OR_ERROR => value(super::cells::BOOL_OR_ERROR, data, &self.styles),
                INTEGER | NUMBER => self.styles.number(data.f64_at(6), data.u16_at(4).into()),
                _ => value(FORMULA, data, &self.styles),
            };
            sheet.cell(draft, *at, value, &Look::PLAIN)?;
        }
        Ok(())
    }
}
