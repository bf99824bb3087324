//! The blocks of a story: the body, a note, a header or a text box.

use super::Document;
use super::styles::Properties;
use crate::container::Xml;
use crate::flow::{Fields, Flow, ParagraphEnd};
use crate::ooxml::{Relationships, math};
use satchel_document::{Block, Role, Style, Text};
use satchel_io::Result;

pub struct Story<'s, 'a, 'f, 'd> {
    pub(super) document: &'s mut Document<'a>,
    pub(super) links: &'s Relationships<'s>,
    pub(super) flow: &'s mut Flow<'f, 'd>,
    pub(super) fields: Fields,
    /// The open paragraph's text, and the blocks anchored in it, which follow it.
    pub(super) text: Text,
    pub(super) anchored: Vec<Block>,
    /// The target of the open `hyperlink` element.
    pub(super) link: Option<String>,
    pub(super) scratch: String,
}

impl<'s, 'a, 'f, 'd> Story<'s, 'a, 'f, 'd> {
    pub(super) fn new(
        document: &'s mut Document<'a>,
        links: &'s Relationships<'s>,
        flow: &'s mut Flow<'f, 'd>,
    ) -> Self {
        let (fields, text, anchored, scratch) = Default::default();
        Self { document, links, flow, fields, text, anchored, link: None, scratch }
    }

    /// Writes the blocks in the current element. Content controls and other wrappers are seen
    /// through.
    pub fn blocks(&mut self, xml: &mut Xml) -> Result<()> {
        let parent = xml.depth();
        while xml.descendant(parent)? {
            self.block(xml)?;
        }
        self.end_paragraph(Role::Body)
    }

    pub(super) fn block(&mut self, xml: &mut Xml) -> Result<()> {
        match xml.name() {
            "p" => self.paragraph(xml),
            "tbl" => self.table(xml),
            "altChunk" => self.imported(xml),
            "oMathPara" | "oMath" => self.display_math(xml, &Properties::default()),
            name if is_left_out(name) => xml.skip(),
            name if change(name).is_some() => self.changed(xml, |story, xml| {
                let element = xml.depth();
                while xml.descendant(element)? {
                    story.block(xml)?;
                }
                Ok(())
            }),
            _ => Ok(()),
        }
    }

    fn paragraph(&mut self, xml: &mut Xml) -> Result<()> {
        let mut properties = Properties::default();
        self.inlines(xml, &mut properties)?;
        let role =
            match self.flow.paragraph_end(&self.text, properties.end | self.flow.enclosing_marks) {
                ParagraphEnd::Counted => self.role(&properties),
                ParagraphEnd::Uncounted => Role::Body,
                ParagraphEnd::Joined => return Ok(()),
            };
        // A field whose end was deleted must not swallow the rest of the document.
        self.fields = Fields::default();
        self.end_paragraph(role)
    }

    /// Runs `read` on the current element, which is an insertion or a deletion.
    fn changed(
        &mut self,
        xml: &mut Xml,
        read: impl FnOnce(&mut Self, &mut Xml) -> Result<()>,
    ) -> Result<()> {
        let marks = self.change(xml);
        if !self.flow.keeps(marks) {
            return xml.skip();
        }
        let outer = self.flow.enter(marks);
        read(self, xml)?;
        self.flow.enclosing_marks = outer;
        Ok(())
    }

    /// The marks of the current element if it is a tracked change, whose author is then noted.
    pub(super) fn change(&mut self, xml: &Xml) -> Style {
        let Some(marks) = change(xml.name()) else { return Style::PLAIN };
        self.flow.draft.note_author(&xml.attribute("author").unwrap_or_default());
        marks
    }

    fn role(&mut self, properties: &Properties) -> Role {
        let depth = properties.depth.unwrap_or(0);
        let label = properties.list.and_then(|id| self.document.numbering.next(id, depth));
        properties.role.clone().unwrap_or_default().listed(depth.max(properties.indent), label)
    }

    pub(super) fn end_paragraph(&mut self, role: Role) -> Result<()> {
        self.flow.paragraph(role, &self.text)?;
        self.text.clear();
        self.flow.replay(std::mem::take(&mut self.anchored))
    }

    pub(super) fn inlines(&mut self, xml: &mut Xml, paragraph: &mut Properties) -> Result<()> {
        let parent = xml.depth();
        while xml.descendant(parent)? {
            match xml.name() {
                "r" => self.run(xml, paragraph)?,
                "pPr" => self.document.styles.read_paragraph(xml, paragraph)?,
                "hyperlink" => {
                    let link = self.hyperlink(xml);
                    let outer = std::mem::replace(&mut self.link, link);
                    self.inlines(xml, paragraph)?;
                    self.link = outer;
                }
                "fldSimple" => {
                    self.fields.begin();
                    self.fields.add_instruction(&xml.string("instr"));
                    self.fields.separate();
                    self.inlines(xml, paragraph)?;
                    self.fields.end();
                }
                "oMathPara" => self.display_math(xml, paragraph)?,
                "oMath" => {
                    let latex = math::latex(xml, self.flow)?;
                    self.flow.push_math(&mut self.text, &latex, Style::PLAIN);
                }
                name if is_left_out(name) => xml.skip()?,
                name if change(name).is_some() => {
                    self.changed(xml, |story, xml| story.inlines(xml, paragraph))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn hyperlink(&self, xml: &Xml) -> Option<String> {
        let url = self.links.url(&xml.relationship_id()?)?;
        Some(xml.attribute("anchor").map_or(url.into(), |anchor| format!("{url}#{anchor}")))
    }

    /// An equation stands on its own line, unless that would tear a heading or an item apart.
    fn display_math(&mut self, xml: &mut Xml, paragraph: &Properties) -> Result<()> {
        let (element, mut is_at_equation) = (xml.depth(), xml.name() == "oMath");
        while std::mem::take(&mut is_at_equation) || xml.find(element, "oMath")? {
            let latex = math::latex(xml, self.flow)?;
            let is_marked = self.flow.enclosing_marks != Style::PLAIN;
            if paragraph.list.is_some() || paragraph.role.is_some() || is_marked {
                self.flow.push_math(&mut self.text, &latex, Style::PLAIN);
            } else {
                self.end_paragraph(Role::Body)?;
                self.flow.paragraph(Role::Math, &latex.as_str().into())?;
            }
        }
        Ok(())
    }

    /// A file in another format that Word merges in when it opens the document.
    fn imported(&mut self, xml: &Xml) -> Result<()> {
        let Some(path) = xml.relationship_id().and_then(|id| self.links.part(&id)) else {
            return Ok(());
        };
        let (package, name) = (self.links.package, path.rsplit('/').next().unwrap_or(path));
        self.flow.attempt("An imported part", |flow| match media::from_name(name) {
            Some(media::HTML | media::XHTML) => flow.write_html(package, path),
            _ => flow
                .end_pending()
                .and_then(|()| flow.draft.add_member(name, &mut package.part(path)?)),
        })
    }
}

/// Elements whose content is not shown: the fallback of alternate content, settings, the earlier
/// state of a changed table, and phonetic guides.
pub(super) fn is_left_out(name: &str) -> bool {
    matches!(
        name,
        "Fallback" | "sdtPr" | "sectPr" | "tcPrChange" | "trPrChange" | "tblPrChange" | "rt"
    )
}

/// Text that was moved is deleted in one place, and inserted in another.
fn change(name: &str) -> Option<Style> {
    match name {
        "ins" | "moveTo" => Some(Style::INSERTED),
        "del" | "moveFrom" => Some(Style::DELETED),
        _ => None,
    }
}
