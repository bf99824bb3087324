//! `compare_uploads`.

use crate::{Input, Reply, max_answer_bytes};
use satchel_compare::{Block, Cell, Comparison, Place, compare};
use satchel_document::Position;
use satchel_document::index::{Entry, Kind};
use satchel_io::{Error, Result, flag};
use satchel_library::{Cells, Session, Subject, Text, caveat_line};
use satchel_markdown::{PlainText, plain_text, table_rows};
use satchel_tables::{Rows, formula::copied};
use std::rc::Rc;

type Visit<'a> = &'a mut dyn FnMut(Block) -> Result<()>;

/// A text, and for one of two workbooks its cells, which then stand for the text's tables.
struct Version<'a> {
    text: Text,
    cells: Option<Cells<'a>>,
}

pub(crate) fn run(input: &Input) -> Result<Reply> {
    let (session, old, new) = (input.session, input.subject()?, input.subject_named("with")?);
    if old.address.key == new.address.key {
        return Err(Error::invalid_argument(
            "Both are the same upload. Give the ids of two; list_uploads has them.",
        ));
    }
    let names = format!("from {} to {}", old.name, new.name);
    if old.sha256().is_some()
        && old.sha256() == new.sha256()
        && old.address.pages == new.address.pages
    {
        return Ok(format!("Nothing changed {names}: they have the same bytes.").into());
    }
    let by_cells =
        [&old, &new].iter().all(|it| it.has_cells() && media::is_workbook(&it.mime_type));
    let (before, after) =
        (Version::of(session, &old, by_cells)?, Version::of(session, &new, by_cells)?);
    let Comparison { changes, unseen } =
        compare(&|visit| before.blocks(visit), &|visit| after.blocks(visit), session.limits())?;

    let mut text = match changes.len() {
        0 if unseen == 0 => format!("No text changed {names}."),
        1 => format!("1 change {names}:"),
        count => format!("{count} changes {names}:"),
    };
    let start = input.cursor()? as usize;
    for (index, change) in changes.iter().enumerate().skip(start) {
        if index > start && text.len() + change.len() > max_answer_bytes(session) {
            text += &format!("\n[More follow. Call again with \"cursor\": {index}.]");
            break;
        }
        let end = change.floor_char_boundary(max_answer_bytes(session));
        text +=
            &format!("\n- {}{}", &change[..end], if end < change.len() { "… (cut)" } else { "" });
    }
    if unseen > 0 {
        text += &format!(
            "\n[Too much differs to list it all: {unseen} later lines and rows are left out.]"
        );
    }
    for subject in [&old, &new] {
        let mut caveats = subject.caveats(&[flag::EMBEDDED_IMAGES]);
        caveats +=
            if subject.links_to_members { " The files inside it are not compared." } else { "" };
        text += &if caveats.is_empty() {
            caveats
        } else {
            caveat_line(&format!("{}:{caveats}", subject.name))
        };
    }
    Ok((text + "\n[Pictures and formatting are not compared.]").into())
}

impl<'a> Version<'a> {
    fn of(session: &'a Session, subject: &Subject, by_cells: bool) -> Result<Self> {
        Ok(Self {
            text: subject.indexed_text(session)?,
            cells: by_cells.then(|| subject.cells(session)).transpose()?,
        })
    }

    fn blocks(&self, visit: Visit) -> Result<()> {
        let (reader, mut place, mut header) = (self.text.reader()?, Place::default(), None);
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
                    place.heading = if kind.heading_level().is_some() {
                        entry.title.into()
                    } else {
                        place.heading
                    };
                }
            }
        }
        self.cells.iter().try_for_each(|cells| stored_rows(cells, visit))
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
        if is_header && header.replace(cells.as_slice().into()).is_some_and(|last| *last == *cells)
        {
            continue;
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

/// A formula that only moved with its row is the same.
fn stored_rows(cells: &Cells, visit: Visit) -> Result<()> {
    for table in &cells.catalog.tables {
        let (file, mut rows) = (cells.open()?, Rows::new(table.bytes.clone()));
        let part: Rc<str> =
            format!("sheet {:?}", cells.catalog.sheet_of(table).map_or("", |it| &it.name)).into();
        let place = |row: u32| Place {
            part: part.clone(),
            line: ("row", u64::from(row) + 1),
            ..Place::default()
        };
        let names: Rc<[String]> = table.columns.iter().map(|column| column.name.clone()).collect();
        let (top, header) =
            (Position::parse_range(&table.place).map_or(0, |it| it.0.row), Some(names.clone()));
        visit(Block {
            place: place(top),
            cells: names.iter().cloned().map(Cell::from).collect(),
            header: header.clone(),
            is_header: true,
        })?;
        while let Some(row) = rows.next(&*file)? {
            let mut stored = row.cells().peekable();
            let cell = |column: &satchel_tables::Column| match stored
                .next_if(|it| it.column == column.index)
            {
                Some(it) if !it.formula.is_empty() => {
                    let moved = copied(
                        it.formula,
                        Position { row: row.number, column: it.column },
                        Position::default(),
                    );
                    Cell {
                        text: format!("{} ({})", it.value, it.formula),
                        key: format!("{} {moved}", it.value),
                    }
                }
                other => other.unwrap_or_default().value.to_string().into(),
            };
            if !row.standing.is_aside {
                let cells = table.columns.iter().map(cell).collect();
                visit(Block {
                    place: place(row.number),
                    cells,
                    header: header.clone(),
                    is_header: false,
                })?;
            }
        }
    }
    Ok(())
}
