//! Gathers rules that touch into lattices, by union-find. The rules are numbered with the
//! horizontal ones first, and each vertical rule is united with every horizontal one that it meets.

use crate::geometry::{Rect, sort_by};
use crate::rules::{REACH, Rule, Rules, between};
use satchel_io::{Budget, Result};

/// In points: a vertical rule this near to a lattice's side is a part of its frame.
pub(super) const FRAME_WIDTH: f32 = 6.0;

/// Rules that touch each other.
pub(crate) struct Lattice<'a> {
    pub rect: Rect,
    /// All the rules among which it was found.
    pub rules: &'a Rules,
    /// Whether the edges of shading are among those.
    pub is_shaded: bool,
}

/// The groups of touching rules that have a vertical one inside, the smallest first.
pub(crate) fn lattices<'a>(
    rules: &'a Rules,
    is_shaded: bool,
    budget: &Budget,
) -> Result<Vec<Lattice<'a>>> {
    fn root(parents: &mut [usize], mut index: usize) -> usize {
        while parents[index] != index {
            parents[index] = parents[parents[index]];
            index = parents[index];
        }
        index
    }
    if rules.vertical.is_empty() {
        return Ok(Vec::new());
    }
    let horizontal_count = rules.horizontal.len();
    let mut parents: Vec<usize> = (0..rules.len()).collect();
    for (index, vertical) in rules.vertical.iter().enumerate() {
        let first =
            rules.horizontal.partition_point(|horizontal| horizontal.at < vertical.from - REACH);
        let crossed = between(&rules.horizontal, vertical.from - REACH, vertical.to + REACH);
        budget.spend(1 + crossed.len() as u64)?;
        for (offset, horizontal) in crossed.iter().enumerate() {
            if (horizontal.from - REACH..=horizontal.to + REACH).contains(&vertical.at) {
                let joined = root(&mut parents, first + offset);
                parents[joined] = root(&mut parents, horizontal_count + index);
            }
        }
    }
    let mut members: Vec<(usize, usize)> =
        (0..rules.len()).map(|at| (root(&mut parents, at), at)).collect();
    members.sort_unstable();
    let lattice = |group: &[(usize, usize)]| {
        let (horizontal, vertical) =
            group.split_at(group.partition_point(|(_, at)| *at < horizontal_count));
        let horizontal: Vec<Rule> =
            horizontal.iter().map(|(_, at)| rules.horizontal[*at]).collect();
        let vertical: Vec<Rule> =
            vertical.iter().map(|(_, at)| rules.vertical[at - horizontal_count]).collect();
        let vertical_rects = vertical.iter().map(Rule::vertical_rect);
        let rect = Rect::around(horizontal.iter().map(Rule::horizontal_rect).chain(vertical_rects));
        let is_parted =
            !between(&vertical, rect.left + FRAME_WIDTH, rect.right - FRAME_WIDTH).is_empty();
        (is_parted && !horizontal.is_empty()).then_some(Lattice { rect, rules, is_shaded })
    };
    let mut lattices: Vec<Lattice> =
        members.chunk_by(|one, other| one.0 == other.0).filter_map(lattice).collect();

    sort_by(&mut lattices, |lattice| lattice.rect.width() * lattice.rect.height());
    Ok(lattices)
}
