//! The fonts, fills and colours of an XLSX.

use super::is_binary;
use crate::container::Xml;
use crate::ooxml::{Relationships, Theme};
use crate::sheet::{Font, Palette, Recoloured, tinted};
use satchel_document::{Paint, Position, Style, SymbolFont};
use satchel_io::Result;

#[derive(Default)]
pub struct Colours {
    pub theme: Theme,
    pub palette: Palette,
}

impl Colours {
    /// The palette of the styles follows the fonts and fills that use it.
    pub fn read_palette(&mut self, styles: &mut Xml) -> Result<()> {
        while styles.find(1, "rgbColor")? {
            self.palette.add(Paint::from_hex(&styles.string("rgb")));
        }
        Ok(())
    }

    /// The current `font` or `rPr` element.
    pub fn font(&self, xml: &mut Xml) -> Result<Font> {
        let (element, mut font) = (xml.depth(), Font::default());
        while xml.child(element)? {
            let style = font.style;
            match xml.name() {
                "strike" => font.style = style.with(Style::STRIKE, xml.flag("val").unwrap_or(true)),
                "vertAlign" => {
                    font.style = style
                        .with(Style::SUPERSCRIPT, xml.has("val", "superscript"))
                        .with(Style::SUBSCRIPT, xml.has("val", "subscript"));
                }
                "color" => font.colour = self.colour(xml),
                "name" | "rFont" => {
                    font.symbols = SymbolFont::named(&xml.attribute("val").unwrap_or_default())
                }
                _ => {}
            }
        }
        Ok(font)
    }

    /// The current `fill` element.
    pub fn fill(&self, xml: &mut Xml) -> Result<Paint> {
        if !xml.child(xml.depth())? {
            return Ok(Paint::Unset);
        }
        let is_solid = xml.has("patternType", "solid");
        if xml.name() == "patternFill" && xml.flag("patternType") != Some(true) {
            return Ok(Paint::Unset);
        }
        Ok(if is_solid && xml.find(xml.depth(), "fgColor")? {
            self.colour(xml)
        } else {
            Paint::Unknown
        })
    }

    fn colour(&self, xml: &Xml) -> Paint {
        let paint = match (xml.number("theme"), xml.number("indexed")) {
            (Some(number), _) => self.theme.numbered(number),
            (_, Some(number)) => self.palette.get(number),
            _ => Paint::from_hex(&xml.attribute("rgb").unwrap_or_default()),
        };
        tinted(paint, xml.number("tint").unwrap_or(0.0))
    }
}

/// Those of the sheet at `path`, which has these relationships.
pub fn recoloured(path: &str, links: &Relationships) -> Result<Recoloured> {
    let (package, mut recoloured) = (links.package, Recoloured::default());
    let has_binary_table = links.parts("table").any(is_binary);
    if has_binary_table || links.first("image").or(links.first("pivotTable")).is_some() {
        return Ok(Recoloured::everywhere());
    }
    if is_binary(path) {
        return super::binary::recoloured(package, path);
    }
    for table in links.parts("table") {
        recoloured.add(Position::parse_range(&package.xml(table)?.string("ref")));
    }
    let mut xml = package.xml(path)?;
    while xml.descendant(1)? {
        let ranges = match xml.name() {
            "conditionalFormatting" => xml.string("sqref"),
            "sqref" => xml.text()?,
            _ => continue,
        };
        ranges.split_whitespace().for_each(|range| recoloured.add(Position::parse_range(range)));
    }
    Ok(recoloured)
}
