//! The steps from the spans of one frame to its parts in reading order.

use crate::columns::{self, Item};
use crate::flow::Flow;
use crate::geometry::sort_by;
use crate::parts::{self, Part};
use crate::scene::Scene;
use crate::sizes::Sizes;
use crate::table::ruled::{self, Lattice};
use crate::table::{Table, tagged, unruled};
use crate::text::{Line, Span, lines};
use satchel_document::{Area, Block, Style, Text};
use satchel_io::Result;

/// A level rule this long, in ems, ends the columns above it.
const DIVIDER: f32 = 8.0;

pub(crate) fn compose(
    scene: &Scene,
    mut spans: Vec<Span>,
    lattices: &[Lattice],
    sizes: &Sizes,
    body: f32,
) -> Result<Vec<Part>> {
    let mut tables = Vec::new();
    for lattice in lattices.iter().take_while(|_| !scene.is_over_work_limit()) {
        tables.extend(ruled::take(scene, lattice, &mut spans)?);
    }
    tables.extend(tagged::take(scene, &mut spans)?);

    let mut items: Vec<Item> = spans.into_iter().map(Item::Text).collect();
    items.extend(tables.iter().enumerate().map(|(index, table)| Item::Table(table.rect, index)));
    let dividers = scene.rules.level.iter().filter(|rule| rule.length() > DIVIDER * body);
    items.extend(dividers.map(|rule| Item::Rule(rule.level_rect())));

    let mut tables: Vec<Option<Table>> = tables.into_iter().map(Some).collect();
    let mut flow = Flow::new(scene, sizes, body);
    for region in columns::regions(scene, items)? {
        let take = |item: &Item| {
            if let Item::Table(_, index) = item { tables[*index].take() } else { None }
        };
        let found = region.iter().filter_map(take).collect();
        read_column(scene, &mut flow, region.iter().filter_map(Item::span).collect(), found)?;
    }
    parts::follow_tags(&mut flow.parts, scene.structure);
    Ok(parts::mend(flow.parts, scene.vocabulary))
}

/// Reads the text of a column, with the tables that were found in it in their places.
fn read_column(
    scene: &Scene,
    flow: &mut Flow,
    mut spans: Vec<Span>,
    mut tables: Vec<Table>,
) -> Result<()> {
    sort_by(&mut tables, |table| table.rect.top);
    let lines = lines(&mut spans);
    flow.enter(&lines);
    let mut rest = &lines[..];
    for table in tables.into_iter().map(Some).chain([None]) {
        let limit = table.as_ref().map_or(f32::MAX, |table| table.rect.center_y());
        let (above, below) = rest.split_at(rest.partition_point(|line| line.baseline() < limit));
        let mut next = 0;
        for (range, table) in unruled::find(scene, above)? {
            flow.read(&above[next..range.start])?;
            flow.parts.push(table_part(scene, table));
            next = range.end;
        }
        flow.read(&above[next..])?;
        flow.parts.extend(table.map(|table| table_part(scene, table)));
        rest = below;
    }
    Ok(())
}

/// A footer is only a line, whatever it looks like.
pub(crate) fn footer_part(scene: &Scene, line: &Line) -> Part {
    let mut text = Text::new();
    scene.write_line(line.spans, Style::PLAIN, &mut text);
    Part::new(scene, Block::body(text), [line.spans])
}

fn table_part(scene: &Scene, table: Table) -> Part {
    let mut part = Part::new(scene, Block::Rule, table.rows());
    let rows = table.into_rows(scene);
    // An empty head stands nowhere.
    let added = rows.len().saturating_sub(part.origin.areas.len());
    part.origin.areas.splice(..0, vec![Area::default(); added]);
    Part { block: Block::Table(rows), ..part }
}
