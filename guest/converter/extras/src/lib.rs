//! The `extras` component: bindings over the readers that are too large for the converter.

use satchel_bindings::types::{Error, Outcome, Properties};
use satchel_bindings::workspace::{Folder, Sink};
use satchel_bindings::{lent_folder, lent_sink, upload_source::Source, watched_budget};
use satchel_fuel::with_fuel;
use satchel_io::{Context, gather};
use wit::exports::satchel::files::extra_formats::Guest;

#[allow(clippy::too_many_arguments, reason = "generated code")]
mod wit {
    use super::Extras;

    satchel_bindings::generate!("extras");
    export!(Extras);
}

const TOO_MUCH_WORK: &str = "The file takes more work than allowed (maxWork).";

struct Extras;

impl Guest for Extras {
    fn read(
        source: &Source,
        mime_type: String,
        context: Properties,
        folder: &Folder,
    ) -> Result<Outcome, Error> {
        let context = Context::from_properties(&context)?;
        let (limits, budget) = (&context.options.limits, watched_budget(&context.options.limits));
        let read = || {
            gather(lent_folder(folder), &context, 0, |folder| {
                satchel_extra_formats::process(source, &mime_type, &context, folder, &budget)
            })
        };
        Ok(with_fuel(limits.convert.max_work, TOO_MUCH_WORK, read)?.0.into())
    }

    fn store_cells(
        source: &Source,
        mime_type: String,
        options: Properties,
        scratch: &Folder,
        sink: &Sink,
    ) -> Result<(), Error> {
        let context = Context::from_properties(&options)?;
        let (limits, budget) = (&context.options.limits, watched_budget(&context.options.limits));
        let store = || {
            satchel_extra_formats::store_cells(
                source,
                &mime_type,
                &context,
                scratch,
                &budget,
                lent_sink(sink),
            )
        };
        Ok(with_fuel(limits.convert.max_work, TOO_MUCH_WORK, store)?)
    }
}
