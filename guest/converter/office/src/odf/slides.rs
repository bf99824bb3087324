//! The slides of a presentation.

use super::inlines::{Line, is_shape};
use super::{Reader, STYLES};
use crate::container::Xml;
use crate::slides::{self, Backdrop, Frame, Shape, Slide};
use satchel_document::{Paint, Role};
use satchel_io::Result;
use std::collections::HashMap;

const POINTS_PER_UNIT: [(&str, f64); 4] = [("cm", 28.35), ("mm", 2.835), ("in", 72.0), ("pt", 1.0)];

/// Takes a shape, its class, and the area that it covers.
type Add<'a> = &'a mut dyn FnMut(Shape, &str, Option<Frame>);

impl Reader<'_, '_, '_> {
    pub(super) fn slides(&mut self, xml: &mut Xml) -> Result<()> {
        let (presentation, mut count) = (xml.depth(), 0);
        let masters = match self.masters() {
            // The text is all there without them.
            Err(error) if error.is_damage() => HashMap::new(),
            other => other?,
        };
        while xml.child(presentation)? {
            if xml.name() != "page" {
                continue;
            }
            count += 1;
            if slides::begin(self.flow, count)? {
                let mut slide = Slide::new(self.styles.is_hidden(xml));
                let mut backdrop =
                    masters.get(&xml.string("master-page-name")).cloned().unwrap_or_default();
                backdrop.background =
                    self.styles.fill(xml).unwrap_or_default().or(backdrop.background);
                slide.is_animated =
                    self.shapes(xml, &mut backdrop, &mut |shape, class, cover| match class {
                        "notes" => slide.notes.extend(shape.blocks),
                        _ => {
                            slide.cover(cover);
                            slide.add(shape, class == "title");
                        }
                    })?;
                slide.write(self.flow)?;
            }
        }
        slides::finish(self.flow, count)
    }

    /// What each master paints, by its name.
    fn masters(&self) -> Result<HashMap<String, Backdrop>> {
        let (mut xml, mut masters) = (self.package.xml(STYLES)?, HashMap::new());
        while xml.find(1, "master-page")? {
            let (page, name, mut backdrop) = (xml.depth(), xml.string("name"), Backdrop::default());
            backdrop.background = self.styles.fill(&xml).unwrap_or_default().or(Paint::WHITE);
            while xml.child(page)? {
                let is_drawn = xml.name() == "frame" || is_shape(xml.name());
                if is_drawn && xml.attribute("class").is_none() {
                    backdrop.add(frame(&xml));
                }
            }
            xml.meter.count_entry(name.len() + backdrop.held_bytes())?;
            masters.insert(name, backdrop);
        }
        Ok(masters)
    }

    /// Hands each shape in the current element to `add`, and tells whether any is animated. A
    /// group is one shape.
    fn shapes(&mut self, xml: &mut Xml, backdrop: &mut Backdrop, add: Add) -> Result<bool> {
        let (parent, mut is_animated) = (xml.depth(), false);
        while xml.child(parent)? {
            let class = xml.string("class");
            match xml.name() {
                _ if matches!(class.as_str(), "page-number" | "date-time" | "header") => {}
                "notes" => {
                    _ = self.shapes(xml, &mut Backdrop::default(), &mut |shape, _, _| {
                        add(shape, "notes", None)
                    })?
                }
                "a" => _ = self.shapes(xml, backdrop, add)?,
                "g" => {
                    let mut members = Vec::new();
                    self.shapes(xml, backdrop, &mut |shape, _, _| members.push(shape))?;
                    let frame = Frame::around(members.iter().filter_map(|shape| shape.frame));
                    add(Shape::group(frame, frame, members), "", None);
                }
                "par" | "animations" => {
                    while xml.descendant(parent + 1)? {
                        is_animated |=
                            xml.attribute("targetElement").or(xml.attribute("shape-id")).is_some();
                    }
                }
                "forms" | "control" => self.shape(xml, backdrop, &class, add)?,
                name if name == "frame" || name == "annotation" || is_shape(name) => {
                    self.shape(xml, backdrop, &class, add)?;
                }
                _ => {}
            }
        }
        Ok(is_animated)
    }

    fn shape(
        &mut self,
        xml: &mut Xml,
        backdrop: &mut Backdrop,
        class: &str,
        add: Add,
    ) -> Result<()> {
        let (frame, is_hidden) = (frame(xml), xml.flag("display") == Some(false));
        let is_line = matches!(xml.name(), "line" | "connector" | "annotation" | "forms");
        let usual = if is_line || xml.name() == "frame" { Paint::Unset } else { Paint::Unknown };
        let fill = self.styles.fill(xml).filter(|_| !is_line).unwrap_or(usual);
        let outer = self.flow.enter_hidden_if(is_hidden);
        self.flow.background = fill.or(backdrop.behind(frame));
        self.flow.begin_capture();
        let (mut is_box, mut has_picture) = (xml.name() == "rect", false);
        match xml.name() {
            "frame" => {
                let mut line = Line::default();
                has_picture = !self.frame(xml, &mut line)?;
                is_box = true;
                line.write(Role::Body, self.flow)?;
            }
            "forms" | "control" => self.block(xml)?,
            _ => {
                let shape = xml.depth();
                while xml.descendant(shape)? {
                    is_box |= xml.has("type", "rectangle") || xml.has("type", "ooxml-rect");
                    self.block(xml)?;
                }
            }
        }
        self.flow.enclosing_marks = outer;
        if fill != Paint::Unset || has_picture {
            backdrop.add(frame);
        }
        let cover = frame.filter(|_| is_box && !is_hidden && matches!(fill, Paint::Solid(_)));
        add(Shape::new(frame, self.flow.end_capture()), class, cover);
        Ok(())
    }
}

fn frame(xml: &Xml) -> Option<Frame> {
    let points = |name| {
        let length = xml.attribute(name)?;
        POINTS_PER_UNIT
            .iter()
            .find_map(|(unit, size)| Some(length.strip_suffix(unit)?.parse::<f64>().ok()? * size))
    };
    Some(Frame {
        left: points("x")?,
        top: points("y")?,
        width: points("width")?,
        height: points("height")?,
    })
}
