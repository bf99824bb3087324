//! A chart, as its title and a table of the values that it has cached.

use super::drawing_text::plain_text;
use crate::container::Xml;
use crate::flow::Flow;
use crate::sheet::{Epoch, NumberFormat};
use satchel_document::{Block, Cell, Role, Row, Style, Text};
use satchel_io::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};

/// Values by their index; a chart leaves out the empty ones.
type Points = BTreeMap<u32, String>;

#[derive(Default)]
struct Series {
    name: String,
    categories: Points,
    values: Points,
}

#[derive(Default)]
struct Chart {
    title: String,
    axis_titles: Vec<String>,
    series: Vec<Series>,
    epoch: Epoch,
    /// All that the file holds, of which only the first are kept.
    value_count: u64,
}

pub fn write(xml: &mut Xml, flow: &mut Flow) -> Result<()> {
    let chart = Chart::read(xml, flow)?;
    flow.paragraph(Role::Body, &chart.caption())?;
    // Series of a scatter chart may each have their own x values.
    for group in
        chart.series.chunk_by(|a, b| b.categories.is_empty() || a.categories == b.categories)
    {
        let rows = table(group, flow)?;
        flow.replay(vec![Block::Table(rows)])?;
    }
    if chart.value_count > xml.meter.limits.office.max_chart_values {
        let error = Error::limit_exceeded("It has more values than are shown (maxChartValues).");
        flow.report("A chart", &error)?;
    }
    Ok(())
}

/// Writes the title alone, for a workbook, whose sheets hold the values.
pub fn write_caption(xml: &mut Xml, flow: &mut Flow) -> Result<()> {
    let mut chart = Chart::default();
    while xml.find(1, "title")? {
        chart.read_title(xml, flow)?;
    }
    flow.paragraph(Role::Body, &chart.caption())
}

impl Chart {
    fn read(xml: &mut Xml, flow: &mut Flow) -> Result<Self> {
        let mut chart = Self::default();
        let mut named = 0;
        while xml.descendant(1)? {
            match xml.name() {
                "date1904" => chart.epoch = Epoch::new(xml.flag("val").unwrap_or(true)),
                "title" => chart.read_title(xml, flow)?,
                "ser" | "data" => chart.read_series(xml, flow)?,
                // The charts of Office 2016 name their series apart from the data.
                "series" => {
                    if xml.find(xml.depth(), "v")? && named < chart.series.len() {
                        chart.series[named].name = xml.text()?;
                        flow.hold(chart.series[named].name.len())?;
                    }
                    named += 1;
                }
                "extLst" | "Fallback" => xml.skip()?,
                _ => {}
            }
        }
        Ok(chart)
    }

    fn read_title(&mut self, xml: &mut Xml, flow: &mut Flow) -> Result<()> {
        const CHART_TITLE_DEPTH: usize = 3;
        let (depth, text) = (xml.depth(), plain_text(xml)?.trim().to_owned());
        flow.hold(text.len())?;
        match depth {
            CHART_TITLE_DEPTH => self.title = text,
            _ => self.axis_titles.extend((!text.is_empty()).then_some(text)),
        }
        Ok(())
    }

    fn read_series(&mut self, xml: &mut Xml, flow: &mut Flow) -> Result<()> {
        let (element, mut series) = (xml.depth(), Series::default());
        while xml.child(element)? {
            match xml.name() {
                "tx" => series.name = plain_text(xml)?,
                "cat" | "xVal" | "strDim" => series.categories = self.points(xml, flow)?,
                "val" | "yVal" | "numDim" => series.values = self.points(xml, flow)?,
                _ => {}
            }
        }
        flow.hold(series.name.len() + size_of::<Series>())?;
        self.series.push(series);
        Ok(())
    }

    fn points(&mut self, xml: &mut Xml, flow: &mut Flow) -> Result<Points> {
        let (element, mut points, mut format) = (xml.depth(), Points::new(), None);
        while xml.descendant(element)? {
            match xml.name() {
                "formatCode" => format = Some(NumberFormat::parse(&xml.text()?)),
                "numCache" | "numLit" => format = Some(NumberFormat::default()),
                "lvl" => {
                    format = xml.attribute("formatCode").map(|code| NumberFormat::parse(&code))
                }
                "pt" => {
                    self.value_count += 1;
                    if self.value_count > xml.meter.limits.office.max_chart_values {
                        continue;
                    }
                    let (index, value) = (xml.number("idx").unwrap_or(0), xml.text()?);
                    let mut shown = String::new();
                    match (&format, value.trim().parse()) {
                        (Some(format), Ok(number)) => format.write(number, self.epoch, &mut shown),
                        _ => shown.push_str(value.trim()),
                    }
                    // The levels of a category come from the inside out.
                    if let Some(inner) = points.get(&index) {
                        shown.extend([" ", inner]);
                    }
                    flow.hold(shown.len())?;
                    points.insert(index, shown);
                }
                _ => {}
            }
        }
        Ok(points)
    }

    fn caption(&self) -> Text {
        let mut caption = Text::from(if self.title.is_empty() { "Chart" } else { "Chart: " });
        caption.push(&self.title.replace('\n', " "), Style::PLAIN);
        if !self.axis_titles.is_empty() {
            caption.push(&format!(" (axes: {})", self.axis_titles.join(", ")), Style::PLAIN);
        }
        caption
    }
}

fn table(group: &[Series], flow: &mut Flow) -> Result<Vec<Row>> {
    let categories = group.first().map(|first| &first.categories).filter(|all| !all.is_empty());
    let columns = categories.map(|points| ("", points)).into_iter();
    let columns: Vec<_> =
        columns.chain(group.iter().map(|series| (series.name.as_str(), &series.values))).collect();
    let indices: BTreeSet<_> = columns.iter().flat_map(|(_, points)| points.keys()).collect();
    let mut rows = vec![columns.iter().map(|(name, _)| Cell::new(Text::from(*name))).collect()];
    for index in indices {
        flow.hold(columns.len() * size_of::<Cell>())?;
        let value = |points: &Points| points.get(index).map_or("", String::as_str).into();
        rows.push(columns.iter().map(|(_, points)| Cell::new(value(points))).collect());
    }
    Ok(rows)
}
