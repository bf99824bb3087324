//! The styles of an OpenDocument file, as far as they carry meaning.

use super::inlines::is_shape;
use super::look::{self, Look};
use crate::container::Xml;
use crate::flow::{Level, Levels, MAX_ANCESTORS, MAX_LEVELS, role_of_style};
use satchel_document::Numeral;
use satchel_document::{Paint, Role, SymbolFont};
use satchel_io::Result;
use std::collections::{HashMap, HashSet};

/// The name under which the numbering of headings is kept; no style can have it.
pub const OUTLINE: &str = " outline";

#[derive(Default)]
struct Named {
    parent: String,
    role: Option<Role>,
    look: Look,
    fill: Option<Paint>,
    is_hidden: bool,
    /// In a chart: whether it has a percent format of its own, and whether its stacks all reach
    /// 100%.
    shows_percent: bool,
    is_percent_stacked: bool,
}

#[derive(Default)]
pub struct Styles {
    named: HashMap<String, Named>,
    lists: HashMap<String, Box<Levels>>,
    /// Whether any page style, and so perhaps a header or footer, was read.
    pub has_pages: bool,
    /// Whether a page of text has a colour, or a shape or a picture behind its text.
    pub has_backdrop: bool,
    percent_formats: HashSet<String>,
    symbol_fonts: HashMap<String, SymbolFont>,
}

impl Styles {
    /// Reads a part up to its body, or else to its end.
    pub fn read(&mut self, xml: &mut Xml) -> Result<()> {
        let (mut has_pages, mut is_automatic) = (false, false);
        while xml.descendant(1)? && xml.name() != "body" {
            match xml.name() {
                "styles" | "automatic-styles" => is_automatic = xml.name() != "styles",
                "style" => self.read_style(xml, is_automatic)?,
                "list-style" => self.read_list(xml, xml.string("name"))?,
                "outline-style" => self.read_list(xml, OUTLINE.into())?,
                "master-page" => has_pages = true,
                "page-layout-properties" => {
                    self.has_backdrop |= look::fill(xml).is_some_and(Paint::is_tinted)
                }
                "background-image" => self.has_backdrop |= xml.attribute("href").is_some(),
                "percentage-style" => {
                    let name = xml.string("name");
                    xml.meter.count_entry(name.len())?;
                    self.percent_formats.insert(name);
                }
                // All that floats in a header or a footer is behind the body.
                name if name == "frame" || is_shape(name) => {
                    self.has_backdrop |= !xml.has("anchor-type", "as-char")
                }
                "font-face" => {
                    let font = SymbolFont::named(&xml.string("font-family"));
                    self.symbol_fonts.extend(font.map(|font| (xml.string("name"), font)));
                    xml.meter.count_entry(xml.attribute("name").map_or(0, |name| name.len()))?;
                }
                _ => {}
            }
        }
        self.has_pages |= has_pages;
        Ok(())
    }

    pub fn role(&self, xml: &Xml) -> Role {
        let undefined = || role_of_style(&xml.attribute("style-name")?);
        self.chain(xml).find_map(|style| style.role.clone()).or_else(undefined).unwrap_or_default()
    }

    /// The look of the current element, inside text that has `outer`.
    pub fn look(&self, xml: &Xml, outer: Look) -> Look {
        self.look_of(&xml.attribute("style-name").unwrap_or_default(), outer)
    }

    pub fn look_of(&self, name: &str, outer: Look) -> Look {
        let mut look = Look::default();
        self.chain_of(name).for_each(|style| look.inherit(style.look));
        look.inherit(outer);
        look
    }

    /// What the current element is filled with; none if no style says.
    pub fn fill(&self, xml: &Xml) -> Option<Paint> {
        self.fill_of(&xml.attribute("style-name")?)
    }

    pub fn fill_of(&self, name: &str) -> Option<Paint> {
        self.chain_of(name).find_map(|style| style.fill)
    }

    pub fn is_hidden(&self, xml: &Xml) -> bool {
        self.chain(xml).next().is_some_and(|style| style.is_hidden)
    }

    pub fn shows_percent(&self, xml: &Xml) -> bool {
        self.chain(xml).any(|style| style.shows_percent)
    }

