//! Frames: pictures, text boxes, and embedded formulas and charts.

use super::inlines::Line;
use super::{Reader, mathml};
use crate::container::{Xml, resolve};
use satchel_io::Result;

impl Reader<'_, '_, '_> {
    /// A frame lists several forms of its content, the best first.
    pub(super) fn frame(&mut self, xml: &mut Xml, line: &mut Line) -> Result<()> {
        let (frame, mut picture, mut description) = (xml.depth(), None, String::new());
        let mut is_read = false;
        self.flow.begin_capture();
        while xml.child(frame)? {
            match xml.name() {
                "title" | "desc" => description = xml.text()?,
                _ if is_read => {}
                "object" => is_read = self.object(xml, line)?,
                "text-box" => (is_read, ()) = (true, self.blocks(xml)?),
                "table" => (is_read, ()) = (true, self.table(xml)?),
                "image" => {
                    (is_read, picture) = (true, Some(xml.string("href")));
                    self.blocks(xml)?;
                }
                _ => {}
            }
        }
        line.anchored.extend(self.flow.end_capture());
        let target = match picture {
            Some(url) if url.starts_with("http") => Some(url),
            Some(path) if !path.is_empty() => {
                self.flow.store_part(self.package, &resolve("", &path))?
            }
            _ => return Ok(()),
        };
        self.flow.show(&mut line.text, &description, target.as_deref())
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
            line.text.push_math(&mathml::latex(&mut content, self.flow)?);
            return Ok(true);
        }
        if !content.find(1, "body")? {
            return Ok(false);
        }
        self.is_in_object = true;
        let read = self.blocks(&mut content);
        self.is_in_object = false;
        read.map(|()| true)
    }
}
