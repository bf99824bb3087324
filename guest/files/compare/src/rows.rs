//! Pairs the rows that differ, and names their cells that do.
//!
//! A row is first paired by its key: a first cell that no other differing row of its file has. Any
//! other new row takes the next old row of its run that is alike. What stays unpaired was added or
//! removed.

use crate::align::DiffBlock;
use crate::{Block, Cell, Changes, MAX_LABEL_BYTES, abridged};
use std::collections::HashMap;

/// A row without a key of its own looks for its partner among so many.
const MAX_CANDIDATES: usize = 20;
/// Of a changed cell, so that one long text does not fill the answer.
const VALUE_BYTES: usize = 200;
/// The same for a row that was added or removed.
const ROW_BYTES: usize = 400;

pub fn describe(old: &[DiffBlock], new: &[DiffBlock], changes: &mut Changes) {
    let partners = pair_by_key(old, new);
    let mut is_taken = vec![false; old.len()];
    partners.iter().flatten().for_each(|partner| is_taken[*partner] = true);
    // The old row from which a partner is looked for.
    let mut next = 0;
    for (row, partner) in new.iter().zip(partners) {
        next = next.max(old.partition_point(|it| it.run < row.run));
        let is_free =
            |at: &usize| !is_taken[*at] && old[*at].run == row.run && are_alike(&old[*at], row);
        let mut candidates = (next..old.len()).take(MAX_CANDIDATES);
        let change = match partner.or_else(|| candidates.find(is_free)) {
            Some(partner) => {
                is_taken[partner] = true;
                if old[partner].run == row.run {
                    next = next.max(partner + 1);
                }
                changed(&old[partner].block, &row.block)
            }
            None => format!("Added at {}: {}", row.block.place, whole(&row.block)),
        };
        changes.push((row.index, change));
    }
    let removed = old.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken);
    for (DiffBlock { block, anchor, .. }, _) in removed {
        changes.push((*anchor, format!("Removed from {}: {}", block.place, whole(block))));
    }
}

/// For each new row, the old one with its key, if that is in the same run or is alike.
fn pair_by_key(old: &[DiffBlock], new: &[DiffBlock]) -> Vec<Option<usize>> {
    let old_keys = unique_keys(old);
    let mut partners = vec![None; new.len()];
    for (key, at) in unique_keys(new) {
        let (Some(at), Some(&Some(partner))) = (at, old_keys.get(key)) else {
            continue;
        };
        if old[partner].run == new[at].run || are_alike(&old[partner], &new[at]) {
            partners[at] = Some(partner);
        }
    }
    partners
}

/// Each first cell, with its row if only one has it.
fn unique_keys(rows: &[DiffBlock]) -> HashMap<&str, Option<usize>> {
    let mut keys = HashMap::new();
    for (at, row) in rows.iter().enumerate() {
        let key = row.block.cells.first().map_or("", |cell| &cell.text);
        keys.entry(key).and_modify(|it| *it = None).or_insert(Some(at).filter(|_| !key.is_empty()));
    }
    keys
}

/// Whether at least half of their filled cells are the same.
fn are_alike(old: &DiffBlock, new: &DiffBlock) -> bool {
    let filled = || {
        cell_pairs(&old.block, &new.block)
            .filter(|[old, new]| !(old.text.is_empty() && new.text.is_empty()))
    };
    2 * filled().filter(|[old, new]| old.is_like(new)).count() >= filled().count()
}

fn cell_pairs<'a>(old: &'a Block, new: &'a Block) -> impl Iterator<Item = [&'a Cell; 2]> {
    static EMPTY: Cell = Cell { text: String::new(), key: String::new() };
    (0..old.cells.len().max(new.cells.len()))
        .map(move |at| [old, new].map(|it| it.cells.get(at).unwrap_or(&EMPTY)))
}

fn changed(old: &Block, new: &Block) -> String {
    let names = new.header.as_deref().filter(|_| !new.is_header).unwrap_or_default();
    let differing = cell_pairs(old, new).enumerate().filter(|(_, [old, new])| !old.is_like(new));
    let describe = |(at, cells): (usize, [&Cell; 2])| {
        let name = names.get(at).filter(|it| !it.is_empty());
        let name =
            name.map_or_else(|| format!("column {}", at + 1), |it| abridged(it, MAX_LABEL_BYTES));
        let [old, new] = cells.map(|it| {
            if it.text.is_empty() { "(empty)".into() } else { abridged(&it.text, VALUE_BYTES) }
        });
        format!("{name}: {old} → {new}")
    };
    let label = match new.cells.iter().find(|it| !it.text.is_empty()) {
        Some(first) if !new.is_header => {
            format!("the row \"{}\"", abridged(&first.text, MAX_LABEL_BYTES))
        }
        _ => "the header".into(),
    };
    let cells: Vec<_> = differing.map(describe).collect();
    format!("Changed at {}, in {label}: {}", new.place, cells.join("; "))
}

fn whole(row: &Block) -> String {
    let cells: Vec<_> = row.cells.iter().map(|cell| &*cell.text).collect();
    format!("| {} |", abridged(&cells.join(" | "), ROW_BYTES).replace("\\|", "|"))
}
