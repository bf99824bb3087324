//! Exports `cells`.

use crate::Converter;
use crate::wit::exports::satchel::files::cells::Guest;
use satchel_bindings::types::{Error, Properties};
use satchel_bindings::workspace::{Folder, Sink};
use satchel_bindings::{lent_sink, upload_source::Source, watched_budget};
use satchel_io::Context;

impl Guest for Converter {
    fn store_cells(
        source: &Source,
        mime_type: String,
        options: Properties,
        scratch: &Folder,
        sink: &Sink,
    ) -> Result<(), Error> {
        let context = Context::from_properties(&options)?;
        let budget = watched_budget(&context.options.limits);
        Ok(satchel_formats::store_cells(
            source,
            &mime_type,
            &context,
            scratch,
            &budget,
            lent_sink(sink),
        )?)
    }
}
