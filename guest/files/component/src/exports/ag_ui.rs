use super::{messages::lower_report, session};
use crate::wit::exports::satchel::files::ag_ui::{Guest, InlinedRun};
use crate::{Files, imports::host, wit::satchel::files::body::Reader};
use satchel_bindings::types::{Error, Properties};
use satchel_bindings::{lent_sink, report_panics, upload_source::Source, workspace::Sink};
use satchel_io::Options;
use satchel_protocols::ag_ui;

impl Guest for Files {
    fn inline_run(
        session_id: String,
        input: &Source,
        options: Properties,
        output: &Sink,
    ) -> Result<InlinedRun, Error> {
        let ag_ui::InlinedRun { originals, files } =
            ag_ui::inline_run(&session(&session_id, &options)?, input, &mut *lent_sink(output))?;
        Ok(InlinedRun { originals, files: files.into_iter().map(lower_report).collect() })
    }

    fn restore_event(originals: String, event: &Source, output: &Sink) -> Result<(), Error> {
        report_panics();
        Ok(ag_ui::restore_event(&originals, event, &mut *lent_sink(output))?)
    }

    fn restore_stream(originals: String, events: &Reader, output: &Sink) -> Result<(), Error> {
        let limits = Options::from_properties(&host().control.settings())?.limits;
        Ok(ag_ui::restore_stream(&originals, events, &limits, &mut *lent_sink(output))?)
    }
}
