//! The slides of a presentation.

use super::Reader;
use super::inlines::is_shape;
use crate::container::Xml;
use crate::slides::{self, Frame, Shape, Slide, in_reading_order};
use satchel_io::Result;

impl Reader<'_, '_, '_> {
    pub(super) fn slides(&mut self, xml: &mut Xml) -> Result<()> {
        let (presentation, mut count) = (xml.depth(), 0);
        while xml.child(presentation)? {
            if xml.name() != "page" {
                continue;
            }
            count += 1;
            if slides::begin(self.flow, count)? {
                let mut slide = Slide { is_hidden: self.styles.is_hidden(xml), ..Slide::default() };
                self.shapes(xml, &mut |shape, class| match class {
                    "notes" => slide.notes.extend(shape.blocks),
                    _ => slide.add(shape, class == "title"),
                })?;
                slide.write(self.flow)?;
            }
        }
        slides::finish(self.flow, count)
    }

    /// Hands each shape in the current element to `add`, with its class. A group is one shape.
    fn shapes(&mut self, xml: &mut Xml, add: &mut dyn FnMut(Shape, &str)) -> Result<()> {
        let parent = xml.depth();
        while xml.child(parent)? {
            let (class, frame) = (xml.string("class"), frame(xml));
            match xml.name() {
                _ if matches!(class.as_str(), "page-number" | "date-time" | "header") => {}
                "notes" => self.shapes(xml, &mut |shape, _| add(shape, "notes"))?,
                "a" => self.shapes(xml, add)?,
                "g" => {
                    let mut members = Vec::new();
                    self.shapes(xml, &mut |shape, _| members.push(shape))?;
                    add(
                        Shape { frame: Frame::around(&members), blocks: in_reading_order(members) },
                        "",
                    );
                }
                name if name == "frame" || name == "annotation" || is_shape(name) => {
                    self.flow.begin_capture();
                    if name == "frame" { self.block(xml) } else { self.blocks(xml) }?;
                    add(Shape { frame, blocks: self.flow.end_capture() }, &class);
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn frame(xml: &Xml) -> Option<Frame> {
    let points = |name| {
        let length = xml.attribute(name)?;
        let units = [("cm", 28.35), ("mm", 2.835), ("in", 72.0), ("pt", 1.0)];
        units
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
