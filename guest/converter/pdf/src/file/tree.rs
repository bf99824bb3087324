//! Name trees and number trees.

use super::Document;
use crate::syntax::{Dict, Object};
use std::cmp::Ordering;
use std::collections::BTreeSet;

/// Ends the search in a tree whose kids form a loop.
const MAX_DEPTH: usize = 32;

fn compare(a: &Object, b: &Object) -> Ordering {
    a.int::<i64>().cmp(&b.int()).then_with(|| a.bytes().cmp(b.bytes()))
}

impl Document<'_> {
    /// The value of a key, which is a string or a number.
    pub fn look_up(&self, root: &Dict, key: &Object) -> Object {
        let mut node = root.clone();
        for _ in 0..MAX_DEPTH {
            let kids = self.get(&node, "Kids");
            let is_before = |kid: &Object| {
                let limits = self.items(&self.resolve(kid).dict(), "Limits");
                limits.get(1).is_some_and(|last| compare(last, key).is_lt())
            };
            let Some(kid) = kids.array().get(kids.array().partition_point(is_before)) else {
                break;
            };
            node = self.resolve(kid).dict();
        }
        let entries = self.pairs_of(&node);
        let (pairs, _) = entries.array().as_chunks::<2>();
        let order = |[known, _]: &[Object; 2]| compare(&self.resolve(known), key);
        // Not every writer sorts.
        let unsorted = || pairs.iter().position(|pair| self.spend(2) && order(pair).is_eq());
        let found = pairs.binary_search_by(order).ok().or_else(unsorted);
        found.map_or(Object::Null, |at| self.resolve(&pairs[at][1]))
    }

    /// Up to `most` values in order, as they are written.
    pub fn tree_values(&self, root: &Dict, most: usize) -> Vec<Object> {
        let (mut values, mut seen) = (Vec::new(), BTreeSet::new());
        let mut open = vec![Object::Dict(root.clone())];
        while let Some(node) = open.pop().filter(|_| values.len() < most) {
            let node = self.resolve(&node).dict();
            values.extend(self.pairs_of(&node).array().iter().skip(1).step_by(2).cloned());
            let kids = self.get(&node, "Kids");
            let is_new =
                |kid: &&Object| self.spend(2) && kid.id().is_some_and(|id| seen.insert(id));
            open.extend(kids.array().iter().rev().filter(is_new).cloned());
        }
        values.truncate(most);
        values
    }

    /// A node's own keys and values, in turns.
    fn pairs_of(&self, node: &Dict) -> Object {
        self.get(node, if node.has("Nums") { "Nums" } else { "Names" })
    }
}
