//! What a slide's placeholders inherit from its layout and master: their place and bullets.

use crate::container::Xml;
use crate::ooxml::Relationships;
use crate::ooxml::drawing_text::{Bullets, read_bullets};
use crate::slides::Frame;
use satchel_io::Result;
use std::collections::HashMap;

/// More than any real layout has. Each shape searches them.
const MAX_PLACEHOLDERS: usize = 256;

#[derive(Clone, Copy, Default)]
pub struct Placeholder {
    pub kind: &'static str,
    index: u32,
    pub frame: Option<Frame>,
    pub bullets: Bullets,
}

#[derive(Default)]
pub struct Template {
    placeholders: Vec<Placeholder>,
    body_bullets: Bullets,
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
            let read = Template::read(&mut package.xml(master)?, &Template::default())?;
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
        let mut template = Self { placeholders: Vec::new(), body_bullets: parent.body_bullets };
        while xml.descendant(1)? {
            match xml.name() {
                "sp" if template.placeholders.len() < MAX_PLACEHOLDERS => {
                    xml.meter.index(size_of::<Placeholder>())?;
                    template.placeholders.extend(parent.read_placeholder(xml)?);
                }
                "bodyStyle" => read_bullets(xml, &mut template.body_bullets)?,
                _ => {}
            }
        }
        Ok(template)
    }

    fn read_placeholder(&self, xml: &mut Xml) -> Result<Option<Placeholder>> {
        let (shape, mut found) = (xml.depth(), None);
        while xml.descendant(shape)? {
            match (xml.name(), &mut found) {
                ("ph", _) => {
                    let (kind, index) = identity(xml);
                    found = Some(Placeholder { kind, index, ..self.of_kind(kind) });
                }
                ("xfrm", Some(placeholder)) => placeholder.frame = Some(read_frame(xml)?),
                ("lstStyle", Some(placeholder)) => read_bullets(xml, &mut placeholder.bullets)?,
                _ => {}
            }
        }
        Ok(found)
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

/// Reads the current `xfrm` element.
pub fn read_frame(xml: &mut Xml) -> Result<Frame> {
    let (element, mut frame) = (xml.depth(), Frame::default());
    while xml.child(element)? {
        let length = |name| xml.number(name).unwrap_or(0.0);
        match xml.name() {
            "off" => (frame.left, frame.top) = (length("x"), length("y")),
            "ext" => (frame.width, frame.height) = (length("cx"), length("cy")),
            _ => {}
        }
    }
    Ok(frame)
}
