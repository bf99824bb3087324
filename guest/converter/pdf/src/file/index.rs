//! Where each object is.

use crate::syntax::Id;
use satchel_io::{Error, Limits, Result};
use std::collections::BTreeMap;

const KIND_BITS: u32 = 2;
const FREE: u64 = 1;
const AT_OFFSET: u64 = 2;
const PACKED: u64 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Free,
    Offset(u64),
    /// Inside this object stream.
    Packed(Id),
}

/// Numbers come in runs with gaps between them, so slots are allocated a run at a time.
const RUN: u32 = 128;

/// An object's slot holds its kind of place in the low two bits, with 0 for none, and above them
/// its offset or the number of its object stream.
#[derive(Default)]
pub struct Index(BTreeMap<u32, Box<[u64; RUN as usize]>>);

impl Index {
    pub fn get(&self, id: Id) -> Option<Place> {
        let slot = self.0.get(&(id / RUN))?[(id % RUN) as usize];
        match slot % (1 << KIND_BITS) {
            FREE => Some(Place::Free),
            AT_OFFSET => Some(Place::Offset(slot >> KIND_BITS)),
            PACKED => Some(Place::Packed((slot >> KIND_BITS) as Id)),
            _ => None,
        }
    }

    pub fn set(&mut self, id: Id, place: Place, limits: &Limits) -> Result<()> {
        let run = self.0.entry(id / RUN).or_insert_with(|| Box::new([0; RUN as usize]));
        run[(id % RUN) as usize] = match place {
            Place::Free => FREE,
            Place::Offset(offset) => offset << KIND_BITS | AT_OFFSET,
            Place::Packed(stream) => u64::from(stream) << KIND_BITS | PACKED,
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
