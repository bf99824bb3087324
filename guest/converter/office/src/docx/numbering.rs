//! The list definitions of a DOCX file.

use crate::container::Xml;
use crate::flow::{Instance, Level, Levels, MAX_LEVELS, Numbering};
use satchel_document::Numeral;
use satchel_io::Result;
use std::collections::HashMap;

/// A definition may only refer to a list style, which another definition holds.
#[derive(Default)]
struct ListStyles {
    referred_to: HashMap<u32, String>,
    held_by: HashMap<String, u32>,
}

pub fn read(xml: &mut Xml, numbering: &mut Numbering) -> Result<()> {
    let (mut styles, mut instances) = (ListStyles::default(), Vec::new());
    while xml.child(1)? {
        match (xml.name(), xml.number("abstractNumId"), xml.number("numId")) {
            ("abstractNum", Some(id), _) => {
                numbering.define(id, read_definition(xml, id, &mut styles)?, xml.meter)?;
            }
            ("num", _, Some(id)) => instances.push((id, read_instance(xml)?)),
            _ => {}
        }
    }
    instances.into_iter().try_for_each(|(id, mut instance)| {
        let style = styles.referred_to.get(&instance.definition);
        instance.definition =
            *style.and_then(|style| styles.held_by.get(style)).unwrap_or(&instance.definition);
        numbering.instantiate(id, instance, xml.meter)
    })
}

fn read_definition(xml: &mut Xml, id: u32, styles: &mut ListStyles) -> Result<Levels> {
    let (definition, mut levels) = (xml.depth(), Levels::default());
    while xml.child(definition)? {
        let style = xml.string("val");
        xml.meter.count_entry(style.len())?;
        match (xml.name(), depth_of(xml)) {
            ("lvl", Some(depth)) => levels[depth] = read_level(xml)?,
            ("numStyleLink", _) => drop(styles.referred_to.insert(id, style)),
            ("styleLink", _) => drop(styles.held_by.insert(style, id)),
            _ => {}
        }
    }
    Ok(levels)
}

fn read_instance(xml: &mut Xml) -> Result<Instance> {
    let (element, mut instance, mut depth) = (xml.depth(), Instance::default(), 0);
    xml.meter.count_entry(size_of::<Instance>())?;
    while xml.descendant(element)? {
        match xml.name() {
            "abstractNumId" => instance.definition = xml.number("val").unwrap_or(0),
            "lvlOverride" => depth = depth_of(xml).unwrap_or(0),
            "startOverride" => instance.restarts[depth] = xml.number("val"),
            "lvl" => instance.changes.push((depth, read_level(xml)?)),
            _ => {}
        }
    }
    Ok(instance)
}

fn depth_of(xml: &Xml) -> Option<usize> {
    xml.number("ilvl").filter(|depth| *depth < MAX_LEVELS)
}

fn read_level(xml: &mut Xml) -> Result<Level> {
    let (element, mut level) =
        (xml.depth(), Level { numeral: Numeral::Decimal, ..Level::default() });
    while xml.descendant(element)? {
        match xml.name() {
            "start" => level.start = xml.number("val").unwrap_or(1),
            "numFmt" => level.numeral = numeral(&xml.string("val")),
            "lvlText" => level.pattern = xml.string("val"),
            "isLgl" => level.is_legal = xml.flag("val").unwrap_or(true),
            _ => {}
        }
    }
    xml.meter.count_entry(level.pattern.len())?;
    Ok(level)
}

fn numeral(name: &str) -> Numeral {
    match name {
        "bullet" => Numeral::Bullet,
        "none" => Numeral::Hidden,
        "decimalZero" => Numeral::TwoDigits,
        "ordinal" => Numeral::Ordinal,
        "lowerLetter" => Numeral::LowerLetter,
        "upperLetter" => Numeral::UpperLetter,
        "lowerRoman" => Numeral::LowerRoman,
        "upperRoman" => Numeral::UpperRoman,
        _ if name.starts_with("decimalEnclosedCircle") => Numeral::Circled,
        _ if name.contains("Counting") => Numeral::Han,
        _ => Numeral::Decimal,
    }
}
