//! The styles of an OpenDocument file, as far as they carry meaning.

use crate::container::Xml;
use crate::flow::{Emphasis, Level, Levels, MAX_ANCESTORS, MAX_LEVELS, Numeral, role_of_style};
use satchel_document::{Role, Style};
use satchel_io::Result;
use std::collections::HashMap;

/// The name under which the numbering of headings is kept; no style can have it.
pub const OUTLINE: &str = " outline";

#[derive(Default)]
struct Named {
    parent: String,
    role: Option<Role>,
    emphasis: Emphasis,
    is_hidden: bool,
}

#[derive(Default)]
pub struct Styles {
    named: HashMap<String, Named>,
    lists: HashMap<String, Box<Levels>>,
    /// Whether any page style, and so perhaps a header or footer, was read.
    pub has_pages: bool,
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

    /// The emphasis of the current element, inside text that has `outer`.
    pub fn emphasis(&self, xml: &Xml, outer: Emphasis) -> Emphasis {
        let mut emphasis = Emphasis::default();
        self.chain(xml).for_each(|style| emphasis.inherit(style.emphasis));
        emphasis.inherit(outer);
        emphasis
    }

    pub fn is_hidden(&self, xml: &Xml) -> bool {
        self.chain(xml).next().is_some_and(|style| style.is_hidden)
    }

    pub fn list(&self, name: &str) -> Option<&Levels> {
        self.lists.get(name).map(Box::as_ref)
    }

    /// The current element's style, and those that it inherits from.
    fn chain(&self, xml: &Xml) -> impl Iterator<Item = &Named> {
        let own = xml.attribute("style-name").and_then(|name| self.named.get(&*name));
        std::iter::successors(own, |style| self.named.get(&style.parent)).take(MAX_ANCESTORS)
    }

    fn read_style(&mut self, xml: &mut Xml, is_automatic: bool) -> Result<()> {
        let (element, name, parent) =
            (xml.depth(), xml.string("name"), xml.string("parent-style-name"));
        // A whole paragraph's named style makes it bold or italic for its looks alone.
        let is_meant = is_automatic || xml.has("family", "text");
        let (role, emphasis) = (role_of_style(&name), Emphasis::of_style(&name));
        let mut style = Named { parent, role, emphasis, is_hidden: false };
        while xml.child(element)? {
            style.is_hidden |=
                xml.flag("display") == Some(false) || xml.has("visibility", "hidden");
            if xml.name() == "text-properties" && is_meant {
                read_emphasis(xml, &mut style.emphasis);
            }
        }
        xml.meter.index(name.len() + style.parent.len() + size_of::<Named>())?;
        self.named.insert(name, style);
        Ok(())
    }

    fn read_list(&mut self, xml: &mut Xml, name: String) -> Result<()> {
        let (element, mut levels) = (xml.depth(), Box::<Levels>::default());
        xml.meter.index(name.len() + size_of::<Levels>())?;
        while xml.child(element)? {
            let number = xml.number("level").filter(|number| (1..=MAX_LEVELS).contains(number));
            let is_bullet = xml.name().ends_with("bullet") || xml.name().ends_with("image");
            if let Some(number) = number.filter(|_| !is_bullet) {
                levels[number - 1] = numbered_level(xml, number);
                xml.meter.index(levels[number - 1].pattern.len())?;
            }
        }
        self.lists.insert(name, levels);
        Ok(())
    }
}

fn read_emphasis(xml: &Xml, emphasis: &mut Emphasis) {
    if let Some(weight) = xml.attribute("font-weight") {
        emphasis.set(Style::BOLD, matches!(&*weight, "bold" | "600" | "700" | "800" | "900"));
    }
    if let Some(slant) = xml.attribute("font-style") {
        emphasis.set(Style::ITALIC, slant != "normal");
    }
    if let Some(is_struck) = xml.flag("text-line-through-style") {
        emphasis.set(Style::STRIKE, is_struck);
    }
    if let Some(position) = xml.attribute("text-position") {
        let is_low = position.starts_with("sub") || position.starts_with('-');
        emphasis.set(Style::SUBSCRIPT, is_low);
        emphasis.set(Style::SUPERSCRIPT, !is_low && !position.starts_with('0'));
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
