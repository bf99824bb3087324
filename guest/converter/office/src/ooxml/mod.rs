//! What DOCX, XLSX and PPTX share: relationships, DrawingML and equations.

pub mod bullets;
pub mod chart;
mod diagram;
pub mod drawing_text;
pub mod math;
mod relationships;
mod theme;

pub use relationships::{Relationships, main_part};
pub use theme::Theme;

use crate::container::Xml;
use crate::flow::Flow;
use satchel_document::{Role, Style, Text};
use satchel_io::Result;
use std::collections::HashMap;

/// The names of those who commented, by id.
pub type People = HashMap<String, String>;

/// Reads the people in the parts of these kinds, which give each name in `attribute`.
pub fn people(links: &Relationships, kinds: &[&'static str], attribute: &str) -> Result<People> {
    let mut people = People::new();
    for path in kinds.iter().filter_map(|kind| links.first(kind)) {
        let mut xml = links.package.xml(path)?;
        while xml.child(1)? {
            let (id, name) = (xml.string("id"), xml.string(attribute));
            xml.meter.count_entry(id.len() + name.len())?;
            people.insert(id, name);
        }
    }
    Ok(people)
}

/// Shows the picture that the current `blip` or `imagedata` element refers to.
pub fn picture(
    xml: &Xml,
    links: &Relationships,
    flow: &mut Flow,
    description: &str,
    text: &mut Text,
) -> Result<()> {
    let embedded = xml.attribute("embed").filter(|id| !id.is_empty());
    let Some(id) = embedded.or_else(|| xml.attribute("link")).or_else(|| xml.relationship_id())
    else {
        return Ok(());
    };
    if !flow.shows_picture(text, Style::PLAIN)? {
        return Ok(());
    }
    let target = match links.part(&id) {
        Some(path) => flow.store_part(links.package, path)?,
        None => links.url(&id).filter(|url| url.starts_with("http")).map(String::from),
    };
    flow.show(text, description, target.as_deref())
}

/// As [`picture`], in a paragraph of its own.
pub fn write_picture(
    xml: &Xml,
    links: &Relationships,
    flow: &mut Flow,
    description: &str,
) -> Result<()> {
    let mut text = Text::new();
    picture(xml, links, flow, description, &mut text)?;
    flow.paragraph(Role::Body, &text)
}

/// The alternative text on the current `docPr` or `cNvPr` element.
pub fn description(xml: &Xml) -> String {
    let description = xml.attribute("descr").filter(|text| !text.trim().is_empty());
    description.or_else(|| xml.attribute("title")).unwrap_or_default().into_owned()
}

/// Takes the embedded file that the current element refers to.
pub fn object(xml: &Xml, links: &Relationships, flow: &mut Flow) -> Result<()> {
    let path = xml.relationship_id().and_then(|id| links.part(&id));
    path.map_or(Ok(()), |path| flow.embed_part(links.package, path))
}

/// Writes the chart or SmartArt that the current `chart` or `relIds` element refers to.
pub fn graphic(xml: &Xml, links: &Relationships, flow: &mut Flow) -> Result<()> {
    let part = |id: Option<std::borrow::Cow<str>>| links.part(&id?);
    if !flow.shows_object(Style::PLAIN) {
        Ok(())
    } else if let Some(path) = part(xml.attribute("dm")) {
        flow.attempt("A diagram", |flow| diagram::write(&mut links.package.xml(path)?, flow))
    } else if let Some(path) = part(xml.relationship_id()) {
        flow.attempt("A chart", |flow| chart::write(&mut links.package.xml(path)?, flow))
    } else {
        Ok(())
    }
}
