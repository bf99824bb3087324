//! An embedded chart, as its titles and the table of its values.

use super::Reader;
use crate::container::Xml;
use crate::flow::Table;
use crate::sheet::write_percent;
use satchel_document::{Block, Position};
use satchel_io::Result;
use std::collections::HashSet;

/// A chart with more series than this shows the rest as they are stored.
const MAX_SERIES: usize = 256;

impl Reader<'_, '_, '_> {
    /// Writes the current `chart` element.
    pub(super) fn chart(&mut self, xml: &mut Xml) -> Result<()> {
        let (chart, mut percent_axes, mut percent_ranges) =
            (xml.depth(), HashSet::new(), Vec::new());
        let mut has_own_scale = true;
        while xml.descendant(chart)? {
            match xml.name() {
                "plot-area" => has_own_scale = !self.styles.is_percent_stacked(xml),
                "axis"
                    if has_own_scale
                        && self.styles.shows_percent(xml)
                        && percent_axes.len() < MAX_SERIES =>
                {
                    percent_axes.insert(xml.string("name"));
                }
                "series" if percent_ranges.len() < MAX_SERIES => {
                    let axis = xml.attribute("attached-axis").unwrap_or("primary-y".into());
                    if percent_axes.contains(&*axis) || self.styles.shows_percent(xml) {
                        let cells =
                            xml.string("values-cell-range-address").replace("local-table", "");
                        percent_ranges
                            .extend(Position::parse_range(&cells.replace(['$', '.'], "")));
                    }
                }
                "table" => self.chart_values(xml, &percent_ranges)?,
                _ => self.block(xml)?,
            }
        }
        Ok(())
    }

    /// `percent_ranges` are the ranges that are shown in per cent.
    fn chart_values(
        &mut self,
        xml: &mut Xml,
        percent_ranges: &[(Position, Position)],
    ) -> Result<()> {
        let (element, mut table, mut at) = (xml.depth(), Table::default(), Position::default());
        while xml.find(element, "table-row")? {
            let row = xml.depth();
            while xml.child(row)? {
                let mut shown = String::new();
                match xml.number::<f64>("value") {
                    Some(number) if number.is_nan() => {}
                    Some(number) if percent_ranges.iter().any(|range| at.is_within(*range)) => {
                        write_percent(number, &mut shown)
                    }
                    // The levels of a category follow once more, as a list.
                    _ if xml.find(row + 1, "p")? => shown = xml.text()?,
                    _ => {}
                }
                self.flow.hold(shown.len())?;
                let blocks = Vec::from_iter((!shown.is_empty()).then(|| Block::body(&*shown)));
                table.cell(self.flow, blocks, 1)?;
                at.column = at.column.saturating_add(1);
            }
            table.end_row(self.flow)?;
            at = Position { row: at.row.saturating_add(1), column: 0 };
        }
        table.finish(self.flow)
    }
}
