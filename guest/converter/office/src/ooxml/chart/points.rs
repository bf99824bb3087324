//! The values that a chart has cached of one range of cells.

use crate::container::Xml;
use crate::flow::Flow;
use crate::sheet::{Epoch, NumberFormat};
use satchel_io::Result;
use std::collections::BTreeMap;

/// Values by their index; a chart leaves out the empty ones.
pub type Points = BTreeMap<u32, Point>;

#[derive(PartialEq)]
pub struct Point {
    pub shown: String,
    pub number: Option<f64>,
    /// Whether its cell has a number format.
    pub is_formatted: bool,
}

#[derive(Default)]
pub struct Reader {
    pub epoch: Epoch,
    /// All that the file holds, of which only the first are kept.
    pub count: u64,
}

impl Reader {
    /// The levels in the current element, from the inside out. Only categories have several.
    pub fn levels(&mut self, xml: &mut Xml, flow: &mut Flow) -> Result<Vec<Points>> {
        let (element, mut levels, mut format) = (xml.depth(), vec![Points::new()], None);
        while xml.descendant(element)? {
            match xml.name() {
                "formatCode" => format = Some(NumberFormat::parse(&xml.text()?)),
                "numCache" | "numLit" => format = Some(NumberFormat::default()),
                "lvl" => {
                    format = xml.attribute("formatCode").map(|code| NumberFormat::parse(&code));
                    flow.hold(size_of::<Points>())?;
                    levels.push(Points::new());
                }
                "pt" => {
                    self.count += 1;
                    if self.count <= xml.meter.limits.office.max_chart_values {
                        let index = xml.number("idx").unwrap_or(0);
                        let own =
                            xml.attribute("formatCode").map(|code| NumberFormat::parse(&code));
                        let point =
                            self.point(xml.text()?.trim(), own.as_ref().or(format.as_ref()));
                        flow.hold(point.shown.len())?;
                        levels.last_mut().and_then(|level| level.insert(index, point));
                    }
                }
                _ => {}
            }
        }
        levels.retain(|level| !level.is_empty());
        Ok(levels)
    }

    fn point(&self, value: &str, format: Option<&NumberFormat>) -> Point {
        let Some((format, number)) = format.zip(value.parse().ok()) else {
            return Point { shown: value.into(), number: None, is_formatted: false };
        };
        let mut shown = String::new();
        format.write(number, self.epoch, &mut shown);
        Point { shown, number: Some(number), is_formatted: !format.is_general() }
    }
}
