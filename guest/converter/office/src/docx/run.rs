//! What a run holds: text, the marks of fields and notes, and drawings.

use super::NoteKind;
use super::story::Story;
use super::styles::Properties;
use crate::container::Xml;
use crate::ooxml::{self, drawing_text};
use satchel_document::{Paint, Style, SymbolFont, check_box};
use satchel_io::Result;

impl Story<'_, '_, '_, '_> {
    pub(super) fn run(&mut self, xml: &mut Xml, paragraph: &Properties) -> Result<()> {
        let (run, mut properties) = (xml.depth(), Properties::default());
        let mut has_inherited = false;
        while xml.descendant(run)? {
            // A run's own properties come first. What they leave open is then taken from the
            // paragraph.
            if xml.name() != "rPr" && !std::mem::replace(&mut has_inherited, true) {
                properties.emphasis.inherit_meaning(paragraph.emphasis);
                properties.ink = properties.ink.or(paragraph.ink);
                properties.background = paragraph.background;
                properties.font = properties.font.or(paragraph.font);
            }
            match xml.name() {
                "t" | "delText" => self.words(xml, &properties)?,
                "rPr" => self.document.styles.read_run(xml, &mut properties)?,
                "tab" | "ptab" => self.show("\t", &properties)?,
                "br" | "cr" => self.show("\n", &properties)?,
                "noBreakHyphen" => self.show("-", &properties)?,
                "sym" | "symEx" => self.symbol(xml, &properties)?,
                "instrText" | "delInstrText" => self.fields.add_instruction(&xml.text()?),
                "fldChar" => self.field_mark(xml, &properties)?,
                "footnoteReference" => self.reference(xml, NoteKind::Footnote)?,
                "endnoteReference" => self.reference(xml, NoteKind::Endnote)?,
                "commentReference" => self.reference(xml, NoteKind::Comment)?,
                "drawing" | "pict" | "object" => {
                    let outer = (self.flow.enter(properties.emphasis.style), self.flow.background);
                    // The fill of a text box, and what lies under it, are not looked into.
                    self.flow.background = Paint::Unknown;
                    self.drawing(xml)?;
                    (self.flow.enclosing_marks, self.flow.background) = outer;
                }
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
            words = font.draw_all(&words);
        }
        self.show(&words, properties)?;
        self.scratch = words;
        Ok(())
    }

    fn show(&mut self, words: &str, properties: &Properties) -> Result<()> {
        if self.fields.is_in_instruction() {
            return Ok(());
        }
        let background = properties.background.or(self.flow.background);
        let is_invisible =
            properties.ink.is_invisible(background, || self.document.is_page_white())?;
        let style = properties.emphasis.style | Style::PLAIN.with(Style::HIDDEN, is_invisible);
        let link = self.link.as_deref().or(self.fields.link());
        self.flow.push(&mut self.text, words, style, link)
    }

    fn symbol(&mut self, xml: &Xml, properties: &Properties) -> Result<()> {
        let Ok(code) = u32::from_str_radix(&xml.string("char"), 16) else { return Ok(()) };
        let font = SymbolFont::named(&xml.string("font"));
        let character = char::from_u32(code).map(|it| font.map_or(it, |font| font.draw(it)));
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
            xml.meter.count_entry(0)?;
            self.text.push_note(self.document.label(kind, id));
        }
        Ok(())
    }

    fn drawing(&mut self, xml: &mut Xml) -> Result<()> {
        let (drawing, mut description) = (xml.depth(), String::new());
        self.flow.begin_capture();
        while xml.descendant(drawing)? {
            match xml.name() {
                "docPr" => {
                    description = ooxml::description(xml);
                    self.flow.enter_hidden_if(xml.flag("hidden") == Some(true));
                }
                "OLEObject" | "objectEmbed" => ooxml::object(xml, self.links, self.flow)?,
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
    let (mut is_box, mut chosen, mut entry) = (false, None, 0u64);
    while xml.descendant(mark)? {
        match xml.name() {
            "checkBox" => (is_box, value) = (true, check_box(false).into()),
            "default" | "checked" if is_box => {
                value = check_box(xml.flag("val").unwrap_or(true)).into();
            }
            "default" | "result" => chosen = chosen.or(xml.number("val")),
            "listEntry" => {
                if entry == chosen.unwrap_or(0) {
                    value = xml.string("val");
                }
                entry += 1;
            }
            _ => {}
        }
    }
    Ok(value)
}
