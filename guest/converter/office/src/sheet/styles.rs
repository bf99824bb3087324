//! The number format and the look of each cell style of an Excel workbook.

use super::{Epoch, Font, Look, NumberFormat, Value};
use crate::meter::Meter;
use satchel_document::Paint;
use satchel_io::Result;
use std::collections::HashMap;

#[derive(Default)]
pub struct CellStyles {
    pub epoch: Epoch,
    formats: Vec<NumberFormat>,
    /// Both give indices into `formats`.
    by_id: HashMap<u32, usize>,
    by_style: Vec<usize>,
    general: NumberFormat,
    fonts: Vec<Font>,
    fills: Vec<Paint>,
    looks: Vec<Look>,
}

impl CellStyles {
    pub fn define_format(&mut self, id: u32, code: &str, meter: &Meter) -> Result<()> {
        meter.count_entry(NumberFormat::cost(code))?;
        self.by_id.insert(id, self.formats.len());
        self.formats.push(NumberFormat::parse(code));
        Ok(())
    }

    pub fn add_font(&mut self, font: Font, meter: &Meter) -> Result<()> {
        self.fonts.push(font);
        meter.count_entry(0)
    }

    pub fn font(&self, index: usize) -> Font {
        self.fonts.get(index).copied().unwrap_or_default()
    }

    pub fn add_fill(&mut self, fill: Paint, meter: &Meter) -> Result<()> {
        self.fills.push(fill);
        meter.count_entry(0)
    }

    pub fn fill(&self, index: usize) -> Paint {
        self.fills.get(index).copied().unwrap_or(Paint::Unknown)
    }

    /// Adds the next style. Files define their formats first.
    pub fn add_style(
        &mut self,
        format_id: u32,
        mut font: Font,
        fill: Paint,
        meter: &Meter,
    ) -> Result<()> {
        if !self.by_id.contains_key(&format_id) {
            self.define_format(format_id, built_in(format_id), meter)?;
        }
        let index = self.by_id[&format_id];
        let format = &self.formats[index];
        if format.has_colour {
            font.colour = Paint::Unknown;
        }
        self.by_style.push(index);
        self.looks.push(Look { font, fill, hides_text: format.hides_text });
        meter.count_entry(0)
    }

    #[inline]
    pub fn look(&self, style: usize) -> &Look {
        self.looks.get(style).unwrap_or(&Look::PLAIN)
    }

    #[inline]
    pub fn number(&self, number: f64, style: usize) -> Value<'_> {
        let format = self.by_style.get(style).map_or(&self.general, |index| &self.formats[*index]);
        Value::Number(number, format, self.epoch)
    }

    /// A number in Excel's RK form. The upper 30 bits are an integer if bit 1 is set, and else the
    /// top of a float. Bit 0 says that it was multiplied by 100.
    pub fn packed_number(&self, packed: u32, style: usize) -> Value<'_> {
        let number = match packed & 2 {
            0 => f64::from_bits(u64::from(packed & !3) << 32),
            _ => f64::from(packed.cast_signed() >> 2),
        };
        self.number(if packed & 1 == 0 { number } else { number / 100.0 }, style)
    }
}

/// Excel shows the dates 14 and 22, and the Asian ones, in its user's own order, which the file
/// does not record. ISO order cannot be misread.
fn built_in(id: u32) -> &'static str {
    match id {
        1 => "0",
        2 => "0.00",
        3 => "#,##0",
        4 => "#,##0.00",
        5 | 6 | 42 => "$#,##0;($#,##0)",
        7 | 8 | 44 => "$#,##0.00;($#,##0.00)",
        9 => "0%",
        10 => "0.00%",
        11 => "0.00E+00",
        12 => "# ?/?",
        13 => "# ??/??",
        14 | 27..=31 | 36 | 50..=54 | 57 | 58 => "yyyy-mm-dd",
        15 => "d-mmm-yy",
        16 => "d-mmm",
        17 => "mmm-yy",
        18 => "h:mm AM/PM",
        19 => "h:mm:ss AM/PM",
        20 | 32 | 34 | 55 => "h:mm",
        21 | 33 | 35 | 56 => "h:mm:ss",
        22 => "yyyy-mm-dd h:mm",
        37 | 38 | 41 => "#,##0;(#,##0)",
        39 | 40 | 43 => "#,##0.00;(#,##0.00)",
        45 => "mm:ss",
        46 => "[h]:mm:ss",
        47 => "mm:ss.0",
        48 => "##0.0E+0",
        _ => "General",
    }
}
