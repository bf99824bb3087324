//! The table of the formats that the `extras` component reads.

use satchel_draft::Convert;
use satchel_io::{Budget, Context, Folder, Outcome, Result, Sink, Source};

pub fn process(
    source: &dyn Source,
    mime_type: &str,
    context: &Context,
    folder: &dyn Folder,
    budget: &Budget,
) -> Result<Outcome> {
    satchel_draft::convert(format(mime_type), source, mime_type, context, folder, budget)
}

pub fn store_cells(
    source: &dyn Source,
    mime_type: &str,
    context: &Context,
    scratch: &dyn Folder,
    budget: &Budget,
    sink: Box<dyn Sink>,
) -> Result<()> {
    satchel_draft::store_cells(format(mime_type), source, mime_type, context, scratch, budget, sink)
}

/// It has a row for each type that [is extra](media::is_extra).
pub fn format(mime_type: &str) -> Convert {
    match mime_type {
        media::SEVEN_ZIP => satchel_packed::seven_zip::convert,
        media::RAR => satchel_packed::rar::convert,
        media::BZIP2 | media::XZ | media::ZSTD => satchel_packed::stream::convert,
        media::PARQUET => satchel_databases::parquet::convert,
        media::SQLITE => satchel_databases::sqlite::convert,
        media::IWORK | media::NUMBERS => satchel_office::iwork,
        media::VSDX => satchel_office::vsdx,
        _ => satchel_draft::keep_as_asset,
    }
}
