//! Word's lists, alike in DOCX and DOC. Instances of one definition count on together, unless
//! one of them restarts.

use super::{Counters, Level, Levels, MAX_LEVELS};
use crate::meter::Meter;
use satchel_document::Marker;
use satchel_io::Result;
use std::collections::HashMap;

/// A use of a definition, which paragraphs refer to.
#[derive(Default)]
pub struct Instance {
    pub definition: u32,
    /// The levels that it defines anew.
    pub changes: Vec<(usize, Level)>,
    /// Each is used once, at the first item of its level.
    pub restarts: [Option<u32>; MAX_LEVELS],
}

#[derive(Default)]
pub struct Numbering {
    definitions: HashMap<u32, Box<Levels>>,
    instances: HashMap<u32, (Instance, Option<Box<Levels>>)>,
    counters: HashMap<u32, Counters>,
}

impl Numbering {
    pub fn define(&mut self, id: u32, levels: Levels, meter: &Meter) -> Result<()> {
        self.definitions.insert(id, levels.into());
        meter.count_entry(size_of::<Levels>() + size_of::<Counters>())
    }

    pub fn instantiate(&mut self, id: u32, mut instance: Instance, meter: &Meter) -> Result<()> {
        let mut own = None;
        for (depth, level) in instance.changes.drain(..) {
            let defined = self.definitions.get(&instance.definition);
            own.get_or_insert_with(|| defined.cloned().unwrap_or_default())[depth] = level;
        }
        let levels = own.iter().flat_map(|levels| levels.iter());
        meter.count_entry(levels.map(|level| size_of::<Level>() + level.pattern.len()).sum())?;
        self.instances.insert(id, (instance, own));
        meter.count_entry(size_of::<Instance>())
    }

    /// Counts an item of the instance `id`, and returns its label.
    pub fn next(&mut self, id: u32, depth: u8) -> Option<Marker> {
        let (instance, own) = self.instances.get_mut(&id)?;
        let levels = own.as_ref().or(self.definitions.get(&instance.definition))?;
        let counters = self.counters.entry(instance.definition).or_default();
        if let Some(number) = instance.restarts.get_mut(usize::from(depth)).and_then(Option::take) {
            counters.restart(depth, number);
        }
        counters.next(levels, depth)
    }
}
