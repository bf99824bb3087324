//! Word's lists. Instances of one definition count on together, unless one of them restarts.

use crate::container::Xml;
use crate::flow::{Counters, Label, Level, Levels, MAX_LEVELS, Numeral};
use satchel_io::Result;
use std::collections::HashMap;

#[derive(Default)]
pub struct Numbering {
    definitions: HashMap<u32, Levels>,
    /// The list style that a definition refers to, and the definition that holds each.
    style_of: HashMap<u32, String>,
    defined_by: HashMap<String, u32>,
    instances: HashMap<u32, Instance>,
    counters: HashMap<u32, Counters>,
}

#[derive(Default)]
struct Instance {
    definition: u32,
    /// Set if the instance changes any level.
    levels: Option<Box<Levels>>,
    /// Each is used once, at the first item of its level.
    restarts: [Option<u32>; MAX_LEVELS],
}

impl Numbering {
    pub fn read(&mut self, xml: &mut Xml) -> Result<()> {
        let mut instances = Vec::new();
        while xml.child(1)? {
            match (xml.name(), xml.number("abstractNumId"), xml.number("numId")) {
                ("abstractNum", Some(id), _) => self.read_definition(xml, id)?,
                ("num", _, Some(id)) => instances.push((id, read_instance(xml)?)),
                _ => {}
            }
        }
        for (id, (mut instance, changes)) in instances {
            let shared = self.style_of.get(&instance.definition);
            let shared = shared.and_then(|style| self.defined_by.get(style));
            instance.definition = *shared.unwrap_or(&instance.definition);
            for (depth, level) in changes {
                let defined = self.definitions.get(&instance.definition);
                let copy = || Box::new(defined.cloned().unwrap_or_default());
                instance.levels.get_or_insert_with(copy)[depth] = level;
            }
            if let Some(levels) = &instance.levels {
                xml.meter.index(levels.iter().map(|level| 48 + level.pattern.len()).sum())?;
            }
            self.instances.insert(id, instance);
        }
        Ok(())
    }

    /// Counts an item of the list `id`, and returns its label.
    pub fn next(&mut self, id: u32, depth: u8) -> Option<Label> {
        let instance = self.instances.get_mut(&id)?;
        let levels = instance.levels.as_deref().or(self.definitions.get(&instance.definition))?;
        let counters = self.counters.entry(instance.definition).or_default();
        if let Some(number) = instance.restarts.get_mut(usize::from(depth)).and_then(Option::take) {
            counters.restart(depth, number);
        }
        counters.next(levels, depth)
    }

    fn read_definition(&mut self, xml: &mut Xml, id: u32) -> Result<()> {
        let (definition, mut levels) = (xml.depth(), Levels::default());
        xml.meter.index(size_of::<Levels>())?;
        while xml.child(definition)? {
            let style = xml.string("val");
            xml.meter.index(style.len())?;
            match (xml.name(), depth_of(xml)) {
                ("lvl", Some(depth)) => levels[depth] = read_level(xml)?,
                ("numStyleLink", _) => drop(self.style_of.insert(id, style)),
                ("styleLink", _) => drop(self.defined_by.insert(style, id)),
                _ => {}
            }
        }
        self.definitions.insert(id, levels);
        Ok(())
    }
}

/// An instance, and the levels that it defines anew.
fn read_instance(xml: &mut Xml) -> Result<(Instance, Vec<(usize, Level)>)> {
    let (element, mut instance, mut changes) = (xml.depth(), Instance::default(), Vec::new());
    let mut depth = 0;
    xml.meter.index(size_of::<Instance>())?;
    while xml.descendant(element)? {
        match xml.name() {
            "abstractNumId" => instance.definition = xml.number("val").unwrap_or(0),
            "lvlOverride" => depth = depth_of(xml).unwrap_or(0),
            "startOverride" => instance.restarts[depth] = xml.number("val"),
            "lvl" => changes.push((depth, read_level(xml)?)),
            _ => {}
        }
    }
    Ok((instance, changes))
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
    xml.meter.index(level.pattern.len())?;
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
