//! Frames: pictures, text boxes, and embedded formulas, charts and files.

use super::inlines::Line;
use super::styles::Styles;
use super::{Reader, mathml};
use crate::container::{Xml, resolve};
use satchel_document::{Paint, Style};
use satchel_io::Result;

impl Reader<'_, '_, '_> {
    /// A frame lists several forms of its content, the best first. Tells whether that is a text
    /// box.
    pub(super) fn frame(&mut self, xml: &mut Xml, line: &mut Line) -> Result<bool> {
        let (frame, mut picture, mut description) = (xml.depth(), None, String::new());
        let (mut is_read, mut is_text) = (false, false);
        self.flow.begin_capture();
        while xml.child(frame)? {
            match xml.name() {
                "title" | "desc" => description = xml.text()?,
                _ if is_read => {}
                "object" => is_read = self.object(xml, line)?,
                "object-ole" => {
                    let path = resolve("", &xml.string("href"));
                    if self.package.has(&path) {
                        self.flow.embed_part(self.package, &path)?;
                    }
                }
                "text-box" => {
                    self.blocks(xml)?;
                    (is_read, is_text) = (true, true);
                }
                "table" => {
                    self.with_background(Paint::Unknown, |it| it.table(xml))?;
                    is_read = true;
                }
                "image" => {
                    (is_read, picture) = (true, Some(xml.string("href")));
                    self.blocks(xml)?;
                }
                _ => {}
            }
        }
        line.anchored.extend(self.flow.end_capture());
        let target = match picture {
            Some(_) if !self.flow.shows_picture(&mut line.text, Style::PLAIN)? => return Ok(false),
            Some(url) if url.starts_with("http") => Some(url),
            Some(path) if !path.is_empty() => {
                self.flow.store_part(self.package, &resolve("", &path))?
            }
            _ => return Ok(is_text),
        };
        self.flow.show(&mut line.text, &description, target.as_deref()).map(|()| false)
    }

    /// Reads a formula, a chart or an embedded document, and tells whether there was one.
    fn object(&mut self, xml: &mut Xml, line: &mut Line) -> Result<bool> {
        let folder = resolve("", &xml.string("href"));
        let path = format!("{folder}/content.xml");
        if self.is_in_object || folder.is_empty() || !self.package.has(&path) {
            return Ok(false);
        }
        let mut content = self.package.xml(&path)?;
        if content.name() == "math" {
            let latex = mathml::latex(&mut content, self.flow)?;
            self.flow.push_math(&mut line.text, &latex, Style::PLAIN);
            return Ok(true);
        }
        // It has styles of its own, under the same names.
        let mut styles = Styles::default();
        styles.read(&mut content)?;
        if content.name() != "body" {
            return Ok(false);
        }
        let outer = std::mem::replace(&mut self.styles, styles);
        self.is_in_object = true;
        let read = self.with_background(Paint::Unknown, |reader| reader.blocks(&mut content));
        (self.is_in_object, self.styles) = (false, outer);
        read.map(|()| true)
    }
}
