//! The properties of paragraphs and runs, set directly or through styles.

use super::colours;
use crate::container::Xml;
use crate::flow::{Emphasis, Ink, MAX_ANCESTORS, role_of_outline_level, role_of_style};
use satchel_document::{Paint, Role, Style, SymbolFont};
use satchel_io::Result;
use std::collections::HashMap;

#[derive(Clone, Default)]
pub struct Properties {
    pub role: Option<Role>,
    pub list: Option<u32>,
    pub depth: Option<u8>,
    /// Levels by which a style such as `List Bullet 2` indents a list of its own.
    pub indent: u8,
    pub emphasis: Emphasis,
    pub ink: Ink,
    /// The shading of a paragraph, or of any part of a table that has this style.
    pub background: Paint,
    /// Whether the paragraph's end is inserted or deleted.
    pub end: Style,
    pub font: Option<SymbolFont>,
}

#[derive(Default)]
pub struct Styles(HashMap<String, Properties>);

impl Styles {
    pub fn read(&mut self, xml: &mut Xml) -> Result<()> {
        let mut declared = HashMap::new();
        while xml.child(1)? {
            if xml.name() == "style" {
                let id = xml.string("styleId");
                let (parent, properties) = self.read_style(xml)?;
                xml.meter.count_entry(2 * (id.len() + size_of::<Properties>()) + parent.len())?;
                declared.insert(id, (parent, properties));
            }
        }
        for (id, (parent, properties)) in &declared {
            let ancestors =
                std::iter::successors(declared.get(parent), |(parent, _)| declared.get(parent));
            let mut resolved = properties.clone();
            ancestors.take(MAX_ANCESTORS).for_each(|(_, ancestor)| resolved.inherit(ancestor));
            self.0.insert(id.clone(), resolved);
        }
        Ok(())
    }

    /// What the style that the current `tblStyle` element names may put behind a cell's text.
    pub fn table_background(&self, xml: &Xml) -> Paint {
        self.0.get(&xml.string("val")).map_or(Paint::Unknown, |style| style.background)
    }

    /// Reads the current `pPr` element.
    pub fn read_paragraph(&self, xml: &mut Xml, properties: &mut Properties) -> Result<()> {
        let element = xml.depth();
        while xml.descendant(element)? {
            match xml.name() {
                "pStyle" => {
                    let id = xml.attribute("val").unwrap_or_default();
                    match self.0.get(&*id) {
                        Some(style) => properties.inherit(style),
                        None => properties.role = role_of_style(&id),
                    }
                }
                "outlineLvl" => properties.role = xml.number("val").map(role_of_outline_level),
                "numId" => properties.list = xml.number("val"),
                "ilvl" => properties.depth = xml.number("val"),
                "shd" if xml.depth() == element + 1 => {
                    properties.background = colours::shading(xml)
                }
                "del" | "moveFrom" => properties.end = properties.end | Style::DELETED,
                "ins" | "moveTo" => properties.end = properties.end | Style::INSERTED,
                "pPrChange" | "rPrChange" | "sectPr" => xml.skip()?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Reads the current `rPr` element.
    pub fn read_run(&self, xml: &mut Xml, properties: &mut Properties) -> Result<()> {
        let element = xml.depth();
        while xml.child(element)? {
            let is_on = || xml.flag("val").unwrap_or(true);
            let emphasis = &mut properties.emphasis;
            match xml.name() {
                "b" => emphasis.set(Style::BOLD, is_on()),
                "i" => emphasis.set(Style::ITALIC, is_on()),
                "strike" | "dstrike" if is_on() => emphasis.set(Style::STRIKE, true),
                "strike" => emphasis.set(Style::STRIKE, false),
                "vanish" => emphasis.set(Style::HIDDEN, is_on()),
                "color" => properties.ink.colour = colours::text(xml),
                "highlight" => properties.ink.highlight = colours::highlight(xml),
                "shd" => properties.ink.shading = colours::shading(xml),
                "outline" | "shadow" | "emboss" | "imprint" | "textOutline" | "textFill"
                | "glow" => {
                    properties.ink.has_effect |= is_on();
                }
                "position" => {
                    let script = Emphasis::of_offset(xml.number("val").unwrap_or(0));
                    emphasis.set(script, true);
                }
                "vertAlign" => {
                    emphasis.set(Style::SUPERSCRIPT, xml.has("val", "superscript"));
                    emphasis.set(Style::SUBSCRIPT, xml.has("val", "subscript"));
                }
                "rFonts" => {
                    if let Some(name) = xml.attribute("ascii") {
                        properties.font = SymbolFont::named(&name);
                    }
                }
                "rStyle" => {
                    if let Some(style) = xml.attribute("val").and_then(|id| self.0.get(&*id)) {
                        properties.inherit(style);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The id of the style that this one is based on, and its own properties.
    fn read_style(&self, xml: &mut Xml) -> Result<(String, Properties)> {
        let (style, mut parent, mut name) = (xml.depth(), String::new(), String::new());
        let mut properties = Properties::default();
        while xml.child(style)? {
            match xml.name() {
                "name" => name = xml.string("val"),
                "basedOn" => parent = xml.string("val"),
                "pPr" => self.read_paragraph(xml, &mut properties)?,
                "rPr" => self.read_run(xml, &mut properties)?,
                "tblPr" | "tcPr" | "tblStylePr" => {
                    let is_shaded = xml.find(xml.depth(), "shd")?;
                    properties.background =
                        if is_shaded { Paint::Unknown } else { properties.background };
                }
                _ => {}
            }
        }
        properties.role = role_of_style(&name).or(properties.role);
        if let [b'L', b'i', b's', b't', .., b' ', level @ b'2'..=b'5'] = *name.as_bytes() {
            properties.indent = level - b'1';
        }
        properties.emphasis.inherit(Emphasis::of_style(&name));
        Ok((parent, properties))
    }
}

impl Properties {
    fn inherit(&mut self, parent: &Self) {
        if self.role.is_none() {
            self.role.clone_from(&parent.role);
        }
        self.list = self.list.or(parent.list);
        self.depth = self.depth.or(parent.depth);
        self.emphasis.inherit(parent.emphasis);
        self.indent = self.indent.max(parent.indent);
        self.ink = self.ink.or(parent.ink);
        self.background = self.background.or(parent.background);
        self.font = self.font.or(parent.font);
    }
}
