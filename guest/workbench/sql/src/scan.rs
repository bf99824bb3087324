//! A table in a file of cells, as a virtual table.

use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::vtab::{self, Context, IndexInfo, VTab, VTabConnection, VTabCursor};
use rusqlite::{Connection, ffi};
use satchel_io::{QueryTable, Result, Source};
use satchel_sqlite::note_failure;
use satchel_tables::{
    Catalog, CellCursor, Column, Field, Kind, Merge, Rows, Table, Typed, Value, damaged_copy,
};
use std::{cell::Cell, collections::BTreeMap, ffi::c_int, rc::Rc};

/// SQLite allows no more columns.
const MAX_FIELDS: usize = 2000;

pub struct Scanned {
    pub name: String,
    pub table: Table,
    fields: Vec<(Field, String, Kind)>,
    /// For the columns that have any, in the order of their rows.
    merges: Vec<(usize, Vec<Merge>)>,
    file: Box<dyn Source>,
}

impl Scanned {
    pub fn open(QueryTable { name, index, file }: QueryTable) -> Result<Self> {
        let catalog = Catalog::of(&*file)?.ok_or_else(damaged_copy)?;
        let table = catalog.tables.get(index as usize).ok_or_else(damaged_copy)?.clone();
        let mut all = catalog.sheet_of(&table).map_or(Vec::new(), |sheet| sheet.merges.clone());
        all.sort();
        // A merged number counts once, but a label is that of each row beside it.
        let merges_of = |(at, column): (usize, &Column)| {
            let is_label = matches!(column.kind, Kind::Text | Kind::Date);
            let own = all.iter().filter(|it| is_label && it.column == column.index);
            (at, own.copied().collect::<Vec<_>>())
        };
        let merges = table.columns.iter().take(MAX_FIELDS).enumerate().map(merges_of);
        let merges = merges.filter(|(_, own)| !own.is_empty());
        Ok(Self { name, fields: table.fields(), merges: merges.collect(), table, file })
    }

    /// Makes the table known to SQLite, as a view of a virtual table. SQLite builds no index on a
    /// virtual table, and would read it anew for each row of a join. It does build one on a
    /// subquery, and the `LIMIT` keeps it from flattening the view's subquery away.
    pub fn attach(self: &Rc<Self>, connection: &Connection, number: usize) -> rusqlite::Result<()> {
        let module = format!("satchel_scan_{number}");
        let scan = vtab::eponymous_only_module::<Scan>();
        connection.create_module(&*module, scan, Some(Rc::clone(self)))?;
        let name = Table::quote(&self.name);
        connection.execute_batch(&format!(
            "CREATE VIEW {name} AS SELECT * FROM {module} LIMIT -1 OFFSET 0"
        ))
    }
}

#[repr(C)]
struct Scan {
    base: ffi::sqlite3_vtab,
    scanned: Rc<Scanned>,
}

// SAFETY: it is `repr(C)`, and starts with its base.
unsafe impl VTab<'_> for Scan {
    type Aux = Rc<Scanned>;
    type Cursor = Cursor;

    fn connect(
        _: &mut VTabConnection,
        aux: Option<&Rc<Scanned>>,
        _: &[&[u8]],
    ) -> rusqlite::Result<(String, Self)> {
        let scanned = Rc::clone(aux.ok_or(rusqlite::Error::InvalidQuery)?);
        let declare = |(_, name, kind): &(Field, String, Kind)| {
            let kind = if *kind == Kind::Date { Kind::Text } else { *kind };
            format!("{} {}", Table::quote(name), kind.as_str())
        };
        let fields: Vec<_> = scanned.fields.iter().map(declare).collect();
        let schema = format!("CREATE TABLE x({})", fields.join(", "));
        Ok((schema, Self { base: Default::default(), scanned }))
    }

    fn best_index(&self, info: &mut IndexInfo) -> rusqlite::Result<()> {
        let rows = self.scanned.table.rows.clamp(1, u32::MAX.into());
        info.set_estimated_rows(rows as i64);
        info.set_estimated_cost(rows as f64);
        Ok(())
    }

    fn open(&mut self) -> rusqlite::Result<Cursor> {
        let (base, rows, cell_cursor, labels) = Default::default();
        Ok(Cursor { base, scanned: Rc::clone(&self.scanned), rows, cell_cursor, labels, count: 0 })
    }
}

