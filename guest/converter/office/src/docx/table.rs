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
        let (element, mut table, outer) = (xml.depth(), Table::default(), self.flow.ground);
        while xml.descendant(element)? {
            match xml.name() {
                "tr" => self.row(xml, &mut table)?,
                "tblStyle" => self.flow.ground = self.document.styles.table_ground(xml).or(outer),
                "shd" => self.flow.ground = colours::shading(xml).or(self.flow.ground),
                name if is_left_out(name) => xml.skip()?,
                _ => {}
            }
        }
        self.flow.ground = outer;
        table.finish(self.flow)
    }

    fn row(&mut self, xml: &mut Xml, table: &mut Table) -> Result<()> {
        let (row, outer) = (xml.depth(), (self.flow.standing, self.flow.ground));
        while xml.descendant(row)? {
            match xml.name() {
                "gridBefore" => table.skip(self.flow, xml.number("val").unwrap_or(0))?,
                "shd" => self.flow.ground = colours::shading(xml).or(self.flow.ground),
                "ins" | "del" => {
                    let marks = self.change(xml);
                    self.flow.enter(marks);
                }
                "tc" if self.flow.keeps(Style::PLAIN) => self.cell(xml, table)?,
                name if name == "tc" || is_left_out(name) => xml.skip()?,
                _ => {}
            }
        }
        (self.flow.standing, self.flow.ground) = outer;
        table.end_row(self.flow)
    }

    fn cell(&mut self, xml: &mut Xml, table: &mut Table) -> Result<()> {
        let (cell, mut span, outer) = (xml.depth(), 1, self.flow.ground);
        self.flow.begin_capture();
        while xml.descendant(cell)? {
            match xml.name() {
                "gridSpan" => span = xml.number("val").unwrap_or(1),
                "shd" => self.flow.ground = colours::shading(xml).or(outer),
                _ => self.block(xml)?,
            }
        }
        self.end_paragraph(Role::Body)?;
        self.flow.ground = outer;
        let blocks = self.flow.end_capture();
        table.cell(self.flow, blocks, span)
    }
}
