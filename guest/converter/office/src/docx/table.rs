//! The tables of a story.

use super::colours;
use super::story::{Story, is_left_out};
use crate::container::Xml;
use crate::flow::Table;
use satchel_document::{Role, Style};
use satchel_io::Result;

impl Story<'_, '_, '_, '_> {
    pub(super) fn table(&mut self, xml: &mut Xml) -> Result<()> {
        self.end_paragraph(Role::Body)?;
        let (element, mut table, outer) = (xml.depth(), Table::default(), self.flow.background);
        while xml.descendant(element)? {
            match xml.name() {
                "tr" => self.row(xml, &mut table)?,
                "tblStyle" => {
                    self.flow.background = self.document.styles.table_background(xml).or(outer)
                }
                "shd" => self.flow.background = colours::shading(xml).or(self.flow.background),
                name if is_left_out(name) => xml.skip()?,
                _ => {}
            }
        }
        self.flow.background = outer;
        table.finish(self.flow)
    }

    fn row(&mut self, xml: &mut Xml, table: &mut Table) -> Result<()> {
        let (row, outer) = (xml.depth(), (self.flow.enclosing_marks, self.flow.background));
        while xml.descendant(row)? {
            match xml.name() {
                "gridBefore" => table.skip(self.flow, xml.number("val").unwrap_or(0))?,
                "shd" => self.flow.background = colours::shading(xml).or(self.flow.background),
                "ins" | "del" => {
                    let marks = self.change(xml);
                    self.flow.enter(marks);
                }
                "tc" if self.flow.keeps(Style::PLAIN) => self.cell(xml, table)?,
                name if name == "tc" || is_left_out(name) => xml.skip()?,
                _ => {}
            }
        }
        (self.flow.enclosing_marks, self.flow.background) = outer;
        table.end_row(self.flow)
    }

    fn cell(&mut self, xml: &mut Xml, table: &mut Table) -> Result<()> {
        let (cell, mut span, outer) = (xml.depth(), 1, self.flow.background);
        self.flow.begin_capture();
        while xml.descendant(cell)? {
            match xml.name() {
                "gridSpan" => span = xml.number("val").unwrap_or(1),
                "shd" => self.flow.background = colours::shading(xml).or(outer),
                _ => self.block(xml)?,
            }
        }
        self.end_paragraph(Role::Body)?;
        self.flow.background = outer;
        let blocks = self.flow.end_capture();
        table.cell(self.flow, blocks, span)
    }
}
