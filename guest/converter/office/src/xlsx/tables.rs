//! The parts of an XLSX that its sheets share: their list, the styles and the strings.

use super::looks::Colours;
use super::{SheetEntry, Workbook};
use crate::container::Xml;
use crate::meter::check_block;
use crate::sheet::{Epoch, Font};
use satchel_io::Result;

pub(super) fn read(xml: &mut Xml, workbook: &mut Workbook) -> Result<()> {
    let (meter, mut text) = (xml.meter, String::new());
    while xml.child(1)? {
        let list = xml.depth();
        match xml.name() {
            "si" => {
                text.clear();
                rich_text(xml, &workbook.colours, &mut text)?;
                workbook.strings.push(&text)?;
            }
            "workbookPr" => workbook.styles.epoch = Epoch::new(xml.flag("date1904") == Some(true)),
            "sheets" => {
                while xml.child(list)? {
                    let name = xml.string("name");
                    let relationship_id = xml.relationship_id().unwrap_or_default().into_owned();
                    let is_hidden = xml.attribute("state").is_some_and(|state| state != "visible");
                    meter.count_entry(name.len() + relationship_id.len())?;
                    workbook.sheets.push(SheetEntry { name, relationship_id, is_hidden });
                }
            }
            "numFmts" => {
                while xml.child(list)? {
                    let id = xml.number("numFmtId").unwrap_or(0);
                    workbook.styles.define_format(id, &xml.string("formatCode"), meter)?;
                }
            }
            "fonts" => {
                while xml.find(list, "font")? {
                    workbook.styles.add_font(workbook.colours.font(xml)?, meter)?;
                }
            }
            "fills" => {
                while xml.child(list)? {
                    workbook.styles.add_fill(workbook.colours.fill(xml)?, meter)?;
                }
            }
            "cellXfs" => {
                while xml.child(list)? {
                    let (styles, index) =
                        (&mut workbook.styles, |name| xml.number(name).unwrap_or(0));
                    let (font, fill) = (styles.font(index("fontId")), styles.fill(index("fillId")));
                    styles.add_style(xml.number("numFmtId").unwrap_or(0), font, fill, meter)?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// Reads the runs of the current element into the empty `text`, without phonetic guides.
pub(super) fn rich_text(xml: &mut Xml, colours: &Colours, text: &mut String) -> Result<()> {
    let (element, mut font, mut has_runs) = (xml.depth(), None, false);
    while xml.descendant(element)? {
        match xml.name() {
            "r" => font = has_runs.then(Font::default),
            "rPr" => (font, has_runs) = (Some(colours.font(xml)?), true),
            "t" => match font {
                Some(font) if font.symbols.is_some() => font.push_run(&xml.text()?, text),
                _ => {
                    font.inspect(|font| font.push_run("", text));
                    xml.text_into(text)?;
                }
            },
            "rPh" => xml.skip()?,
            _ => {}
        }
        check_block(xml.meter.limits, text.len())?;
    }
    unescape(text);
    Ok(())
}

/// Excel writes the characters that XML cannot hold as `_x000D_`.
pub(super) fn unescape(text: &mut String) {
    if !text.as_bytes().contains(&b'_') || !text.contains("_x") {
        return;
    }
    let escaped = std::mem::take(text);
    let (mut rest, mut units) = (escaped.as_str(), Vec::new());
    while let Some(character) = rest.chars().next() {
        let code = rest.strip_prefix("_x").and_then(|code| code.get(..5)?.strip_suffix('_'));
        let (plain, length) = (&mut [0; 2], character.len_utf8());
        rest = match code.and_then(|code| u16::from_str_radix(code, 16).ok()) {
            Some(unit) => {
                units.push(unit);
                &rest["_x0000_".len()..]
            }
            None => {
                units.extend_from_slice(character.encode_utf16(plain));
                &rest[length..]
            }
        };
    }
    *text = String::from_utf16_lossy(&units);
}
