//! One of the two files, as the lines and rows that are compared.

use satchel_compare::{Block, Cell, Place};
use satchel_document::Position;
use satchel_document::index::{Entry, Kind};
use satchel_io::Result;
use satchel_library::{Cells, Session, Subject, Text};
use satchel_markdown::{PlainText, plain_text, table_rows};
use satchel_tables::{Column, Rows, Table, formula::copied};
use std::rc::Rc;

type Visit<'a> = &'a mut dyn FnMut(Block) -> Result<()>;

/// A text, and for one of two workbooks its cells, which then stand for the text's tables.
pub(super) struct Version<'a> {
    text: Text,
    cells: Option<Cells<'a>>,
}

impl<'a> Version<'a> {
    pub fn of(session: &'a Session, subject: &Subject, by_cells: bool) -> Result<Self> {
        Ok(Self {
            text: subject.indexed_text(session)?,
            cells: by_cells.then(|| subject.cells(session)).transpose()?,
        })
    }

    pub fn blocks(&self, visit: Visit) -> Result<()> {
        let reader = self.text.reader()?;
        let mut place = Place::default();
        let mut header = None;
        for entry in self.text.entries(&reader, |_| true) {
            let entry = entry?;
            match entry.kind {
                Kind::Page | Kind::Slide => {
                    place.part = entry.page.map_or("".into(), |it| format!("page {it}").into())
                }
                Kind::Notice | Kind::Blank => {}
                Kind::Table if self.cells.is_some() => {}
                Kind::Table => {
                    rows(&entry, &reader.text(entry.span.clone())?, &place, &mut header, visit)?
                }
                kind => {
                    header = None;
                    lines(&entry, &reader.text(entry.span.clone())?, &place, visit)?;
                    if kind.heading_level().is_some() {
                        place.heading = entry.title.into();
                    }
                }
            }
        }
        let Some(cells) = &self.cells else { return Ok(()) };
        cells.catalog.tables.iter().try_for_each(|table| stored_rows(cells, table, visit))
    }
}

fn lines(entry: &Entry, markdown: &str, place: &Place, visit: Visit) -> Result<()> {
    let PlainText { text, links } = plain_text(entry.kind, markdown);
    for (index, line) in text.split('\n').enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let targets = links.iter().filter(|(at, target)| *at == index && target.contains(':'));
        let text = targets.fold(line.to_owned(), |text, (_, target)| format!("{text} ({target})"));
        let place = Place { line: ("line", entry.line + index as u64), ..place.clone() };
        visit(Block { place, cells: vec![text.into()], ..Block::default() })?;
    }
    Ok(())
}

/// A header that only repeats after a page's end is passed over.
fn rows(
    entry: &Entry,
    markdown: &str,
    place: &Place,
    header: &mut Option<Rc<[String]>>,
    visit: Visit,
) -> Result<()> {
    for (index, cells) in table_rows(markdown) {
        let is_header =
            header.is_none() || (index == 0 && entry.table_start == Some(entry.span.start));
        if is_header {
            let previous = header.replace(cells.as_slice().into());
            if previous.is_some_and(|previous| *previous == *cells) {
                continue;
            }
        }
        let place = Place { line: ("line", entry.line + index as u64), ..place.clone() };
        visit(Block {
            place,
            cells: cells.into_iter().map(Cell::from).collect(),
            header: header.clone(),
            is_header,
        })?;
    }
    Ok(())
}

fn stored_rows(cells: &Cells, table: &Table, visit: Visit) -> Result<()> {
    let file = cells.open()?;
    let sheet = cells.catalog.sheet_of(table).map_or("", |sheet| &sheet.name);
    let part: Rc<str> = format!("sheet {sheet:?}").into();
    let names: Rc<[String]> = table.columns.iter().map(|column| column.name.clone()).collect();
    let block = |row: u32, cells: Vec<Cell>, is_header: bool| Block {
        place: Place { part: part.clone(), line: ("row", u64::from(row) + 1), ..Place::default() },
        cells,
        header: Some(names.clone()),
        is_header,
    };

    let top = Position::parse_range(&table.place).map_or(0, |(first, _)| first.row);
    visit(block(top, names.iter().cloned().map(Cell::from).collect(), true))?;
    let mut rows = Rows::new(table.bytes.clone());
    while let Some(row) = rows.next(&*file)? {
        if row.standing.is_aside {
            continue;
        }
        let mut stored = row.cells().peekable();
        let cell = |column: &Column| {
            let cell = stored.next_if(|cell| cell.column == column.index);
            compared_cell(cell.unwrap_or_default(), row.number)
        };
        visit(block(row.number, table.columns.iter().map(cell).collect(), false))?;
    }
    Ok(())
}

/// A formula is compared as it would read in A1, so one that only moved with its row is the same.
fn compared_cell(cell: satchel_tables::Cell, row: u32) -> Cell {
    let satchel_tables::Cell { column, value, formula, .. } = cell;
    if formula.is_empty() {
        return value.to_string().into();
    }
    let in_a1 = copied(formula, Position { row, column }, Position::default());
    Cell { text: format!("{value} ({formula})"), key: format!("{value} {in_a1}") }
}
