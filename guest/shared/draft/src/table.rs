//! Tables that are too long to hold, row by row.

use crate::Draft;
use satchel_document::{Cell, CellText, Origin, Row, Text};
use satchel_io::Result;

#[derive(Default)]
pub(crate) struct OpenTable {
    columns: usize,
    header: Option<Row>,
}

impl Draft<'_> {
    /// The next row is the header of a new table. `columns` is its width as far as that is known.
    pub fn begin_table(&mut self, columns: usize) -> Result<()> {
        self.table = OpenTable { columns, header: None };
        self.end_block()
    }

    /// Adds a row of `width` cells. A table can neither grow nor be interrupted, so after a wider
    /// row or another block it starts again under its header.
    #[inline]
    pub fn table_row<'c>(
        &mut self,
        width: usize,
        cells: impl Iterator<Item = Cell<CellText<'c>>>,
        origin: &Origin,
    ) -> Result<()> {
        self.part.count_cells(width);
        let Self { table, out, .. } = self;
        if width > table.columns || !out.is_inside_table() {
            table.columns = table.columns.max(width);
            out.begin_table(table.columns)?;
            let Some(header) = &table.header else {
                let header = table.header.insert(cells.map(|cell| cell.map(Text::from)).collect());
                return out.row(header.iter().map(Cell::borrowed), origin);
            };
            out.row(header.iter().map(Cell::borrowed), &Origin::NONE)?;
        }
        out.row(cells, origin)
    }

    /// Adds rows that were held.
    pub fn table_rows(&mut self, rows: &[Row]) -> Result<()> {
        let write =
            |row: &Row| self.table_row(row.len(), row.iter().map(Cell::borrowed), &Origin::NONE);
        rows.iter().try_for_each(write)
    }

    /// The rows that follow have one more column, at this place.
    pub fn insert_column(&mut self, index: usize, head: Text) {
        if let Some(header) = self.table.header.as_mut().filter(|header| index <= header.len()) {
            header.insert(index, Cell::new(head));
        }
    }
}
