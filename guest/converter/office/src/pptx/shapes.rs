//! The shapes of a slide or of its notes.

use super::template::{Placeholder, Template, read_frame};
use crate::container::Xml;
use crate::flow::Flow;
use crate::ooxml::{self, Relationships, drawing_text};
use crate::slides::{Frame, Shape, in_reading_order};
use satchel_io::Result;

pub struct Shapes<'a> {
    pub links: &'a Relationships<'a>,
    pub template: &'a Template,
}

impl Shapes<'_> {
    /// Hands each shape in the current element to `add`, with the kind of its placeholder. A
    /// group is one shape. Returns the element's own frame.
    pub fn read(
        &self,
        xml: &mut Xml,
        flow: &mut Flow,
        add: &mut dyn FnMut(Shape, &str),
    ) -> Result<Option<Frame>> {
        let (parent, mut frame) = (xml.depth(), None);
        while xml.descendant(parent)? {
            match xml.name() {
                // Some writers make each slide one picture, as its background.
                "bg" | "sp" | "pic" | "graphicFrame" | "cxnSp" => {
                    let is_picture = xml.name() == "pic";
                    flow.begin_capture();
                    let Placeholder { kind, mut frame, .. } = self.shape(xml, flow)?;
                    // A picture behind the text must not join its rows and columns into one.
                    if let Some(frame) = frame.as_mut().filter(|_| is_picture) {
                        (frame.width, frame.height) = (0.0, 0.0);
                    }
                    let blocks = flow.end_capture();
                    if !blocks.is_empty() && !matches!(kind, "sldNum" | "dt" | "hdr") {
                        add(Shape { frame, blocks }, kind);
                    }
                }
                "grpSp" => {
                    let mut members = Vec::new();
                    let frame = self.read(xml, flow, &mut |shape, _| members.push(shape))?;
                    add(Shape { frame, blocks: in_reading_order(members) }, "");
                }
                "xfrm" => frame = Some(read_frame(xml)?),
                "Fallback" | "timing" | "extLst" => xml.skip()?,
                _ => {}
            }
        }
        Ok(frame)
    }

    fn shape(&self, xml: &mut Xml, flow: &mut Flow) -> Result<Placeholder> {
        let (shape, mut own, mut description) =
            (xml.depth(), Placeholder::default(), String::new());
        while xml.descendant(shape)? {
            match xml.name() {
                "cNvPr" => description = ooxml::description(xml),
                "ph" => own = self.template.placeholder(xml),
                "xfrm" => own.frame = Some(read_frame(xml)?),
                "txBody" => drawing_text::write_body(xml, self.links, flow, own.bullets)?,
                "tbl" => drawing_text::write_table(xml, self.links, flow)?,
                "chart" | "relIds" => ooxml::graphic(xml, self.links, flow)?,
                "blip" => ooxml::write_picture(xml, self.links, flow, &description)?,
                _ => {}
            }
        }
        Ok(own)
    }
}
