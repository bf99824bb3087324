//! What a style makes of text, and what it paints behind it.

use crate::container::Xml;
use crate::flow::{Emphasis, Ink};
use crate::sheet;
use satchel_document::{Paint, Style, SymbolFont};
use std::collections::HashMap;

#[derive(Clone, Copy, Default)]
pub struct Look {
    pub emphasis: Emphasis,
    pub ink: Ink,
    /// None unless a font is named.
    font: Option<Option<SymbolFont>>,
}

impl Look {
    pub fn of_style(name: &str) -> Self {
        Self { emphasis: Emphasis::of_style(name), ..Self::default() }
    }

    pub fn inherit(&mut self, parent: Self) {
        self.emphasis.inherit(parent.emphasis);
        self.ink = self.ink.or(parent.ink);
        self.font = self.font.or(parent.font);
    }

    pub fn symbols(&self) -> Option<SymbolFont> {
        self.font.flatten()
    }

    pub fn in_cell(&self) -> sheet::Font {
        let style = self.emphasis.style & (Style::STRIKE | Style::SUPERSCRIPT | Style::SUBSCRIPT);
        let colour = if self.ink.has_effect { Paint::Unknown } else { self.ink.colour };
        sheet::Font { style, colour, symbols: self.symbols() }
    }

    /// Reads the current `text-properties` element. `fonts` are those of symbols, by their names.
    pub fn read(&mut self, xml: &Xml, fonts: &HashMap<String, SymbolFont>) {
        let (emphasis, ink) = (&mut self.emphasis, &mut self.ink);
        if let Some(is_struck) =
            xml.flag("text-line-through-style").or(xml.flag("text-line-through-type"))
        {
            emphasis.set(Style::STRIKE, is_struck);
        }
        if let Some(is_shown) = xml.flag("display") {
            emphasis.set(Style::HIDDEN, !is_shown);
        }
        if let Some(position) = xml.attribute("text-position") {
            let is_low = position.starts_with("sub") || position.starts_with('-');
            emphasis.set(Style::SUBSCRIPT, is_low);
            emphasis.set(Style::SUPERSCRIPT, !is_low && !position.starts_with('0'));
        }
        let is_automatic = xml.flag("use-window-font-color") == Some(true);
        ink.colour =
            if is_automatic { Paint::Unknown } else { colour(xml, "color").unwrap_or_default() };
        ink.shading = colour(xml, "background-color").unwrap_or_default();
        ink.has_effect = ["text-outline", "text-shadow", "font-relief"]
            .iter()
            .any(|it| xml.flag(it) == Some(true));
        let named = xml
            .attribute("font-name")
            .map(|name| fonts.get(&*name).copied().or(SymbolFont::named(&name)));
        self.font = named.or_else(|| Some(SymbolFont::named(&xml.attribute("font-family")?)));
    }

    /// Reads the weight and the slant of the same element.
    pub fn read_face(&mut self, xml: &Xml) {
        if let Some(weight) = xml.attribute("font-weight") {
            self.emphasis
                .set(Style::BOLD, matches!(&*weight, "bold" | "600" | "700" | "800" | "900"));
        }
        if let Some(slant) = xml.attribute("font-style") {
            self.emphasis.set(Style::ITALIC, slant != "normal");
        }
    }
}

/// The fill that the current element of properties gives; none if it leaves that to its parent.
pub fn fill(xml: &Xml) -> Option<Paint> {
    let is_opaque = xml.attribute("opacity").is_none_or(|it| it == "100%")
        && xml.attribute("opacity-name").is_none();
    let solid = colour(xml, "fill-color").filter(|_| is_opaque);
    match xml.attribute("fill").as_deref() {
        Some("none") => Some(Paint::Unset),
        Some("solid") => solid.or(Some(Paint::Unknown)),
        Some(_) => Some(Paint::Unknown),
        // It may fill with this colour, if its parent fills at all.
        None if solid.is_some() || !is_opaque => Some(Paint::Unknown),
        None => colour(xml, "background-color"),
    }
}

fn colour(xml: &Xml, name: &str) -> Option<Paint> {
    xml.attribute(name)
        .map(|it| if it == "transparent" { Paint::Unset } else { Paint::from_hex(&it) })
}
