//! Excel workbooks.

mod book;
mod cell;
mod rows;
mod styles;
mod values;

pub use rows::Rows;

use crate::document::{Document, typed_columns};
use crate::text::plain;
use book::Book;
use cell::{Cell, Content};
use satchel_document::{Block, Role, Run, Style, Text};
use satchel_io::{Error, Result, SinkWriter};

/// A sheet for each table, named by the heading above it. All other text goes on a last one.
pub fn write(document: &Document, out: &mut SinkWriter) -> Result<String> {
    if document.tables().next().is_none() {
        return Err(Error::invalid_argument("A workbook needs a pipe table in the Markdown."));
    }
    let (mut book, mut heading, mut others) = (Book::new(out), "", Vec::new());
    for block in &document.blocks {
        match block {
            Block::Table(rows) => {
                let columns = typed_columns(rows);
                let header: Vec<_> =
                    rows[0].iter().map(|it| plain(&it.content, document)).collect();
                let cells = |row: &satchel_document::Row| {
                    let cell = |(it, column): (&satchel_document::Cell, _)| {
                        let text = plain(&it.content, document);
                        styled(values::of_text(text, column), &it.content)
                    };
                    row.iter().zip(&columns).map(cell).collect::<Vec<_>>()
                };
                let rows: Vec<_> = rows[1..].iter().map(cells).collect();
                book.begin_sheet(std::mem::take(&mut heading), Some(&header), &rows)?;
            }
            Block::Paragraph(role, text) => {
                let mut line = Text::new();
                role.append(text, &mut line);
                let is_heading = matches!(role, Role::Heading { .. });
                heading = if is_heading { text.as_str() } else { heading };
                others.push((is_heading, plain(&line, document).trim().to_owned()));
            }
            _ => {}
        }
    }
    others.extend(
        (1..)
            .zip(&document.notes)
            .map(|(number, (_, it))| (false, format!("[{number}] {}", plain(it, document)))),
    );
    let mut remarks = String::new();
    if others.iter().any(|(is_heading, _)| !is_heading) {
        let line = |(is_bold, text)| vec![Cell { is_bold, ..Content::Text(text).into() }];
        book.begin_sheet("Notes", None, &others.into_iter().map(line).collect::<Vec<_>>())?;
        remarks += " The text outside the tables is on its last sheet.";
    }
    if !document.pictures.is_empty() {
        remarks += " Its pictures are left out.";
    }
    book.finish(document.title()).map(|()| remarks)
}

fn styled(cell: Cell, text: &Text) -> Cell {
    let link = text.runs().find_map(|(_, run)| match run {
        Run::Styled { link, .. } => link.as_deref().map(String::from),
        _ => None,
    });
    Cell { is_bold: !text.is_blank() && text.is_all(Style::BOLD), link, ..cell }
}
