//! Finds the tables that a file's tags declare.

use super::Table;
use crate::geometry::Rect;
use crate::scene::Scene;
use crate::statistics::share;
use crate::text::{Span, Word};
use satchel_io::Result;

/// A span in a tagged cell. Its table, row and cell are indices into the page's tags.
struct Member {
    table: u16,
    row: u16,
    cell: u16,
    /// Its position in the structure tree.
    order: u32,
    span: Span,
}

/// Takes the soundly tagged tables out of `spans`.
pub(crate) fn take(scene: &Scene, spans: &mut Vec<Span>) -> Result<Vec<Table>> {
    let member = |span: &Span| {
        let place = scene.structure.place(span.tag)?;
        let [table, row, cell] = place.cell?;
        Some(Member { table, row, cell, order: place.order, span: *span })
    };
    let mut members: Vec<Member> = Vec::new();
    for mut span in spans.iter().copied().filter(|span| member(span).is_some()) {
        let cell = |word: &Word| scene.structure.place(word.tag).and_then(|place| place.cell);
        let changes_cell = |pair: &[Word]| {
            cell(&pair[0]).is_some_and(|before| cell(&pair[1]).is_some_and(|after| after != before))
        };
        while let Some(at) = scene.sheet.words(&span).windows(2).position(changes_cell) {
            let (head, tail) = scene.sheet.split(&span, at + 1);
            members.extend(member(&head));
            span = tail;
        }
        members.extend(member(&span));
    }
    members.sort_by_key(|member| (member.table, member.order));
    let mut tables = Vec::new();
    for members in members.chunk_by(|one, other| one.table == other.table) {
        scene.budget.spend(spans.len() as u64)?;
        if let Some(table) = table(scene, members)? {
            let is_taken =
                |span: &Span| member(span).is_some_and(|it| it.table == members[0].table);
            let strays = spans
                .iter()
                .filter(|span| !is_taken(span) && table.rect.holds_center_of(span.rect));
            if strays.count() == 0 {
                spans.retain(|span| !is_taken(span));
                tables.push(table);
            }
        }
    }
    Ok(tables)
}

/// The table, if its rows run down the page and its cells fall into columns. Tags say nothing
/// of empty or spanning cells here, so the fullest rows show where the columns are.
fn table(scene: &Scene, members: &[Member]) -> Result<Option<Table>> {
    let bounds = |cell: &[Member]| Rect::around(cell.iter().map(|member| member.span.rect));
    let rows: Vec<Vec<&[Member]>> = members
        .chunk_by(|one, other| one.row == other.row)
        .map(|row| row.chunk_by(|one, other| one.cell == other.cell).collect())
        .collect();
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    if !super::is_plausible_size(rows.len(), width) {
        return Ok(None);
    }
    scene.budget.spend(8 * width as u64 * members.len() as u64)?;
    let column = |index: usize| {
        Rect::around(rows.iter().filter(|row| row.len() == width).map(|row| bounds(row[index])))
    };
    let columns: Vec<Rect> = (0..width).map(column).collect();
    let mut cells = vec![vec![Vec::new(); width]; rows.len()];
    for (row, slots) in rows.iter().zip(&mut cells) {
        for cell in row {
            let rect = bounds(cell);
            let overlap = |index: &usize| columns[*index].overlap_x(rect);
            let nearest = (0..width).max_by(|one, other| overlap(one).total_cmp(&overlap(other)));
            match (0..width).find(|index| overlap(index) > 0.0).or(nearest) {
                Some(index) if slots[index].is_empty() => {
                    slots[index].extend(cell.iter().map(|member| member.span))
                }
                _ => return Ok(None),
            }
        }
    }
    let table = Table::new(cells);
    let descends =
        share(rows.windows(2), |pair| bounds(pair[0][0]).top < bounds(pair[1][0]).bottom);
    let is_sound = table.full_rows() > 1
        && descends == 1.0
        && columns.windows(2).all(|pair| pair[0].right <= pair[1].left + 1.0)
        && !super::ruled::is_page_layout(scene, &table);
    Ok(is_sound.then_some(table))
}
