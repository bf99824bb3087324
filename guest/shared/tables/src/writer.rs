//! Writes a file of cells.

use crate::catalog::MAX_CATALOG_BYTES;
use crate::open_table::OpenTable;
use crate::profile::Conventions;
use crate::{Catalog, Cell, MARK, Merge, Row, Sheet, Standing, Table};
use satchel_io::{Error, Result, SinkWriter};

/// A range of a few cells costs a read of about this much.
const PART_BYTES: u64 = 1 << 20;
/// The catalog takes no more tables or merges past this, so that the rest of it still fits.
const FULL_CATALOG_BYTES: usize = MAX_CATALOG_BYTES * 2 / 3;
/// About what a sheet and a merge take in the catalog's JSON.
const SHEET_BYTES: usize = 200;
const MERGE_BYTES: usize = 56;
/// A byte of a name takes no more in JSON, as `\u0001` does.
const JSON_ESCAPE_BYTES: usize = 6;
/// These two keep the caveats to a few kilobytes of the catalog.
const MAX_CAVEATS: usize = 20;
const MAX_CAVEAT_BYTES: usize = 400;

pub struct CellWriter {
    out: SinkWriter,
    catalog: Catalog,
    catalog_bytes: usize,
    open: Option<OpenTable>,
    /// Of the tables so far.
    conventions: Conventions,
    cells: Vec<u8>,
    head: Vec<u8>,
}

impl CellWriter {
    pub fn new(out: SinkWriter) -> Self {
        let (catalog, conventions, cells, head) = Default::default();
        Self { out, catalog, catalog_bytes: 0, open: None, conventions, cells, head }
    }

    /// The bytes written so far.
    pub fn size(&self) -> u64 {
        self.out.size()
    }

    pub fn begin_sheet(&mut self, name: &str, is_hidden: bool) -> Result<()> {
        self.end_table()?;
        self.grow_catalog(SHEET_BYTES + JSON_ESCAPE_BYTES * name.len())?;
        self.catalog.sheets.push(Sheet { name: name.into(), is_hidden, ..Sheet::default() });
        Ok(())
    }

    /// Reads a number such as `1,234` with a decimal comma, unless other values speak against that.
    pub fn expect_decimal_comma(&mut self) {
        self.conventions.decimals[1] += 1;
    }

    /// The next row is its first. In a sheet, `place` is left empty and becomes its range.
    pub fn begin_table(&mut self, place: &str) -> Result<()> {
        self.end_table()?;
        let (sheet, start) = (self.catalog.sheets.len().checked_sub(1), self.out.size());
        let table = Table { sheet, place: place.into(), bytes: start..start, ..Table::default() };
        self.open = Some(OpenTable::new(table));
        Ok(())
    }

    /// Names the next column of a table that has no header. Call it before the first row.
    pub fn add_column(&mut self, name: &str) {
        if let Some(open) = &mut self.open {
            open.add_column(name);
        }
    }

    pub fn merge(&mut self, merge: Merge) {
        if self.grow_catalog(MERGE_BYTES).is_err() {
            return self.caveat("Some merged cells count for their first row only.");
        }
        if let Some(sheet) = self.catalog.sheets.last_mut() {
            sheet.merges.push(merge);
        }
    }

    pub fn caveat(&mut self, sentence: &str) {
        let caveats = &mut self.catalog.caveats;
        let end = sentence.floor_char_boundary(MAX_CAVEAT_BYTES);
        if caveats.len() < MAX_CAVEATS && !caveats.iter().any(|it| *it == sentence[..end]) {
            caveats.push(sentence[..end].into());
        }
    }

    /// `cells` are in the order of their columns, and leave out the empty ones.
    pub fn row<'a>(
        &mut self,
        number: u32,
        standing: Standing,
        cells: impl Iterator<Item = Cell<'a>> + Clone,
    ) -> Result<()> {
        let (offset, mut width) = (self.out.size(), 0);
        self.cells.clear();
        for cell in cells.clone() {
            cell.encode(&mut self.cells);
            width = cell.column + 1;
        }
        let mut row = Row { number, standing, cells: &self.cells };
        match self.open.as_mut().filter(|_| !standing.is_aside) {
            Some(open) => row.standing = open.add(offset, row, cells),
            None => row.standing.is_aside = true,
        }
        self.head.clear();
        row.encode_head(&mut self.head);
        self.out.put(&self.head)?;
        self.out.put(&self.cells)?;
        let Some(sheet) = self.catalog.sheets.last_mut() else { return Ok(()) };
        let (end, next) = (self.out.size(), number.saturating_add(1));
        sheet.width = sheet.width.max(width);
        match sheet.parts.last_mut().filter(|(bytes, _)| offset - bytes.start < PART_BYTES) {
            Some((bytes, rows)) => {
                (bytes.end, *rows) = (end, rows.start.min(number)..rows.end.max(next))
            }
            None => sheet.parts.push((offset..end, number..next)),
        }
        Ok(())
    }

    pub fn end_table(&mut self) -> Result<()> {
        let Some(open) = self.open.take().filter(|open| !open.is_empty()) else { return Ok(()) };
        let table = open.finish(self.out.size(), &mut self.conventions);
        self.grow_catalog(serde_json::to_string(&table).map_or(0, |json| json.len()))?;
        self.catalog.tables.push(table);
        Ok(())
    }

    /// Makes the file appear. After an error, it has what came before that.
    pub fn finish(mut self) -> Result<()> {
        if let Err(error) = self.end_table() {
            self.caveat(&error.message);
        }
        let start = self.out.size();
        self.out.put(&serde_json::to_vec(&self.catalog).unwrap_or_default())?;
        self.out.put([start.to_le_bytes(), MARK].as_flattened())?;
        self.out.finish().map(drop)
    }

    fn grow_catalog(&mut self, bytes: usize) -> Result<()> {
        if self.catalog_bytes + bytes > FULL_CATALOG_BYTES {
            return Err(Error::limit_exceeded("The file has more tables than can be queried."));
        }
        self.catalog_bytes += bytes;
        Ok(())
    }
}
