//! XML Spreadsheet 2003, which many programs export under the ending `.xls`.

mod cells;
mod styles;

use crate::container::{Part, Xml};
use crate::flow::Flow;
use crate::meter::Meter;
use crate::sheet::{self, Recoloured, Sheet};
use satchel_draft::Draft;
use satchel_io::{Error, Result, Source};
use satchel_text::Decoded;
use styles::Styles;

/// What is said of a sheet only after its cells.
#[derive(Default)]
struct Settings {
    is_hidden: bool,
    has_conditions: bool,
}

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let meter = Meter::new(draft);
    let open =
        |text| Xml::new(Part::new(Box::new(text), source.size(), None, meter.budget)?, &meter);
    let text = Decoded::markup(source, draft)?;
    text.report(&mut draft.outcome);
    let (mut xml, mut ahead) = (open(text)?, open(Decoded::markup(source, draft)?)?);
    let (mut styles, mut has_sheets) = (Styles::default(), false);
    Flow::run(draft, |flow| {
        while xml.child(1)? {
            match xml.name() {
                "Styles" => styles.read(&mut xml)?,
                "Worksheet" => {
                    has_sheets = true;
                    // Damage is met again in its place, after the cells before it.
                    let settings = next_settings(&mut ahead).unwrap_or_default();
                    write_sheet(&mut xml, &styles, &settings, flow)?;
                }
                _ => {}
            }
        }
        Ok(())
    })?;
    if has_sheets { Ok(()) } else { Err(Error::corrupt("The workbook has no sheets.")) }
}

fn next_settings(xml: &mut Xml) -> Result<Settings> {
    let mut settings = Settings::default();
    xml.find(1, "Worksheet")?;
    while xml.descendant(2)? {
        match xml.name() {
            "Visible" => settings.is_hidden = xml.text()?.contains("Hidden"),
            "ConditionalFormatting" => settings.has_conditions = true,
            _ => {}
        }
    }
    Ok(settings)
}

fn write_sheet(xml: &mut Xml, styles: &Styles, settings: &Settings, flow: &mut Flow) -> Result<()> {
    let name = xml.string("Name");
    sheet::heading(flow, &name, settings.is_hidden)?;
    let find_recoloured = || {
        Ok(if settings.has_conditions { Recoloured::everywhere() } else { Recoloured::default() })
    };
    let (mut sheet, mut comments) = (Sheet::new(&name, &find_recoloured), Vec::new());
    let read = cells::Reader::new(styles, &mut sheet, &mut comments).read(xml, flow);
    read.and(sheet.finish(flow.draft))?;
    flow.replay(comments)
}