#[repr(C)]
struct Cursor {
    base: ffi::sqlite3_vtab_cursor,
    scanned: Rc<Scanned>,
    rows: Rows,
    cell_cursor: Cell<CellCursor>,
    /// By column, a merged cell's text and the last row that it reaches.
    labels: BTreeMap<usize, (String, u32)>,
    count: i64,
}

impl Cursor {
    fn advance(&mut self) -> Result<()> {
        let Scanned { table, file, merges, .. } = &*self.scanned;
        let row = loop {
            match self.rows.next(&**file)? {
                Some(row) if row.standing.is_aside => {}
                Some(row) => break row,
                None => return Ok(()),
            }
        };
        self.count += 1;
        self.cell_cursor.take();
        for (at, merges) in merges {
            if let Ok(merge) = merges.binary_search_by_key(&row.number, |merge| merge.first_row) {
                let cell = row.cell(table.columns[*at].index, &mut CellCursor::default());
                self.labels
                    .extend(cell.map(|it| (*at, (it.value.to_string(), merges[merge].last_row))));
            }
        }
        Ok(())
    }

    fn value(&self, at: usize) -> Option<Value<'_>> {
        let (row, mut cell_cursor) = (self.rows.current()?, self.cell_cursor.get());
        let cell = row.cell(self.scanned.table.columns[at].index, &mut cell_cursor);
        self.cell_cursor.set(cell_cursor);
        let label = || self.labels.get(&at).filter(|(_, last_row)| row.number <= *last_row);
        cell.map(|it| it.value).or_else(|| Some(Value::Text(&label()?.0)))
    }

    fn typed(&self, field: usize) -> Option<Typed<'_>> {
        let Scanned { table, fields, .. } = &*self.scanned;
        let standing = || self.rows.current().map(|row| row.standing);
        match fields.get(field)?.0 {
            Field::Column(at) => table.columns[at].read(self.value(at)?),
            Field::Misfits(at) => {
                let misfit = self.value(at).filter(|it| table.columns[at].read(*it).is_none())?;
                Some(Typed::Text(misfit.to_string().into()))
            }
            Field::IsHidden => Some(Typed::Integer(standing()?.is_hidden.into())),
            Field::IsTotal => Some(Typed::Integer(standing()?.is_total.into())),
        }
    }
}

// SAFETY: it is `repr(C)`, and starts with its base.
unsafe impl VTabCursor for Cursor {
    fn filter(&mut self, _: c_int, _: Option<&str>, _: &vtab::Filters) -> rusqlite::Result<()> {
        (self.rows, self.count) = (Rows::new(self.scanned.table.bytes.clone()), 0);
        self.labels.clear();
        self.next()
    }

    fn next(&mut self) -> rusqlite::Result<()> {
        self.advance().map_err(|error| {
            note_failure(error);
            rusqlite::Error::InvalidQuery
        })
    }

    fn eof(&self) -> bool {
        self.rows.current().is_none()
    }

    fn column(&self, context: &mut Context, field: c_int) -> rusqlite::Result<()> {
        let typed = self.typed(field as usize).unwrap_or(Typed::Null);
        context.set_result(&ToSqlOutput::Borrowed(match &typed {
            Typed::Null => ValueRef::Null,
            Typed::Integer(number) => ValueRef::Integer(*number),
            Typed::Real(number) => ValueRef::Real(*number),
            Typed::Text(text) => ValueRef::Text(text.as_bytes()),
        }))
    }

    fn rowid(&self) -> rusqlite::Result<i64> {
        Ok(self.count)
    }
}
