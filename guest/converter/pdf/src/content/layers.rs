//! Optional content: the layers that a viewer does not show.

use crate::file::Document;
use crate::syntax::{Id, Object};
use std::collections::BTreeSet;

/// The optional content that is off when the file is opened.
pub struct Layers(BTreeSet<Id>);

impl Layers {
    pub fn new(document: &Document) -> Self {
        let properties = document.dict(&document.catalog(), "OCProperties");
        let start = document.dict(&properties, "D");
        let ids =
            |dict, key| document.get(dict, key).array().iter().filter_map(Object::id).collect();
        let mut off: BTreeSet<Id> = ids(&start, "OFF");
        if document.get(&start, "BaseState").is("OFF") {
            off = &ids(&properties, "OCGs") - &ids(&start, "ON");
        }
        Self(off)
    }

    /// `entry` refers to a group, or to a dictionary of the groups that content belongs to.
    pub fn hides(&self, document: &Document, entry: &Object) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let is_off = |group: &Object| group.id().is_some_and(|id| self.0.contains(&id));
        let membership = document.resolve(entry).dict();
        let (listed, policy) = (document.get(&membership, "OCGs"), document.get(&membership, "P"));
        let groups = match listed.array() {
            [] if membership.has("OCGs") => std::slice::from_ref(membership.raw("OCGs")),
            [] => return is_off(entry),
            groups => groups,
        };
        document.spend(groups.len());
        match policy.bytes() {
            b"AllOn" => groups.iter().any(is_off),
            b"AnyOff" => !groups.iter().any(is_off),
            b"AllOff" => !groups.iter().all(is_off),
            _ => groups.iter().all(is_off),
        }
    }
}
