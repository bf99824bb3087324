//! Where a shape lies, and what it paints.

use crate::container::Xml;
use crate::ooxml::Theme;
use crate::slides::{Backdrop, Frame};
use satchel_document::Paint;
use satchel_io::Result;

#[derive(Clone, Copy, Default)]
pub struct Surface {
    pub frame: Option<Frame>,
    /// For a group, in the coordinates of its members.
    pub inner_frame: Frame,
    /// None unless the shape or its placeholder says.
    fill: Option<Paint>,
    is_turned: bool,
    is_box: bool,
}

impl Surface {
    /// Takes what the current element of a shape says of it.
    pub fn read(&mut self, xml: &mut Xml, theme: &Theme) -> Result<()> {
        match xml.name() {
            "xfrm" => self.read_frame(xml)?,
            "spPr" | "grpSpPr" => {
                let properties = xml.depth();
                while xml.child(properties)? {
                    match xml.name() {
                        "xfrm" => self.read_frame(xml)?,
                        "prstGeom" => self.is_box = xml.has("prst", "rect"),
                        // Its picture is for the caller to find.
                        "blipFill" => {
                            self.fill = Some(Paint::Unknown);
                            break;
                        }
                        _ => self.fill = theme.fill(xml)?.or(self.fill),
                    }
                }
            }
            "fillRef" if self.fill.is_none() && !xml.has("idx", "0") => {
                // The first of a theme's fills is the plain one.
                self.fill =
                    Some(if xml.has("idx", "1") { theme.colour(xml)? } else { Paint::Unknown });
            }
            "blipFill" | "graphic" | "nvGrpSpPr" => self.fill = Some(Paint::Unknown),
            _ => {}
        }
        Ok(())
    }

    /// What is behind the shape's own text.
    pub fn background(&self, backdrop: &Backdrop) -> Paint {
        self.fill.unwrap_or_default().or(backdrop.behind(self.upright_frame()))
    }

    pub fn paint(&self, backdrop: &mut Backdrop) {
        if self.fill.unwrap_or_default() != Paint::Unset {
            backdrop.add(self.upright_frame());
        }
    }

    /// The area of which nothing below can be seen.
    pub fn cover(&self) -> Option<Frame> {
        self.upright_frame().filter(|_| self.is_box && matches!(self.fill, Some(Paint::Solid(_))))
    }

    fn upright_frame(&self) -> Option<Frame> {
        self.frame.filter(|_| !self.is_turned)
    }

    fn read_frame(&mut self, xml: &mut Xml) -> Result<()> {
        self.is_turned = xml.flag("rot") == Some(true);
        let (element, mut frame, inner) = (xml.depth(), Frame::default(), &mut self.inner_frame);
        while xml.child(element)? {
            let length = |name| xml.number(name).unwrap_or(0.0);
            match xml.name() {
                "off" => (frame.left, frame.top) = (length("x"), length("y")),
                "ext" => (frame.width, frame.height) = (length("cx"), length("cy")),
                "chOff" => (inner.left, inner.top) = (length("x"), length("y")),
                "chExt" => (inner.width, inner.height) = (length("cx"), length("cy")),
                _ => {}
            }
        }
        self.frame = Some(frame);
        Ok(())
    }
}

/// The current `bg` element, or as much of it as comes before its picture.
pub fn background(xml: &mut Xml, theme: &Theme) -> Result<Paint> {
    const PLAIN_BACKGROUND: &str = "1001";
    if !xml.child(xml.depth())? {
        return Ok(Paint::Unknown);
    }
    let is_solid = match xml.name() {
        "bgRef" => xml.has("idx", PLAIN_BACKGROUND),
        _ => xml.child(xml.depth())? && xml.name() == "solidFill",
    };
    if is_solid { theme.colour(xml) } else { Ok(Paint::Unknown) }
}
