//! What a model is told of a table.

use crate::catalog::{HIDDEN, TOTAL};
use crate::{Column, Kind, Sample, Table};

impl Table {
    /// A name as SQL takes it.
    pub fn quote(name: &str) -> String {
        format!("\"{}\"", name.replace('"', "\"\""))
    }

    /// One line, with no more than so many of its columns.
    pub fn describe(&self, name: &str, max_columns: usize) -> String {
        let fields = self.fields();
        let shown = fields.iter().take(max_columns);
        let mut columns: Vec<_> = shown
            .map(|(_, name, kind)| format!("{} {}", Self::quote(name), kind.as_str()))
            .collect();
        if fields.len() > max_columns {
            columns.push(format!("and {} more", fields.len() - max_columns));
        }
        let place = if self.place.is_empty() { String::new() } else { format!(", {}", self.place) };
        let rows = counted(self.rows, "row", "rows");
        format!("{} ({rows}{place}): {}", Self::quote(name), columns.join(", "))
    }

    /// Sentences on what could make a result wrong, for a query that reads some of its fields.
    pub fn remarks(&self, is_read: impl Fn(&str) -> bool) -> Vec<String> {
        let mut remarks = self.caveats.clone();
        if self.totals.count > 0 && !is_read(TOTAL) {
            let rows =
                counted(self.totals.count, "row looks like a total", "rows look like totals");
            let labels = self.totals.listed();
            remarks.push(format!("{rows}{labels}. To leave that out, add WHERE NOT {TOTAL}."));
        }
        if self.hidden_rows > 0 && !is_read(HIDDEN) {
            let rows = counted(self.hidden_rows, "row is", "rows are");
            remarks.push(format!("{rows} hidden. To leave that out, add WHERE NOT {HIDDEN}."));
        }
        for column in self.columns.iter().filter(|column| is_read(&column.name)) {
            let name = Self::quote(&column.name);
            remarks.extend(column.caveats.iter().map(|caveat| format!("{name} {caveat}.")));
            remarks.extend(column.remark_on_misfits().filter(|_| !is_read(&column.misfits_name())));
        }
        remarks
    }
}

impl Column {
    fn remark_on_misfits(&self) -> Option<String> {
        let values = counted(Some(self.misfits.count).filter(|it| *it > 0)?, "value", "values");
        let kind = if self.kind == Kind::Date { "a date" } else { "a number" };
        let [name, other] = [&self.name, &self.misfits_name()].map(|it| Table::quote(it));
        let examples = self.misfits.listed();
        Some(format!(
            "{name} is NULL for {values}{examples} that could not be read as {kind}; see {other}."
        ))
    }
}

impl Sample {
    /// In brackets, after a space.
    pub(crate) fn listed(&self) -> String {
        let examples = self.examples.iter().filter(|it| !it.is_empty());
        let examples: Vec<_> = examples.map(|it| format!("{it:?}")).collect();
        if examples.is_empty() { String::new() } else { format!(" ({})", examples.join(", ")) }
    }
}

fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
