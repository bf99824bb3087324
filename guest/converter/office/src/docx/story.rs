//! The blocks of a story: the body, a note, a header or a text box.

use super::Document;
use super::styles::Properties;
use crate::container::Xml;
use crate::flow::{Fields, Flow, Table};
use crate::ooxml::{Relationships, math};
use satchel_document::{Block, Role, Text};
use satchel_io::Result;

pub struct Story<'s, 'f, 'd> {
    pub(super) document: &'s mut Document,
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

impl<'s, 'f, 'd> Story<'s, 'f, 'd> {
    pub(super) fn new(
        document: &'s mut Document,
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

    fn block(&mut self, xml: &mut Xml) -> Result<()> {
        match xml.name() {
            "p" => self.paragraph(xml),
            "tbl" => self.table(xml),
            "altChunk" => self.imported(xml),
            "oMathPara" | "oMath" => self.display_math(xml, &Properties::default()),
            name if is_left_out(name) => xml.skip(),
            _ => Ok(()),
        }
    }

    fn paragraph(&mut self, xml: &mut Xml) -> Result<()> {
        let mut properties = Properties::default();
        self.inlines(xml, &mut properties)?;
        if properties.is_joined {
            return Ok(());
        }
        // A field whose end was deleted must not swallow the rest of the document.
        self.fields = Fields::default();
        let role = self.role(&properties);
        self.end_paragraph(role)
    }

    fn role(&mut self, properties: &Properties) -> Role {
        let depth = properties.depth.unwrap_or(0);
        let label = properties.list.and_then(|id| self.document.numbering.next(id, depth));
        properties.role.clone().unwrap_or_default().listed(depth.max(properties.indent), label)
    }

    fn end_paragraph(&mut self, role: Role) -> Result<()> {
        self.flow.paragraph(role, &self.text)?;
        self.text.clear();
        self.flow.replay(std::mem::take(&mut self.anchored))
    }

    pub(super) fn inlines(&mut self, xml: &mut Xml, paragraph: &mut Properties) -> Result<()> {
        let parent = xml.depth();
        while xml.descendant(parent)? {
            match xml.name() {
                "r" => self.run(xml)?,
                "pPr" => self.document.styles.read_paragraph(xml, paragraph)?,
                "hyperlink" => {
                    let link = self.hyperlink(xml);
                    let outer = std::mem::replace(&mut self.link, link);
                    self.inlines(xml, paragraph)?;
                    self.link = outer;
                }
                "fldSimple" => {
                    self.fields.begin();
                    self.fields.instruct(&xml.string("instr"));
                    self.fields.separate();
                    self.inlines(xml, paragraph)?;
                    self.fields.end();
                }
                "oMathPara" => self.display_math(xml, paragraph)?,
                "oMath" => self.text.push_math(&math::latex(xml, self.flow)?),
                name if is_left_out(name) => xml.skip()?,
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
            if paragraph.list.is_some() || paragraph.role.is_some() {
                self.text.push_math(&latex);
            } else {
                self.end_paragraph(Role::Body)?;
                self.flow.paragraph(Role::Math, &latex.as_str().into())?;
            }
        }
        Ok(())
    }

    fn table(&mut self, xml: &mut Xml) -> Result<()> {
        self.end_paragraph(Role::Body)?;
        let (element, mut table) = (xml.depth(), Table::default());
        while xml.descendant(element)? {
            match xml.name() {
                "tr" => self.row(xml, &mut table)?,
                name if is_left_out(name) => xml.skip()?,
                _ => {}
            }
        }
        table.finish(self.flow)
    }

    fn row(&mut self, xml: &mut Xml, table: &mut Table) -> Result<()> {
        let (row, mut is_deleted) = (xml.depth(), false);
        while xml.descendant(row)? {
            match xml.name() {
                "gridBefore" => table.skip(self.flow, xml.number("val").unwrap_or(0))?,
                "del" => is_deleted = true,
                "tc" if !is_deleted => self.cell(xml, table)?,
                "tc" | "trPrChange" | "sdtPr" | "Fallback" => xml.skip()?,
                _ => {}
            }
        }
        table.end_row(self.flow)
    }

    fn cell(&mut self, xml: &mut Xml, table: &mut Table) -> Result<()> {
        let (cell, mut span) = (xml.depth(), 1);
        self.flow.begin_capture();
        while xml.descendant(cell)? {
            match xml.name() {
                "gridSpan" => span = xml.number("val").unwrap_or(1),
                _ => self.block(xml)?,
            }
        }
        self.end_paragraph(Role::Body)?;
        let blocks = self.flow.end_capture();
        table.cell(self.flow, blocks, span)
    }

    /// A file in another format that Word merges in when it opens the document.
    fn imported(&mut self, xml: &Xml) -> Result<()> {
        let Some(path) = xml.relationship_id().and_then(|id| self.links.part(&id)) else {
            return Ok(());
        };
        let (package, name) = (self.links.package, path.rsplit('/').next().unwrap_or(path));
        self.flow.attempt("An imported part", |flow| match media::from_name(name) {
            Some(media::HTML | media::XHTML) => flow.write_html(package, path),
            _ => flow.draft.add_member(name, &mut package.part(path)?),
        })
    }
}

/// Deleted text, the second form of alternate content, and settings.
fn is_left_out(name: &str) -> bool {
    matches!(name, "del" | "moveFrom" | "Fallback" | "sdtPr" | "sectPr" | "tcPrChange" | "rt")
}
