//! Pairs the rows that differ, and names their cells that do.

use crate::align::Held;
use crate::{Block, Cell, Changes, abridged};
use std::collections::HashMap;

/// A row without a key of its own looks for its partner among so many.
const REACH: usize = 20;
const VALUE_BYTES: usize = 200;
const ROW_BYTES: usize = 400;

pub fn describe(old: &[Held], new: &[Held], changes: &mut Changes) {
    let (old_keys, new_keys) = (unique_keys(old), unique_keys(new));
    let (mut partners, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    for (key, at) in new_keys {
        let partner = at.zip(old_keys.get(&key).copied().flatten());
        if let Some((at, partner)) = partner
            .filter(|(at, it)| old[*it].run == new[*at].run || are_alike(&old[*it], &new[*at]))
        {
            (partners[at], is_taken[partner]) = (Some(partner), true);
        }
    }
    let mut next = 0;
    for (row, partner) in new.iter().zip(partners) {
        next = next.max(old.partition_point(|it| it.run < row.run));
        let is_free =
            |at: &usize| !is_taken[*at] && old[*at].run == row.run && are_alike(&old[*at], row);
        let change = match partner.or_else(|| (next..old.len()).take(REACH).find(is_free)) {
            Some(partner) => {
                is_taken[partner] = true;
                next = if old[partner].run == row.run { next.max(partner + 1) } else { next };
                changed(&old[partner].block, &row.block)
            }
            None => format!("Added at {}: {}", row.block.place, whole(&row.block)),
        };
        changes.push((row.index, change));
    }
    for (Held { block, anchor, .. }, _) in
        old.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken)
    {
        changes.push((*anchor, format!("Removed from {}: {}", block.place, whole(block))));
    }
}

/// Each first cell, with its row if only one has it.
fn unique_keys(rows: &[Held]) -> HashMap<&str, Option<usize>> {
    let mut keys = HashMap::new();
    for (at, row) in rows.iter().enumerate() {
        let key = row.block.cells.first().map_or("", |cell| &cell.text);
        keys.entry(key).and_modify(|it| *it = None).or_insert(Some(at).filter(|_| !key.is_empty()));
    }
    keys
}

/// Whether half of their cells are.
fn are_alike(old: &Held, new: &Held) -> bool {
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
        let name = name.map_or_else(|| format!("column {}", at + 1), |it| abridged(it, 60));
        let [old, new] = cells.map(|it| {
            if it.text.is_empty() { "(empty)".into() } else { abridged(&it.text, VALUE_BYTES) }
        });
        format!("{name}: {old} → {new}")
    };
    let label = match new.cells.iter().find(|it| !it.text.is_empty()) {
        Some(first) if !new.is_header => format!("the row \"{}\"", abridged(&first.text, 60)),
        _ => "the header".into(),
    };
    format!(
        "Changed at {}, in {label}: {}",
        new.place,
        differing.map(describe).collect::<Vec<_>>().join("; ")
    )
}

fn whole(row: &Block) -> String {
    let cells: Vec<_> = row.cells.iter().map(|cell| &*cell.text).collect();
    format!("| {} |", abridged(&cells.join(" | "), ROW_BYTES).replace("\\|", "|"))
}
