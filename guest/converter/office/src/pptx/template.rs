//! What a slide's placeholders inherit from its layout and master: their place and bullets.
//! It also has their colours, and what they paint behind it.

use super::surface::{self, Surface};
use crate::container::Xml;
use crate::ooxml::bullets::{Bullets, read_bullets};
use crate::ooxml::{Relationships, Theme};
use crate::slides::Backdrop;
use satchel_document::Paint;
use satchel_io::Result;
use std::collections::HashMap;

/// More than any real layout has. Each shape searches them.
const MAX_PLACEHOLDERS: usize = 256;

#[derive(Clone, Copy, Default)]
pub struct Placeholder {
    pub kind: &'static str,
    index: u32,
    pub surface: Surface,
    pub bullets: Bullets,
}

#[derive(Default)]
pub struct Template {
    placeholders: Vec<Placeholder>,
    body_bullets: Bullets,
    pub theme: Theme,
    pub backdrop: Backdrop,
}

/// Layouts and masters by path, each read once.
#[derive(Default)]
pub struct Templates(HashMap<String, Template>);

impl Templates {
    /// The layout of the slide that has these relationships.
    pub fn of(&mut self, links: &Relationships) -> Result<&Template> {
        let path = links.first("slideLayout").unwrap_or_default();
        if !self.0.contains_key(path) {
            let layout = match self.read_layout(links, path) {
                // The slide's own text is all there without it.
                Err(error) if error.is_damage() => Template::default(),
                other => other?,
            };
            self.0.insert(path.into(), layout);
        }
        Ok(&self.0[path])
    }

    fn read_layout(&mut self, slide_links: &Relationships, path: &str) -> Result<Template> {
        let package = slide_links.package;
        let (mut xml, links) = (package.xml(path)?, Relationships::of(package, path)?);
        let master = links.first("slideMaster").unwrap_or_default();
        if !self.0.contains_key(master) {
            let (mut theme, mut xml) =
                (Theme::of(&Relationships::of(package, master)?)?, package.xml(master)?);
            // The roles of the colours come after the shapes that use them.
            if xml.find(1, "clrMap")? {
                theme.assign_roles(&xml);
            }
            let read = Template::read(
                &mut package.xml(master)?,
                &Template { theme, ..Template::default() },
            )?;
            self.0.insert(master.into(), read);
        }
        Template::read(&mut xml, &self.0[master])
    }
}

impl Template {
    /// The placeholder that the current `ph` element stands for on a slide.
    pub fn placeholder(&self, xml: &Xml) -> Placeholder {
        let (kind, index) = identity(xml);
        let by_index = self.placeholders.iter().find(|known| index != 0 && known.index == index);
        Placeholder { kind, index, ..by_index.copied().unwrap_or_else(|| self.of_kind(kind)) }
    }

    fn of_kind(&self, kind: &str) -> Placeholder {
        let known = self.placeholders.iter().find(|known| known.kind == kind);
        let mut found = known.copied().unwrap_or_default();
        if kind == "body" {
            let levels = found.bullets.iter_mut().zip(self.body_bullets);
            levels.for_each(|(own, inherited)| *own = own.or(inherited));
        }
        found
    }

    fn read(xml: &mut Xml, parent: &Self) -> Result<Self> {
        let backdrop = parent.backdrop.clone();
        let mut template = Self { placeholders: Vec::new(), backdrop, ..*parent };
        while xml.descendant(1)? {
            match xml.name() {
                "bg" => template.backdrop.background = surface::background(xml, &template.theme)?,
                "sp" | "pic" | "graphicFrame" | "grpSp" => {
                    let shape = parent.read_shape(xml)?;
                    if shape.kind.is_empty() {
                        shape.surface.paint(&mut template.backdrop);
                    } else if template.placeholders.len() < MAX_PLACEHOLDERS {
                        xml.meter.count_entry(size_of::<Placeholder>())?;
                        template.placeholders.push(shape);
                    }
                }
                "overrideClrMapping" => {
                    template.theme.assign_roles(xml);
                    template.backdrop.background = Paint::Unknown;
                }
                "bodyStyle" => read_bullets(xml, &mut template.body_bullets)?,
                _ => {}
            }
        }
        xml.meter.count_entry(template.backdrop.held_bytes())?;
        Ok(template)
    }

    /// One that is no placeholder has no kind. A group is read as its frame.
    fn read_shape(&self, xml: &mut Xml) -> Result<Placeholder> {
        let (element, mut shape) = (xml.depth(), Placeholder::default());
        while xml.descendant(element)? {
            match xml.name() {
                "ph" => {
                    let (kind, index) = identity(xml);
                    shape = Placeholder { kind, index, ..self.of_kind(kind) };
                }
                "lstStyle" => read_bullets(xml, &mut shape.bullets)?,
                "sp" | "pic" | "graphicFrame" | "grpSp" | "cxnSp" => xml.skip()?,
                _ => shape.surface.read(xml, &self.theme)?,
            }
        }
        Ok(shape)
    }
}

fn identity(xml: &Xml) -> (&'static str, u32) {
    let kind = match &*xml.attribute("type").unwrap_or_default() {
        "title" | "ctrTitle" => "title",
        "subTitle" => "subTitle",
        "ftr" => "ftr",
        "dt" => "dt",
        "sldNum" => "sldNum",
        "hdr" => "hdr",
        _ => "body",
    };
    (kind, xml.number("idx").unwrap_or(0))
}
