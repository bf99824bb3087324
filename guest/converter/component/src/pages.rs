//! Exports `pages`.

use crate::Converter;
use crate::prepare::{run, write};
use crate::wit::exports::satchel::files::pages::Guest;
use satchel_bindings::types::{Error, Properties, Warning};
use satchel_bindings::{upload_source::Source, workspace::Sink};
use satchel_formats::prepare;

impl Guest for Converter {
    fn count_pages(source: &Source, options: Properties) -> Result<u32, Error> {
        run(&options, |options, budget| prepare::count_pages(source, options, budget))
    }

    fn cut_page(
        source: &Source,
        max_edge: u32,
        options: Properties,
        sink: &Sink,
    ) -> Result<Vec<Warning>, Error> {
        let warnings = write(&options, sink, |options, budget, out| {
            prepare::cut_page(source, max_edge, options, budget, out)
        })?;
        Ok(warnings.into_iter().map(Into::into).collect())
    }
}
