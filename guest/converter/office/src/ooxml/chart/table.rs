//! Lays a chart's series out as the columns of a table, after those of their categories.

use super::Series;
use super::points::Points;
use crate::flow::Flow;
use satchel_document::{Cell, Row, Text};
use satchel_io::Result;
use std::collections::BTreeSet;

struct Column<'a> {
    name: String,
    points: &'a Points,
    /// Whether each point holds until the next, as that of an outer category does.
    is_spanning: bool,
}

pub(super) fn rows(group: &[Series], flow: &mut Flow) -> Result<Vec<Row>> {
    let column = |name: &str, points| Column { name: name.into(), points, is_spanning: false };
    let levels = group.iter().take(1).flat_map(|first| first.categories.iter().enumerate().rev());
    let mut columns: Vec<_> = levels
        .map(|(level, points)| Column { is_spanning: level > 0, ..column("", points) })
        .collect();
    for Series { name, values, sizes, .. } in group {
        columns.push(column(name, values));
        columns.extend((!sizes.is_empty()).then(|| column(format!("{name} (size)").trim(), sizes)));
    }
    let indices: BTreeSet<_> = columns.iter().flat_map(|column| column.points.keys()).collect();
    let mut rows =
        vec![columns.iter().map(|column| Cell::new(Text::from(&*column.name))).collect()];
    for &index in indices {
        let cell = |column: &Column| {
            let first = if column.is_spanning { 0 } else { index };
            let point = column.points.range(first..=index).next_back();
            Cell::new(Text::from(point.map_or("", |(_, point)| &point.shown)))
        };
        let row: Row = columns.iter().map(cell).collect();
        flow.hold(row.iter().map(|cell| size_of::<Cell>() + cell.content.as_str().len()).sum())?;
        rows.push(row);
    }
    Ok(rows)
}
