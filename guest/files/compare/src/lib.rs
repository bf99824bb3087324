//! What changed between two files: by block, and then by word or by cell.
//!
//! Each file is read three times: for the headers of its tables, for a hash of each block, and for
//! the few blocks whose hashes differ. So memory goes to what changed, and not to what stayed.

mod align;
mod columns;
mod prose;
mod rows;
mod words;

use align::{Differing, MovedRows, align};
use columns::Projection;
use satchel_io::{Limits, Result};
use satchel_markdown::escape;
use std::rc::Rc;

/// Of a heading, a column's name or a row's first cell, which only say where a change is.
const MAX_LABEL_BYTES: usize = 60;

/// A line of text, or a row of a table. Wherever two files are an array, the old one comes first.
#[derive(Clone, Default)]
pub struct Block {
    pub place: Place,
    /// A line has one.
    pub cells: Vec<Cell>,
    /// Of its table. A header is a row too.
    pub header: Option<Rc<[String]>>,
    pub is_header: bool,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    /// If not empty, it is compared in place of the text.
    pub key: String,
}

#[derive(Clone, Default)]
pub struct Place {
    /// Such as `page 3` or `sheet "Q1"`.
    pub part: Rc<str>,
    /// `line` or `row`, and its number.
    pub line: (&'static str, u64),
    pub heading: Rc<str>,
}

/// Shows each of a file's blocks to a visitor.
pub type Blocks<'a> = &'a dyn Fn(&mut dyn FnMut(Block) -> Result<()>) -> Result<()>;

#[derive(Default)]
pub struct Comparison {
    /// In the order of the second file.
    pub changes: Vec<String>,
    /// Blocks that differ, but lie past what could be held.
    pub unseen: usize,
}

/// Changes, each with the index in the second file by which it is sorted.
type Changes = Vec<(usize, String)>;

pub fn compare(before: Blocks, after: Blocks, limits: &Limits) -> Result<Comparison> {
    let projection = Projection::between(before, after)?;
    let Differing { blocks, unseen, moved_rows } = align([before, after], &projection, limits)?;
    let mut changes = Changes::from_iter(projection.changes.iter().map(|it| (0, it.clone())));
    let [(old_rows, old_lines), (new_rows, new_lines)] =
        blocks.map(|all| all.into_iter().partition::<Vec<_>, _>(|it| it.block.header.is_some()));
    prose::describe(old_lines, new_lines, &mut changes);
    rows::describe(&old_rows, &new_rows, &mut changes);
    if let Some(MovedRows { count, index, place }) = moved_rows {
        let rows = if count == 1 { "1 row".into() } else { format!("{count} rows, the first") };
        changes.push((index, format!("Moved, and otherwise the same: {rows} to {place}")));
    }
    changes.sort_by_key(|(index, _)| *index);
    Ok(Comparison { changes: changes.into_iter().map(|(_, change)| change).collect(), unseen })
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self { text, key: String::new() }
    }
}

impl Cell {
    /// What is compared: its words, with straight quotes and plain hyphens.
    fn words(&self) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
        let compared = if self.key.is_empty() { &self.text } else { &self.key };
        compared.split_whitespace().map(words::as_typed)
    }

    fn is_like(&self, other: &Self) -> bool {
        self.words().eq(other.words())
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { part, line: (unit, number), heading } = self;
        write!(f, "{part}{}{unit} {number}", if part.is_empty() { "" } else { ", " })?;
        if heading.is_empty() {
            Ok(())
        } else {
            write!(f, ", under \"{}\"", abridged(heading, MAX_LABEL_BYTES))
        }
    }
}

/// The start of a text, escaped for Markdown.
fn abridged(text: &str, max_bytes: usize) -> String {
    escape(&satchel_io::abridged(text, max_bytes))
}
