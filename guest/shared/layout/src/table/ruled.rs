//! Finds tables whose columns are parted by rules.

use super::{Grid, Table, is_chart};
use crate::flow::marker;
use crate::geometry::{Rect, share, sort_by};
use crate::rules::{REACH, Rule, Rules, between};
use crate::scene::Scene;
use crate::text::{Line, Span, lines};
use satchel_io::{Budget, Result};

/// Rules that touch each other.
pub(crate) struct Lattice<'a> {
    pub rect: Rect,
    /// All the rules among which it was found.
    rules: &'a Rules,
}

/// The groups of touching rules that have an upright one inside, the smallest first.
pub(crate) fn lattices<'a>(rules: &'a Rules, budget: &Budget) -> Result<Vec<Lattice<'a>>> {
    fn root(parents: &mut [usize], mut index: usize) -> usize {
        while parents[index] != index {
            parents[index] = parents[parents[index]];
            index = parents[index];
        }
        index
    }
    if rules.upright.is_empty() {
        return Ok(Vec::new());
    }
    let levels = rules.level.len();
    let mut parents: Vec<usize> = (0..rules.len()).collect();
    for (index, upright) in rules.upright.iter().enumerate() {
        let first = rules.level.partition_point(|level| level.at < upright.from - REACH);
        let crossed = between(&rules.level, upright.from - REACH, upright.to + REACH);
        budget.spend(1 + crossed.len() as u64)?;
        for (offset, level) in crossed.iter().enumerate() {
            if (level.from - REACH..=level.to + REACH).contains(&upright.at) {
                let joined = root(&mut parents, first + offset);
                parents[joined] = root(&mut parents, levels + index);
            }
        }
    }
    let mut members: Vec<(usize, usize)> =
        (0..rules.len()).map(|at| (root(&mut parents, at), at)).collect();
    members.sort_unstable();
    let lattice = |group: &[(usize, usize)]| {
        let (level, upright) = group.split_at(group.partition_point(|(_, at)| *at < levels));
        let level: Vec<Rule> = level.iter().map(|(_, at)| rules.level[*at]).collect();
        let upright: Vec<Rule> = upright.iter().map(|(_, at)| rules.upright[at - levels]).collect();
        let uprights = upright.iter().map(|rule| Rect::new(rule.at, rule.from, rule.at, rule.to));
        let rect = Rect::around(level.iter().map(Rule::level_rect).chain(uprights));
        let is_parted = !between(&upright, rect.left + 6.0, rect.right - 6.0).is_empty();
        (is_parted && !level.is_empty()).then_some(Lattice { rect, rules })
    };
    let mut lattices: Vec<Lattice> =
        members.chunk_by(|one, other| one.0 == other.0).filter_map(lattice).collect();

    sort_by(&mut lattices, |lattice| lattice.rect.width() * lattice.rect.height());
    Ok(lattices)
}

/// Takes the table in a lattice out of `spans`, if there is one.
pub(crate) fn take(
    scene: &Scene,
    lattice: &Lattice,
    spans: &mut Vec<Span>,
) -> Result<Option<Table>> {
    scene.budget.spend((spans.len() + lattice.rules.len()) as u64)?;
    let rules = lattice.rules.within(lattice.rect.grown(REACH));
    let mut inside: Vec<Span> =
        spans.iter().filter(|span| lattice.rect.holds_center_of(span.rect)).copied().collect();
    scene.budget.spend(inside.iter().map(|span| span.work() + rules.upright.len() as u64).sum())?;
    let lines = lines(&mut inside);
    let inner = between(&rules.upright, lattice.rect.left + 6.0, lattice.rect.right - 6.0);
    // A title or a note may share the frame.
    let is_parted = |line: &Line| inner.iter().any(|rule| rule.covers(line.main.rect.center_y()));
    let is_title = |line: &Line| marker::starts_caption(scene.sheet, line);
    let is_row = |line: &Line| is_parted(line) || (line.spans.len() > 2 && !is_title(line));
    let (Some(first), Some(last)) = (lines.iter().position(is_row), lines.iter().rposition(is_row))
    else {
        return Ok(None);
    };
    let body: Vec<Span> = lines[first..=last].iter().flat_map(|line| line.spans).copied().collect();
    if is_chart(scene, lattice.rect, lines[first].size())? {
        return Ok(None);
    }
    let Some(grid) = Grid::new(scene, &body, &rules, true)? else { return Ok(None) };
    // The boxes of a form share few of their sides, and are better read line by line.
    let least_density = if grid.is_ragged { 0.5 } else { 0.2 };
    let mut table = grid.into_table();
    if table.full_rows() < 2 || table.density() < least_density || is_page_layout(scene, &table) {
        return Ok(None);
    }
    let area = Rect { top: table.rect.top, bottom: table.rect.bottom, ..lattice.rect };
    if goes_on_below(&table, lattice.rect, spans) {
        return Ok(None);
    }
    spans.retain(|span| {
        !(lattice.rect.holds_center_of(span.rect) && area.holds_center_of(span.rect))
    });
    table.take_rows_below(scene, spans)?;
    Ok(Some(table))
}

/// Whether the rules only part columns of running text, or the boxes of a page's design.
pub(super) fn is_page_layout(scene: &Scene, table: &Table) -> bool {
    let tall = |cell: &&Vec<Span>| {
        cell.len() > 20
            && Rect::around(cell.iter().map(|span| span.rect)).height() > 0.4 * scene.frame.height()
    };
    table.cells.iter().flatten().any(|cell| tall(&cell))
}

/// Whether only the head of a table is boxed, and its rows follow without upright rules.
fn goes_on_below(table: &Table, frame: Rect, spans: &[Span]) -> bool {
    let is_next = |span: &&Span| {
        (0.0..1.5 * span.size).contains(&(span.rect.center_y() - frame.bottom))
            && span.rect.overlap_x(frame) > 0.0
    };
    let next: Vec<&Span> = spans.iter().filter(is_next).collect();
    table.cells.len() <= 3
        && next.len() >= 3.max(table.width().div_ceil(2))
        && share(next, |span| span.rect.width() < frame.width() / 2.0) == 1.0
}