    pub fn is_percent_stacked(&self, xml: &Xml) -> bool {
        self.chain(xml).any(|style| style.is_percent_stacked)
    }

    pub fn list(&self, name: &str) -> Option<&Levels> {
        self.lists.get(name).map(Box::as_ref)
    }

    /// The current element's style, and those that it inherits from.
    fn chain(&self, xml: &Xml) -> impl Iterator<Item = &Named> {
        self.chain_of(&xml.attribute("style-name").unwrap_or_default())
    }

    fn chain_of<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Named> + use<'a> {
        let own = self.named.get(name);
        std::iter::successors(own, |style| self.named.get(&style.parent)).take(MAX_ANCESTORS)
    }

    fn read_style(&mut self, xml: &mut Xml, is_automatic: bool) -> Result<()> {
        let (element, name, parent) =
            (xml.depth(), xml.string("name"), xml.string("parent-style-name"));
        // Bold or italic from a paragraph's named style is decoration, and not emphasis.
        let is_emphasis = is_automatic || xml.has("family", "text");
        let (role, look) = (role_of_style(&name), Look::of_style(&name));
        let mut style = Named { parent, role, look, ..Named::default() };
        let has_percent_format = self.percent_formats.contains(&xml.string("data-style-name"));
        while xml.descendant(element)? {
            match xml.name() {
                "text-properties" => {
                    style.look.read(xml, &self.symbol_fonts);
                    if is_emphasis {
                        style.look.read_face(xml);
                    }
                }
                "chart-properties" => {
                    style.shows_percent =
                        has_percent_format && xml.flag("link-data-style-to-source") == Some(false);
                    style.is_percent_stacked = xml.flag("percentage") == Some(true);
                }
                // A condition may give it any other style.
                "map" => style.fill = Some(Paint::Unknown),
                "background-image" if xml.attribute("href").is_some() => {
                    style.fill = Some(Paint::Unknown)
                }
                kind => {
                    let fill = look::fill(xml);
                    style.fill =
                        style.fill.filter(|it| *it != Paint::Unset).or(fill).or(style.fill);
                    style.is_hidden |=
                        xml.flag("display") == Some(false) || xml.has("visibility", "hidden");
                    self.has_backdrop |= (is_automatic && xml.has("run-through", "background"))
                        || (kind == "drawing-page-properties"
                            && fill.is_some_and(Paint::is_tinted));
                }
            }
        }
        xml.meter.count_entry(name.len() + style.parent.len() + size_of::<Named>())?;
        self.named.insert(name, style);
        Ok(())
    }

    fn read_list(&mut self, xml: &mut Xml, name: String) -> Result<()> {
        let (element, mut levels) = (xml.depth(), Box::<Levels>::default());
        xml.meter.count_entry(name.len() + size_of::<Levels>())?;
        while xml.child(element)? {
            let number = xml.number("level").filter(|number| (1..=MAX_LEVELS).contains(number));
            let is_bullet = xml.name().ends_with("bullet") || xml.name().ends_with("image");
            if let Some(number) = number.filter(|_| !is_bullet) {
                levels[number - 1] = numbered_level(xml, number);
                xml.meter.count_entry(levels[number - 1].pattern.len())?;
            }
        }
        self.lists.insert(name, levels);
        Ok(())
    }
}

fn numbered_level(xml: &Xml, number: usize) -> Level {
    let numeral = match &*xml.attribute("num-format").unwrap_or_default() {
        "" => Numeral::Hidden,
        "a" => Numeral::LowerLetter,
        "A" => Numeral::UpperLetter,
        "i" => Numeral::LowerRoman,
        "I" => Numeral::UpperRoman,
        _ => Numeral::Decimal,
    };
    let shown = xml.number("display-levels").unwrap_or(1).clamp(1, number);
    let counters: Vec<_> = (number + 1 - shown..=number).map(|level| format!("%{level}")).collect();
    let pattern = match numeral {
        Numeral::Hidden => String::new(),
        _ => xml.string("num-prefix") + &counters.join(".") + &xml.string("num-suffix"),
    };
    Level { numeral, start: xml.number("start-value").unwrap_or(1), pattern, is_legal: false }
}
