//! The colours of DrawingML, and the theme that names them.

use super::Relationships;
use crate::container::Xml;
use satchel_document::Paint;
use satchel_io::Result;

/// The colours of a theme, then the roles that a master gives to four of them.
const NAMES: [&str; 16] = [
    "lt1", "dk1", "lt2", "dk2", "accent1", "accent2", "accent3", "accent4", "accent5", "accent6",
    "hlink", "folHlink", "bg1", "tx1", "bg2", "tx2",
];
const FIRST_ROLE: usize = 12;

#[derive(Clone, Copy, Default)]
pub struct Theme([Paint; NAMES.len()]);

impl Theme {
    /// The theme of the part that has these relationships. A damaged one is ignored, as no text is
    /// lost with it.
    pub fn of(links: &Relationships) -> Result<Self> {
        match links.first("theme").map(|path| Self::read(&mut links.package.xml(path)?)) {
            Some(Err(error)) if !error.is_damage() => Err(error),
            read => Ok(read.and_then(Result::ok).unwrap_or_default()),
        }
    }

    /// The colour of this number, in the order in which a workbook counts them.
    pub fn numbered(&self, number: usize) -> Paint {
        self.0.get(number).copied().unwrap_or_default().or(Paint::Unknown)
    }

    /// Reads the current `clrMap` element.
    pub fn assign_roles(&mut self, xml: &Xml) {
        for (index, role) in NAMES.iter().enumerate().skip(FIRST_ROLE) {
            self.0[index] = self.named(&xml.string(role));
        }
    }

    /// The colour in the current element, unless it is changed in any way.
    pub fn colour(&self, xml: &mut Xml) -> Result<Paint> {
        if !xml.child(xml.depth())? {
            return Ok(Paint::Unknown);
        }
        let paint = match (xml.name(), &*xml.attribute("val").unwrap_or_default()) {
            ("srgbClr", digits) => Paint::from_hex(digits),
            ("sysClr", _) => Paint::from_hex(&xml.string("lastClr")),
            ("schemeClr", name) => self.named(name),
            ("prstClr", "white") => Paint::WHITE,
            ("prstClr", "black") => Paint::BLACK,
            _ => Paint::Unknown,
        };
        Ok(if xml.child(xml.depth())? { Paint::Unknown } else { paint })
    }

    /// What the current element fills with; none if it is no fill.
    pub fn fill(&self, xml: &mut Xml) -> Result<Option<Paint>> {
        Ok(match xml.name() {
            "noFill" => Some(Paint::Unset),
            "solidFill" => Some(self.colour(xml)?),
            "gradFill" | "blipFill" | "pattFill" | "grpFill" => Some(Paint::Unknown),
            _ => None,
        })
    }

    fn named(&self, name: &str) -> Paint {
        self.numbered(NAMES.iter().position(|known| *known == name).unwrap_or(usize::MAX))
    }

    fn read(xml: &mut Xml) -> Result<Self> {
        let mut theme = Self::default();
        let scheme = if xml.find(1, "clrScheme")? { xml.depth() } else { 1 };
        while xml.child(scheme)? {
            if let Some(index) = NAMES.iter().position(|name| *name == xml.name()) {
                theme.0[index] = theme.colour(xml)?;
            }
        }
        Ok(theme)
    }
}
