//! The shapes of a slide or of its notes.

use super::surface::{self, Surface};
use super::template::{Placeholder, Template};
use crate::container::Xml;
use crate::flow::Flow;
use crate::ooxml::{self, Relationships, Theme, drawing_text};
use crate::slides::{Backdrop, Frame, Shape};
use satchel_document::Style;
use satchel_io::Result;

/// Takes a shape, the kind of its placeholder, and the area that it covers.
type Add<'a> = &'a mut dyn FnMut(Shape, &str, Option<Frame>);

pub struct Shapes<'a> {
    links: &'a Relationships<'a>,
    template: &'a Template,
    backdrop: Backdrop,
    pub is_animated: bool,
}

impl<'a> Shapes<'a> {
    pub fn new(links: &'a Relationships<'a>, template: &'a Template) -> Self {
        Self { links, template, backdrop: template.backdrop.clone(), is_animated: false }
    }

    /// Hands each shape in the current element to `add`. A group is one shape. Returns the
    /// element's own surface.
    pub fn read(&mut self, xml: &mut Xml, flow: &mut Flow, add: Add) -> Result<Surface> {
        let (parent, mut own, outer) = (xml.depth(), Surface::default(), flow.enclosing_marks);
        flow.theme = self.template.theme;
        while xml.descendant(parent)? {
            match xml.name() {
                // A slide gives its own roles to the theme's colours only after its shapes.
                "bg" => self.backdrop.background = surface::background(xml, &Theme::default())?,
                // Some writers make each slide one picture, as its background.
                "blip" => {
                    flow.begin_capture();
                    ooxml::write_picture(xml, self.links, flow, "")?;
                    add(Shape::new(None, flow.end_capture()), "", None);
                }
                "sp" | "pic" | "graphicFrame" | "cxnSp" => self.add_shape(xml, flow, add)?,
                "grpSp" => {
                    // Its members have coordinates of their own, so they start without a backdrop.
                    let (mut members, backdrop) = (Vec::new(), std::mem::take(&mut self.backdrop));
                    let group = self.read(xml, flow, &mut |shape, _, _| {
                        members.extend(Some(shape).filter(|shape| !shape.blocks.is_empty()));
                    })?;
                    self.backdrop = backdrop;
                    group.paint(&mut self.backdrop);
                    add(Shape::group(group.frame, Some(group.inner_frame), members), "", None);
                }
                "cNvPr" => hide_if_hidden(xml, flow),
                "spTgt" => self.is_animated = true,
                "Fallback" | "extLst" => xml.skip()?,
                _ => own.read(xml, &self.template.theme)?,
            }
        }
        flow.enclosing_marks = outer;
        Ok(own)
    }

    fn add_shape(&mut self, xml: &mut Xml, flow: &mut Flow, add: Add) -> Result<()> {
        let (is_picture, outer) = (xml.name() == "pic", flow.enclosing_marks);
        flow.begin_capture();
        let Placeholder { kind, surface, .. } = self.shape(xml, flow)?;
        let is_drawn = !std::mem::replace(&mut flow.enclosing_marks, outer).has(Style::HIDDEN);
        surface.paint(&mut self.backdrop);
        let mut frame = surface.frame;
        // A picture behind the text must not join its rows and columns into one.
        if let Some(frame) = frame.as_mut().filter(|_| is_picture) {
            (frame.width, frame.height) = (0.0, 0.0);
        }
        let blocks = flow.end_capture();
        if !matches!(kind, "sldNum" | "dt" | "hdr") {
            add(Shape::new(frame, blocks), kind, surface.cover().filter(|_| is_drawn));
        }
        Ok(())
    }

    fn shape(&self, xml: &mut Xml, flow: &mut Flow) -> Result<Placeholder> {
        let (shape, mut own, mut description) =
            (xml.depth(), Placeholder::default(), String::new());
        while xml.descendant(shape)? {
            match xml.name() {
                "cNvPr" => {
                    description = ooxml::description(xml);
                    hide_if_hidden(xml, flow);
                }
                "ph" => own = self.template.placeholder(xml),
                "txBody" => {
                    flow.background = own.surface.background(&self.backdrop);
                    drawing_text::write_body(xml, self.links, flow, own.bullets)?;
                }
                "tbl" => drawing_text::write_table(xml, self.links, flow)?,
                "chart" | "relIds" => ooxml::graphic(xml, self.links, flow)?,
                "oleObj" => ooxml::object(xml, self.links, flow)?,
                "blip" => ooxml::write_picture(xml, self.links, flow, &description)?,
                _ => own.surface.read(xml, &self.template.theme)?,
            }
        }
        Ok(own)
    }
}

/// Reads the current `cNvPr` element.
fn hide_if_hidden(xml: &Xml, flow: &mut Flow) {
    flow.enter_hidden_if(xml.flag("hidden") == Some(true));
}
