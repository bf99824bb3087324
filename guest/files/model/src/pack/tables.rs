//! What stands for a table that is too long to send: its columns and its first rows.

use satchel_io::{Result, abridged};
use satchel_library::{Cells, Session, Subject, caveat_line, unless_fault};
use satchel_markdown::pipe_row;
use satchel_tables::{Rows, Table};

// A card only has to show enough to write a query from.
const MAX_TABLES: usize = 12;
const MAX_COLUMNS: usize = 40;
const FIRST_ROWS: usize = 5;
const VALUE_BYTES: usize = 80;

/// None unless the file is tables, and the model can query them.
pub(super) fn details(session: &Session, subject: &Subject) -> Result<Option<String>> {
    if !subject.has_cells() || subject.mime_type == media::JSON || !session.settings.can_query() {
        return Ok(None);
    }
    subject.memo(session, "table card").recall_or(|| {
        let described = subject.cells(session).and_then(|cells| describe(subject, &cells));
        Ok(unless_fault(described)?.ok().flatten())
    })
}

fn describe(subject: &Subject, cells: &Cells) -> Result<Option<String>> {
    let (tables, key) = (&cells.catalog.tables, &subject.address.key);
    let mut text = format!(
        "{}\n\nTo add up, filter or join its rows, use query_upload (upload \"{key}\"). Its tables:",
        caveat_line(&cells.caveats())
    );
    // The largest tables, in the file's order.
    let mut shown: Vec<_> = tables.iter().enumerate().collect();
    shown.sort_by_key(|(_, table)| std::cmp::Reverse(table.rows));
    shown.truncate(MAX_TABLES);
    shown.sort_by_key(|(index, _)| *index);
    for (index, table) in shown {
        let line = table.describe(&cells.full_name(&subject.name, index), MAX_COLUMNS);
        text += &format!("\n\n{line}\n\n{}", first_rows(cells, table)?.trim_end());
    }
    if let Some(more @ 1..) = tables.len().checked_sub(MAX_TABLES) {
        text += &format!("\n\nIt has {more} smaller tables too.");
    }
    Ok((!tables.is_empty()).then_some(text))
}

/// With the values that a query would find.
fn first_rows(cells: &Cells, table: &Table) -> Result<String> {
    let columns = &table.columns[..table.columns.len().min(MAX_COLUMNS)];
    let mut text =
        pipe_row(columns.iter().map(|it| &it.name)) + &pipe_row(columns.iter().map(|_| "---"));
    let file = cells.open()?;
    let mut rows = Rows::new(table.bytes.clone());
    let mut count = 0;
    while count < FIRST_ROWS
        && let Some(row) = rows.next(&*file)?
    {
        if row.standing.is_aside {
            continue;
        }
        count += 1;
        text += &pipe_row(columns.iter().map(|column| {
            let value =
                row.cells().find(|cell| cell.column == column.index).unwrap_or_default().value;
            let text =
                column.read(value).map_or_else(|| value.to_string(), |typed| typed.to_string());
            abridged(&text, VALUE_BYTES)
        }));
    }
    Ok(text)
}
