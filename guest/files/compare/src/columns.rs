//! Finds tables that gained, lost or reordered columns. Their rows are compared by the columns that
//! both have, or else every row would differ.

use crate::{Block, Blocks, Place, abridged};
use satchel_io::Result;
use std::collections::HashSet;
use std::{collections::HashMap, rc::Rc};

/// Of each file. They are compared each with each.
const MAX_HEADERS: usize = 200;

/// Of the name of a column that was added or removed. The name is all that is said of it.
const MAX_NAME_BYTES: usize = 80;

type Header = Rc<[String]>;

/// Cuts the rows of such tables down to the columns that both files have.
#[derive(Default)]
pub struct Projection {
    /// For each file: for a header, the names that count and their columns.
    kept: [HashMap<Header, (Header, Vec<usize>)>; 2],
    pub changes: Vec<String>,
}

impl Projection {
    pub fn between(before: Blocks, after: Blocks) -> Result<Self> {
        let (old, new) = (headers(before)?, headers(after)?);
        let mut projection = Self::default();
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
            for name in header.iter().filter(|name| !common.contains(name)) {
                let name = abridged(name, MAX_NAME_BYTES);
                self.changes.push(format!("{verb} at {place}: the column \"{name}\""));
            }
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
        if let Some(header) = block.header
            && block.is_header
            && all.len() < MAX_HEADERS
            && all.iter().all(|(known, _)| *known != header)
        {
            all.push((header, block.place));
        }
        Ok(())
    })?;
    Ok(all)
}

/// Whether two headers are of one table: one has all names of the other, and at least two. If a
/// column was renamed they are not, and their rows are compared cell by cell as they stand.
fn are_related(one: &[String], other: &[String]) -> bool {
    let own: HashSet<_> = one.iter().collect();
    let others: HashSet<_> = other.iter().collect();
    let has_no_repeats = own.len() == one.len() && others.len() == other.len();
    let is_contained = own.is_subset(&others) || others.is_subset(&own);
    has_no_repeats && is_contained && one.len().min(other.len()) > 1
}
