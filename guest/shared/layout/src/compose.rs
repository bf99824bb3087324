//! The steps from the spans of one frame to its parts in reading order.

use crate::columns::{self, Item};
use crate::flow::{Flow, marker};
use crate::geometry::{Rect, sort_by};
use crate::parts::{self, Part};
use crate::running_text;
use crate::scene::Scene;
use crate::sizes::Sizes;
use crate::table::lattice::Lattice;
use crate::table::{OpenTable, Table, chart, ruled, tagged, unruled};
use crate::text::{Line, Span, lines};
use satchel_document::{Area, Block, Role, Style, Text};
use satchel_io::Result;

/// A horizontal rule this long, in ems, ends the columns above it.
const DIVIDER: f32 = 8.0;
/// So many short paragraphs, such as "Continued", may stand between a table and the page's edge.
const MAX_PARTS_BETWEEN: usize = 2;
const MAX_BYTES_BETWEEN: usize = 100;

/// Follows the table that may run from one page on to the next.
struct Tables {
    /// That of the page before, until another has been read.
    carried: Option<OpenTable>,
    /// The last on this page, with the number of parts up to its end.
    last: Option<(OpenTable, usize)>,
}

/// The parts of one frame in reading order. `carried` is the table that the page before ended in,
/// and the second result is the one that this page ends in.
pub(crate) fn compose(
    scene: &Scene,
    mut spans: Vec<Span>,
    lattices: &[Lattice],
    panels: &[Rect],
    sizes: &Sizes,
    body: f32,
    carried: Option<OpenTable>,
) -> Result<(Vec<Part>, Option<OpenTable>)> {
    let mut tables = chart::take(scene, &mut spans)?;
    for lattice in lattices.iter().take_while(|_| !scene.is_over_work_limit()) {
        tables.extend(ruled::take(scene, lattice, &mut spans)?);
    }
    tables.extend(tagged::take(scene, &mut spans)?);

    let mut items: Vec<Item> = spans.into_iter().map(Item::Text).collect();
    items.extend(tables.iter().enumerate().map(|(index, table)| Item::Table(table.rect, index)));
    let dividers = scene.rules.horizontal.iter().filter(|rule| rule.length() > DIVIDER * body);
    items.extend(dividers.map(|rule| Item::Rule(rule.horizontal_rect())));

    let mut tables: Vec<Option<Table>> = tables.into_iter().map(Some).collect();
    let (mut flow, mut open) = (Flow::new(scene, sizes, body), Tables { carried, last: None });
    for region in columns::regions(scene, items, panels)? {
        let take = |item: &Item| {
            if let Item::Table(_, index) = item { tables[*index].take() } else { None }
        };
        let found = region.iter().filter_map(take).collect();
        read_column(scene, &mut flow, Item::spans(&region), found, &mut open)?;
    }
    let last = open.last.filter(|(_, end)| are_asides(&flow.parts[*end..]));
    parts::follow_tags(&mut flow.parts, scene.structure);
    Ok((
        running_text::join_cut_paragraphs(flow.parts, scene.vocabulary),
        last.map(|(table, _)| table),
    ))
}

/// Reads the text of a column, with the tables that were found in it in their places.
fn read_column(
    scene: &Scene,
    flow: &mut Flow,
    mut spans: Vec<Span>,
    mut tables: Vec<Table>,
    open: &mut Tables,
) -> Result<()> {
    sort_by(&mut tables, |table| table.rect.top);
    let lines = lines(&mut spans);
    flow.enter(&lines);
    let mut rest = &lines[..];
    let carried = open.carried.as_ref().filter(|_| flow.parts.is_empty() && tables.is_empty());
    if let Some((count, table)) = carried.and_then(|carried| carried.last_rows(scene, rest)) {
        open.add(scene, table, &mut flow.parts);
        rest = &rest[count..];
    }
    // Each table with the lines between it and the one before.
    let mut pieces: Vec<(&[Line], Table)> = Vec::new();
    let mut last = &rest[..0];
    for table in tables.into_iter().map(Some).chain([None]) {
        let limit = table.as_ref().map_or(f32::MAX, |table| table.rect.center_y());
        let (above, below) = rest.split_at(rest.partition_point(|line| line.baseline() < limit));
        let mut next = 0;
        for (range, table) in unruled::find(scene, above)? {
            add_piece(scene, &mut pieces, &above[next..range.start], table)?;
            next = range.end;
        }
        match table {
            Some(table) => add_piece(scene, &mut pieces, &above[next..], table)?,
            None => last = &above[next..],
        }
        rest = below;
    }
    for (before, table) in pieces {
        flow.read(before)?;
        open.add(scene, table, &mut flow.parts);
    }
    flow.read(last)
}

/// Joins a table to the one above it if they are one. Otherwise adds it to `pieces`, with any of
/// the lines `before` it that are its header.
fn add_piece<'a>(
    scene: &Scene,
    pieces: &mut Vec<(&'a [Line<'a>], Table)>,
    before: &'a [Line<'a>],
    table: Table,
) -> Result<()> {
    if let Some((_, above)) = pieces.last_mut().filter(|_| !scene.is_over_work_limit())
        && let Some(joined) = above.joined(scene, before, &table)?
    {
        *above = joined;
    } else {
        let (table, count) = table.with_heads(scene, before)?.unwrap_or((table, 0));
        pieces.push((&before[..before.len() - count], table));
    }
    Ok(())
}

/// A footer is only a line, whatever it looks like.
pub(crate) fn footer_part(scene: &Scene, line: &Line) -> Part {
    let mut text = Text::new();
    scene.write_line(line.spans, Style::PLAIN, &mut text);
    Part::new(scene, Block::body(text), [line.spans])
}

impl Tables {
    fn add(&mut self, scene: &Scene, mut table: Table, parts: &mut Vec<Part>) {
        let mut part = Part::new(scene, Block::Rule, table.rows());
        let carried = self.carried.take().filter(|_| are_asides(parts));
        let continued =
            carried.and_then(|mut open| Some((open.carry_on(scene, &mut table)?, open)));
        let (rows, open) = continued.unwrap_or_else(|| {
            let rows = table.write(scene);
            let open = OpenTable::new(scene, &table, rows.first().cloned().unwrap_or_default());
            (rows, open)
        });
        // A header that is empty, or repeated from the page before, has no place on this page.
        let added = rows.len().saturating_sub(part.origin.areas.len());
        part.origin.areas.splice(..0, vec![Area::default(); added]);
        parts.push(Part { block: Block::Table(rows), ..part });
        self.last = Some((open, parts.len()));
    }
}

/// Whether these parts are so slight, as "Continued" is, that a table may go on past them.
fn are_asides(parts: &[Part]) -> bool {
    let is_aside = |part: &Part| match &part.block {
        Block::Paragraph(Role::Body, text) => {
            text.as_str().len() <= MAX_BYTES_BETWEEN && !marker::is_caption(text.as_str())
        }
        _ => false,
    };
    parts.len() <= MAX_PARTS_BETWEEN && parts.iter().all(is_aside)
}
