//! Parquet files, a page of each column at a time.

mod compression;
mod pages;
mod values;

use crate::table::{Column, Table};
use pages::{Group, Lent};
use parquet::errors::ParquetError;
use parquet::file::metadata::ParquetMetaDataReader;
use parquet::record::reader::TreeBuilder;
use parquet::schema::types::TypePtr;
use satchel_draft::Draft;
use satchel_io::{Error, Result, Source};

/// So many rows of each column are decoded at once.
const BATCH_ROWS: usize = 256;
/// How a file with an encrypted footer ends.
const ENCRYPTED_ENDING: &[u8] = b"PARE";

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    if source.read(source.size().saturating_sub(4), 4)? == ENCRYPTED_ENDING {
        return Err(Error::encrypted(
            "The Parquet file is encrypted with keys, which no password replaces.",
        ));
    }
    satchel_lent::lend(source, draft.budget, || write(draft))
}

fn write(draft: &mut Draft) -> Result<()> {
    let limits = &draft.options.limits.formats;
    let footer = Lent { max_bytes: limits.max_directory_bytes, limit: "maxDirectoryBytes" };
    let metadata = ParquetMetaDataReader::new().parse_and_finish(&footer).map_err(damage)?;
    let (file, max_bytes) = (metadata.file_metadata(), limits.max_decoder_memory);
    let fields = file.schema().get_fields();
    fields.iter().try_for_each(|field| values::check(field, 0))?;
    let column =
        |field: &TypePtr| Column { name: field.name().into(), about: values::type_name(field) };
    let columns: Vec<Column> = fields.iter().map(column).collect();
    let mut table = Table::begin(draft, None, &columns, file.num_rows().max(0) as u64)?;
    for group in metadata.row_groups().iter().filter(|group| group.num_rows() > 0) {
        if !table.wants_more() {
            break;
        }
        let group = Group::new(group, max_bytes);
        let tree = TreeBuilder::new().with_batch_size(BATCH_ROWS);
        let mut rows = tree.as_iter(file.schema_descr_ptr(), &group).map_err(damage)?;
        while table.wants_more()
            && let Some(row) = rows.next().transpose().map_err(damage)?
        {
            let values = row.get_column_iter().zip(fields);
            table.add(values.map(|((_, value), field)| values::datum(value, field)))?;
        }
    }
    table.end()
}

fn damage(error: ParquetError) -> Error {
    Error::corrupt(format!("The Parquet file is cut off or damaged. {error}"))
}
