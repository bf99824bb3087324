//! The styles of an XML Spreadsheet.

use crate::container::Xml;
use crate::sheet::{CellStyles, Font};
use satchel_document::{Paint, Style, SymbolFont};
use satchel_io::Result;
use std::collections::HashMap;

#[derive(Clone, Copy, Default)]
struct Named {
    /// Its index among the cell styles.
    index: usize,
    format_id: u32,
    font: Font,
    fill: Paint,
}

#[derive(Default)]
pub struct Styles {
    pub cells: CellStyles,
    named: HashMap<String, Named>,
    count: usize,
}

/// Lower ones stand for the formats that are built in.
const FIRST_FORMAT_ID: u32 = 164;

impl Styles {
    /// The index of the style that the current element names.
    pub fn of(&self, xml: &Xml) -> Option<usize> {
        Some(self.named.get(&*xml.attribute("StyleID")?)?.index)
    }

    /// That of cells which name none.
    pub fn usual(&self) -> usize {
        self.named.get("Default").map_or(usize::MAX, |style| style.index)
    }

    pub fn read(&mut self, xml: &mut Xml) -> Result<()> {
        let list = xml.depth();
        while xml.child(list)? {
            let (id, parent) = (xml.string("ID"), self.named.get(&xml.string("Parent")));
            let parent = parent.or(self.named.get("Default")).copied().unwrap_or_default();
            let mut style = Named { index: self.count, ..parent };
            while xml.child(list + 1)? {
                match xml.name() {
                    "Font" => style.font = font(xml),
                    "Interior" => style.fill = fill(xml),
                    "NumberFormat" => {
                        style.format_id = FIRST_FORMAT_ID + self.count as u32;
                        self.cells.define_format(
                            style.format_id,
                            code(&xml.string("Format")),
                            xml.meter,
                        )?;
                    }
                    _ => {}
                }
            }
            self.cells.add_style(style.format_id, style.font, style.fill, xml.meter)?;
            xml.meter.count_entry(id.len())?;
            self.named.insert(id, style);
            self.count += 1;
        }
        Ok(())
    }
}

fn font(xml: &Xml) -> Font {
    let style = Style::PLAIN
        .with(Style::STRIKE, xml.flag("StrikeThrough") == Some(true))
        .with(Style::SUPERSCRIPT, xml.has("VerticalAlign", "Superscript"))
        .with(Style::SUBSCRIPT, xml.has("VerticalAlign", "Subscript"));
    Font {
        style,
        colour: Paint::from_hex(&xml.string("Color")),
        symbols: SymbolFont::named(&xml.string("FontName")),
    }
}

fn fill(xml: &Xml) -> Paint {
    match (xml.attribute("Pattern").as_deref(), xml.attribute("Color")) {
        (None | Some("None"), None) => Paint::Unset,
        (Some("Solid"), Some(digits)) => Paint::from_hex(&digits),
        _ => Paint::Unknown,
    }
}

/// Some formats go by a name. Dates whose order depends on the reader's country are in ISO order.
fn code(format: &str) -> &str {
    match format {
        "General Number" => "General",
        "General Date" => "yyyy-mm-dd h:mm",
        "Short Date" | "Long Date" => "yyyy-mm-dd",
        "Medium Date" => "d-mmm-yy",
        "Long Time" => "h:mm:ss AM/PM",
        "Medium Time" => "h:mm AM/PM",
        "Short Time" => "h:mm",
        "Currency" | "Standard" => "#,##0.00",
        "Euro Currency" => "€#,##0.00",
        "Fixed" => "0.00",
        "Percent" => "0.00%",
        "Scientific" => "0.00E+00",
        "Yes/No" => r#""Yes";"Yes";"No""#,
        "True/False" => r#""True";"True";"False""#,
        "On/Off" => r#""On";"On";"Off""#,
        code => code,
    }
}
