//! What a run holds: text, the marks of fields and notes, and drawings.

use super::NoteKind;
use super::story::Story;
use super::styles::Properties;
use crate::container::Xml;
use crate::flow::symbol;
use crate::ooxml::{self, drawing_text};
use satchel_io::Result;

impl Story<'_, '_, '_> {
    pub(super) fn run(&mut self, xml: &mut Xml) -> Result<()> {
        let (run, mut properties) = (xml.depth(), Properties::default());
        while xml.descendant(run)? {
            match xml.name() {
                "t" => self.words(xml, &properties)?,
                "rPr" => self.document.styles.read_run(xml, &mut properties)?,
                "tab" | "ptab" => self.show("\t", &properties)?,
                "br" | "cr" => self.show("\n", &properties)?,
                "noBreakHyphen" => self.show("-", &properties)?,
                "sym" | "symEx" => self.symbol(xml, &properties)?,
                "instrText" => self.fields.instruct(&xml.text()?),
                "fldChar" => self.field_mark(xml, &properties)?,
                "footnoteReference" => self.reference(xml, NoteKind::Footnote)?,
                "endnoteReference" => self.reference(xml, NoteKind::Endnote)?,
                "commentReference" => self.reference(xml, NoteKind::Comment)?,
                "drawing" | "pict" | "object" => self.drawing(xml)?,
                "ruby" => self.inlines(xml, &mut Properties::default())?,
                "Fallback" => xml.skip()?,
                _ => {}
            }
        }
        Ok(())
    }

    fn words(&mut self, xml: &mut Xml, properties: &Properties) -> Result<()> {
        let mut words = std::mem::take(&mut self.scratch);
        words.clear();
        xml.text_into(&mut words)?;
        if let Some(font) = properties.font {
            words = words.chars().map(|c| symbol(font, c.into()).unwrap_or(c)).collect();
        }
        self.show(&words, properties)?;
        self.scratch = words;
        Ok(())
    }

    fn show(&mut self, words: &str, properties: &Properties) -> Result<()> {
        if properties.is_hidden || self.fields.is_in_instruction() {
            return Ok(());
        }
        let link = self.link.as_deref().or(self.fields.link());
        self.flow.push(&mut self.text, words, properties.emphasis.style, link)
    }

    fn symbol(&mut self, xml: &Xml, properties: &Properties) -> Result<()> {
        let Ok(code) = u32::from_str_radix(&xml.string("char"), 16) else { return Ok(()) };
        let character = symbol(&xml.string("font"), code).or(char::from_u32(code));
        self.show(&String::from_iter(character), properties)
    }

    fn field_mark(&mut self, xml: &mut Xml, properties: &Properties) -> Result<()> {
        match &*xml.attribute("fldCharType").unwrap_or_default() {
            "begin" => {
                self.show(&form_value(xml)?, properties)?;
                self.fields.begin();
            }
            "separate" => self.fields.separate(),
            _ => self.fields.end(),
        }
        Ok(())
    }

    fn reference(&mut self, xml: &Xml, kind: NoteKind) -> Result<()> {
        if let Some(id) = xml.number("id") {
            xml.meter.index(0)?;
            self.text.push_note(self.document.label(kind, id));
        }
        Ok(())
    }

    fn drawing(&mut self, xml: &mut Xml) -> Result<()> {
        let (drawing, mut description) = (xml.depth(), String::new());
        self.flow.begin_capture();
        while xml.descendant(drawing)? {
            match xml.name() {
                "docPr" => description = ooxml::description(xml),
                "cNvPr" if description.is_empty() => description = ooxml::description(xml),
                "shape" => description = xml.string("alt"),
                "blip" | "imagedata" => {
                    let description = std::mem::take(&mut description);
                    ooxml::picture(xml, self.links, self.flow, &description, &mut self.text)?;
                }
                "textpath" => self.show(&xml.string("string"), &Properties::default())?,
                "txbxContent" => Story::new(self.document, self.links, self.flow).blocks(xml)?,
                "txBody" => {
                    drawing_text::write_body(xml, self.links, self.flow, Default::default())?
                }
                "chart" | "relIds" => ooxml::graphic(xml, self.links, self.flow)?,
                "Fallback" => xml.skip()?,
                _ => {}
            }
        }
        self.anchored.extend(self.flow.end_capture());
        Ok(())
    }
}

/// What a form's check box or drop-down list shows. Neither has a result in the text.
fn form_value(xml: &mut Xml) -> Result<String> {
    let (mark, mut value) = (xml.depth(), String::new());
    let (mut is_box, mut chosen, mut entry) = (false, 0, 0);
    while xml.descendant(mark)? {
        match xml.name() {
            "checkBox" => (is_box, value) = (true, "☐".into()),
            "default" | "checked" if is_box => {
                value = if xml.flag("val").unwrap_or(true) { "☒" } else { "☐" }.into();
            }
            "result" => chosen = xml.number("val").unwrap_or(0u64),
            "listEntry" => {
                if entry == chosen {
                    value = xml.string("val");
                }
                entry += 1;
            }
            _ => {}
        }
    }
    Ok(value)
}
