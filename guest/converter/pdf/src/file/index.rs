//! Where each object is.

use crate::syntax::Id;
use satchel_io::{Error, Limits, Result};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Free,
    Offset(u64),
    /// Inside this object stream.
    Packed(Id),
}

/// Numbers come in runs with gaps between them, so slots are allocated a run at a time.
const RUN: u32 = 128;

#[derive(Default)]
pub struct Index(BTreeMap<u32, Box<[u64; RUN as usize]>>);

impl Index {
    pub fn get(&self, id: Id) -> Option<Place> {
        let slot = self.0.get(&(id / RUN))?[(id % RUN) as usize];
        match slot & 3 {
            0 => None,
            1 => Some(Place::Free),
            2 => Some(Place::Offset(slot >> 2)),
            _ => Some(Place::Packed((slot >> 2) as Id)),
        }
    }

    pub fn set(&mut self, id: Id, place: Place, limits: &Limits) -> Result<()> {
        let run = self.0.entry(id / RUN).or_insert_with(|| Box::new([0; RUN as usize]));
        run[(id % RUN) as usize] = match place {
            Place::Free => 1,
            Place::Offset(offset) => offset << 2 | 2,
            Place::Packed(stream) => u64::from(stream) << 2 | 3,
        };
        if self.0.len() as u64 > limits.pdf.max_objects.div_ceil(RUN.into()) {
            let message = "The PDF has more objects than allowed (maxObjects).";
            return Err(Error::limit_exceeded(message));
        }
        Ok(())
    }

    /// The objects in use, in ascending order.
    pub fn ids(&self) -> Vec<Id> {
        let all = self.0.keys().flat_map(|run| (0..RUN).map(move |slot| run * RUN + slot));
        all.filter(|id| self.get(*id).is_some_and(|place| place != Place::Free)).collect()
    }
}
