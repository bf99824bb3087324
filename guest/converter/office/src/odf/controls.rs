//! The controls of forms. They are listed before the text or the sheet, which has their places.

use super::Reader;
use crate::container::Xml;
use satchel_document::check_box;
use satchel_io::Result;

impl Reader<'_, '_, '_> {
    /// Reads the current `forms` element.
    pub(super) fn read_controls(&mut self, xml: &mut Xml) -> Result<()> {
        let forms = xml.depth();
        while xml.descendant(forms)? {
            let (id, label) = (xml.string("id"), xml.string("label"));
            let either =
                |now, usual| xml.attribute(now).or(xml.attribute(usual)).unwrap_or_default();
            let shown = match xml.name() {
                "checkbox" => {
                    format!("{} {label}", check_box(either("current-state", "state") == "checked"))
                }
                "radio" => format!(
                    "{} {label}",
                    check_box(either("current-selected", "selected") == "true")
                ),
                "fixed-text" => label,
                "text" | "textarea" | "formatted-text" | "number" | "date" | "time"
                | "combobox" => either("current-value", "value").into(),
                "listbox" => chosen(xml)?,
                _ => continue,
            };
            xml.meter.count_entry(id.len() + shown.len())?;
            self.controls.insert(id, shown);
        }
        Ok(())
    }

    /// What the current `control` element shows.
    pub(super) fn control(&mut self, xml: &Xml) -> String {
        self.controls.remove(&xml.string("control")).unwrap_or_default()
    }
}

fn chosen(xml: &mut Xml) -> Result<String> {
    let (list, mut now, mut usual) = (xml.depth(), Vec::new(), Vec::new());
    while xml.find(list, "option")? {
        for (labels, name) in [(&mut now, "current-selected"), (&mut usual, "selected")] {
            if xml.flag(name) == Some(true) {
                labels.push(xml.string("label"));
                xml.meter.count_entry(labels.last().map_or(0, String::len))?;
            }
        }
    }
    Ok(if now.is_empty() { usual } else { now }.join(", "))
}

/// What the current `fieldmark` element shows: a field of a form that came from Word.
pub fn field(xml: &mut Xml) -> Result<String> {
    let (element, kind) = (xml.depth(), xml.string("type"));
    let (mut is_checked, mut chosen, mut entries) = (false, 0, Vec::new());
    while xml.child(element)? {
        match &*xml.string("name") {
            "Checkbox_Checked" => is_checked = xml.flag("value") == Some(true),
            "Dropdown_Selected" => chosen = xml.number("value").unwrap_or(0),
            "Dropdown_ListEntry" => entries.push(xml.string("value")),
            _ => continue,
        }
        xml.meter.count_entry(entries.last().map_or(0, String::len))?;
    }
    Ok(match kind.ends_with("FORMCHECKBOX") {
        true => check_box(is_checked).into(),
        false => entries.into_iter().nth(chosen).unwrap_or_default(),
    })
}
