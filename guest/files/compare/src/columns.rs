//! Finds tables that gained, lost or reordered columns. Their rows are compared by the columns that
//! both have, or else every row would differ.

use crate::{Block, Blocks, Place, abridged};
use satchel_io::Result;
use std::{collections::HashMap, rc::Rc};

/// Of each file. They are compared each with each.
const MAX_HEADERS: usize = 200;

type Header = Rc<[String]>;

#[derive(Default)]
pub struct Projection {
    /// For each file: for a header, the names that count and their columns.
    kept: [HashMap<Header, (Header, Vec<usize>)>; 2],
    pub changes: Vec<String>,
}

impl Projection {
    pub fn between(before: Blocks, after: Blocks) -> Result<Self> {
        let (old, new, mut projection) = (headers(before)?, headers(after)?, Self::default());
        let is_in = |all: &[(Header, Place)], header: &Header| all.iter().any(|it| it.0 == *header);
        let mut unpaired: Vec<_> = new.iter().filter(|it| !is_in(&old, &it.0)).collect();
        for (header, _) in old.iter().filter(|it| !is_in(&new, &it.0)) {
            let Some(at) = unpaired.iter().position(|(other, _)| are_related(header, other)) else {
                continue;
            };
            let (other, place) = unpaired.remove(at);
            projection.pair(header, other, place);
        }
        Ok(projection)
    }

    fn pair(&mut self, old: &Header, new: &Header, place: &Place) {
        let common: Header = new.iter().filter(|name| old.contains(name)).cloned().collect();
        for (kept, header) in self.kept.iter_mut().zip([old, new]) {
            let columns = common.iter().filter_map(|name| header.iter().position(|it| it == name));
            kept.insert(header.clone(), (common.clone(), columns.collect()));
        }
        for (header, verb) in [(old, "Removed"), (new, "Added")] {
            let own = header.iter().filter(|name| !common.contains(name));
            self.changes.extend(
                own.map(|name| format!("{verb} at {place}: the column \"{}\"", abridged(name, 80))),
            );
        }
        if !old.iter().filter(|name| common.contains(name)).eq(common.iter()) {
            self.changes.push(format!("Moved at {place}: the columns are in another order"));
        }
    }

    pub fn apply(&self, side: usize, block: Block) -> Block {
        let kept = Some(&self.kept[side]).filter(|kept| !kept.is_empty());
        let Some((header, columns)) = kept.and_then(|kept| kept.get(block.header.as_ref()?)) else {
            return block;
        };
        let cells = columns.iter().map(|at| block.cells.get(*at).cloned().unwrap_or_default());
        Block { cells: cells.collect(), header: Some(header.clone()), ..block }
    }
}

fn headers(blocks: Blocks) -> Result<Vec<(Header, Place)>> {
    let mut all = Vec::<(Header, Place)>::new();
    blocks(&mut |block| {
        let is_new =
            |header: &Header| all.len() < MAX_HEADERS && all.iter().all(|it| it.0 != *header);
        all.extend(
            block.header.filter(|it| block.is_header && is_new(it)).map(|it| (it, block.place)),
        );
        Ok(())
    })?;
    Ok(all)
}

/// Whether one has all names of the other. A column with another name is compared by its place.
fn are_related(one: &[String], other: &[String]) -> bool {
    let [one, other] =
        [one, other].map(|all| (all.len(), std::collections::HashSet::<_>::from_iter(all)));
    let are_distinct = one.0 == one.1.len() && other.0 == other.1.len();
    are_distinct
        && one.0.min(other.0) > 1
        && (one.1.is_subset(&other.1) || other.1.is_subset(&one.1))
}
