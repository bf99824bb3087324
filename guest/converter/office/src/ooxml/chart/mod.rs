//! A chart, as its title and a table of the values that it has cached.

mod points;
mod table;

use super::drawing_text::plain_text;
use crate::container::Xml;
use crate::flow::Flow;
use crate::sheet::{Epoch, NumberFormat, write_percent};
use points::Points;
use satchel_document::{Block, Role, Style, Text};
use satchel_io::{Error, Result};
use std::collections::BTreeSet;

/// The depth of a plot, such as `barChart`, and of an axis.
const PLOT_DEPTH: usize = 4;

#[derive(Default)]
struct Series {
    name: String,
    /// The levels of its categories, the innermost first.
    categories: Vec<Points>,
    values: Points,
    sizes: Points,
    /// That of the values' labels, where it is not their cells'.
    label_format: Option<NumberFormat>,
    /// The id of the axis against which the values are read.
    axis: Option<i64>,
}

#[derive(Default)]
struct Chart {
    title: String,
    axis_titles: Vec<String>,
    series: Vec<Series>,
    /// The axes that count in per cent.
    percent_axes: BTreeSet<i64>,
    points: points::Reader,
}

pub fn write(xml: &mut Xml, flow: &mut Flow) -> Result<()> {
    let mut chart = Chart::read(xml, flow)?;
    chart.format_values(flow)?;
    flow.paragraph(Role::Body, &chart.caption())?;
    // Series of a scatter chart may each have their own x values.
    for group in
        chart.series.chunk_by(|a, b| b.categories.is_empty() || a.categories == b.categories)
    {
        let rows = table::rows(group, flow)?;
        flow.replay(vec![Block::Table(rows)])?;
    }
    if chart.points.count > xml.meter.limits.office.max_chart_values {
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
                "date1904" => chart.points.epoch = Epoch::new(xml.flag("val").unwrap_or(true)),
                "title" => chart.read_title(xml, flow)?,
                "ser" | "data" => chart.read_series(xml, flow)?,
                "valAx" => chart.read_axis(xml, flow)?,
                name if name.ends_with("Chart") && xml.depth() == PLOT_DEPTH => {
                    chart.read_plot(xml, flow)?
                }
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

    /// A plot's labels and axes hold for its series.
    fn read_plot(&mut self, xml: &mut Xml, flow: &mut Flow) -> Result<()> {
        let (first, mut label_format, mut axes) = (self.series.len(), None, [None; 2]);
        let mut has_own_scale = true;
        while xml.child(PLOT_DEPTH)? {
            match xml.name() {
                "ser" => self.read_series(xml, flow)?,
                "dLbls" => label_format = read_label_format(xml, flow)?,
                // Its axis shows each value's share of its stack.
                "grouping" => has_own_scale = !xml.has("val", "percentStacked"),
                "axId" if axes[1].is_none() => {
                    axes[usize::from(axes[0].is_some())] = xml.number("val")
                }
                _ => {}
            }
        }
        for series in &mut self.series[first..] {
            flow.hold(label_format.as_ref().map_or(0, NumberFormat::held_bytes))?;
            series.label_format = series.label_format.take().or_else(|| label_format.clone());
            series.axis = axes[1].filter(|_| has_own_scale);
        }
        Ok(())
    }

    fn read_axis(&mut self, xml: &mut Xml, flow: &mut Flow) -> Result<()> {
        let (element, mut id) = (xml.depth(), None);
        while xml.child(element)? {
            match xml.name() {
                "axId" => id = xml.number::<i64>("val"),
                "title" => self.read_title(xml, flow)?,
                "numFmt" if own_format(xml).is_some_and(|format| format.is_percent()) => {
                    flow.hold(0)?;
                    self.percent_axes.extend(id);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn read_series(&mut self, xml: &mut Xml, flow: &mut Flow) -> Result<()> {
        let (element, mut series) = (xml.depth(), Series::default());
        while xml.child(element)? {
            match xml.name() {
                "tx" => series.name = plain_text(xml)?,
                "dLbls" => series.label_format = read_label_format(xml, flow)?,
                "cat" | "xVal" | "strDim" => series.categories = self.points.levels(xml, flow)?,
                "val" | "yVal" | "numDim" => {
                    series.values = self.points.levels(xml, flow)?.pop().unwrap_or_default()
                }
                "bubbleSize" => {
                    series.sizes = self.points.levels(xml, flow)?.pop().unwrap_or_default()
                }
                _ => {}
            }
        }
        flow.hold(series.name.len() + size_of::<Series>())?;
        self.series.push(series);
        Ok(())
    }

    /// Formats values as their labels show them. Without such a format, an axis in percent makes
    /// them percentages, with all their digits.
    fn format_values(&mut self, flow: &mut Flow) -> Result<()> {
        for Series { values, label_format, axis, .. } in &mut self.series {
            let is_percent = axis.is_some_and(|id| self.percent_axes.contains(&id));
            for point in values.values_mut() {
                let mut shown = String::new();
                match (point.number, &*label_format) {
                    (Some(number), Some(format)) => {
                        format.write(number, self.points.epoch, &mut shown)
                    }
                    (Some(number), None) if is_percent && !point.is_formatted => {
                        write_percent(number, &mut shown)
                    }
                    _ => {}
                }
                // A label that shows nothing leaves its bar to be read all the same.
                if !shown.trim().is_empty() {
                    flow.hold(shown.len())?;
                    point.shown = shown;
                }
            }
        }
        Ok(())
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

/// The format of the current `numFmt` element, unless it is left to the cells.
fn own_format(xml: &Xml) -> Option<NumberFormat> {
    let format = NumberFormat::parse(&xml.attribute("formatCode")?);
    (xml.flag("sourceLinked") != Some(true) && !format.is_general()).then_some(format)
}

/// Labels that show each slice's share of a pie have a format for that, and not for the values.
fn read_label_format(xml: &mut Xml, flow: &mut Flow) -> Result<Option<NumberFormat>> {
    let (element, mut format, mut shows_values) = (xml.depth(), None, true);
    while xml.child(element)? {
        let is_on = xml.flag("val").unwrap_or(true);
        match xml.name() {
            "numFmt" => format = own_format(xml),
            "showVal" => shows_values &= is_on,
            "showPercent" => shows_values &= !is_on,
            _ => {}
        }
    }
    flow.hold(format.as_ref().map_or(0, NumberFormat::held_bytes))?;
    Ok(format.filter(|_| shows_values))
}
