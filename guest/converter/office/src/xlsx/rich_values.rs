//! Pictures in cells, and linked data such as stocks. For older readers such a cell holds
//! `#VALUE!`.

use crate::container::Xml;
use crate::flow::Flow;
use crate::ooxml::Relationships;
use satchel_document::{Style, Text};
use satchel_io::Result;

#[derive(Default)]
struct RichValue {
    /// What it shows, or the description of its picture.
    text: String,
    is_picture: bool,
    /// An index among the pictures, unless it comes from the web.
    picture: Option<usize>,
}

#[derive(Default)]
pub struct RichValues {
    /// For each number that cells give, less one, an index into `values`.
    numbered: Vec<usize>,
    values: Vec<RichValue>,
    /// Paths in the package.
    pictures: Vec<String>,
}

impl RichValues {
    pub fn read(links: &Relationships) -> Result<Self> {
        let (package, mut rich) = (links.package, Self::default());
        let Some((values, kinds)) =
            links.first("rdRichValue").zip(links.first("rdRichValueStructure"))
        else {
            return Ok(rich);
        };
        rich.read_values(&mut package.xml(values)?, &read_keys(&mut package.xml(kinds)?)?)?;
        match links.first("sheetMetadata").filter(|path| !super::is_binary(path)) {
            Some(path) => rich.read_numbers(&mut package.xml(path)?)?,
            None => rich.numbered.extend(0..rich.values.len()),
        }
        if let Some(path) = links.first("richValueRel") {
            let (mut xml, links) = (package.xml(path)?, Relationships::of(package, path)?);
            while xml.child(1)? {
                let picture =
                    xml.relationship_id().and_then(|id| links.part(&id)).unwrap_or_default();
                xml.meter.count_entry(picture.len())?;
                rich.pictures.push(picture.into());
            }
        }
        Ok(rich)
    }

    /// What the cell with this number shows; none if that is its error.
    pub fn text(
        &self,
        number: usize,
        links: &Relationships,
        flow: &mut Flow,
    ) -> Result<Option<Text>> {
        let value =
            self.numbered.get(number.wrapping_sub(1)).and_then(|index| self.values.get(*index));
        let Some(value) = value.filter(|it| it.is_picture || !it.text.is_empty()) else {
            return Ok(None);
        };
        if !value.is_picture {
            return Ok(Some(value.text.as_str().into()));
        }
        let (part, mut text) =
            (value.picture.and_then(|index| self.pictures.get(index)), Text::new());
        match part.map_or(Ok(None), |part| flow.store_part(links.package, part))? {
            Some(path) => text.push_image(&value.text, &path),
            None if value.text.is_empty() => text.push("[Image]", Style::PLAIN),
            None => text.push(&format!("[Image: {}]", value.text), Style::PLAIN),
        }
        Ok(Some(text))
    }

    fn read_values(&mut self, xml: &mut Xml, keys: &[Vec<String>]) -> Result<()> {
        while xml.child(1)? {
            let mut names =
                xml.number("s").and_then(|kind: usize| keys.get(kind)).into_iter().flatten();
            let mut value = RichValue::default();
            while xml.find(2, "v")? {
                match names.next().map_or("", String::as_str) {
                    "_rvRel:LocalImageIdentifier" => {
                        (value.is_picture, value.picture) = (true, xml.text()?.parse().ok());
                    }
                    "WebImageIdentifier" => value.is_picture = true,
                    "Text" | "_DisplayString" => value.text = xml.text()?,
                    _ => {}
                }
            }
            xml.meter.count_entry(value.text.len())?;
            self.values.push(value);
        }
        Ok(())
    }

    /// A cell's number leads to a record, that to a block, and that to the value.
    fn read_numbers(&mut self, xml: &mut Xml) -> Result<()> {
        let mut blocks = Vec::new();
        while xml.descendant(1)? {
            match xml.name() {
                "cellMetadata" => xml.skip()?,
                "rvb" => blocks.push(xml.number("i").unwrap_or(usize::MAX)),
                "rc" => {
                    let block = xml.number("v").and_then(|index: usize| blocks.get(index));
                    self.numbered.push(block.copied().unwrap_or(usize::MAX));
                }
                _ => continue,
            }
            xml.meter.count_entry(0)?;
        }
        Ok(())
    }
}

/// For each kind of value, the names of its fields.
fn read_keys(xml: &mut Xml) -> Result<Vec<Vec<String>>> {
    let mut kinds = Vec::new();
    while xml.child(1)? {
        let mut names = Vec::new();
        while xml.child(2)? {
            names.push(xml.string("n"));
            xml.meter.count_entry(names.last().map_or(0, String::len))?;
        }
        xml.meter.count_entry(0)?;
        kinds.push(names);
    }
    Ok(kinds)
}
