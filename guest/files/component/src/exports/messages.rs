use super::session;
use crate::wit::exports::satchel::files::messages::{FileReport, Guest};
use crate::{Files, imports::host};
use satchel_bindings::types::{Error, Properties};
use satchel_bindings::{lent_sink, upload_source::Source, workspace::Sink};
use satchel_model::messages;

impl Guest for Files {
    fn for_model(
        session_id: String,
        history: &Source,
        options: Properties,
        output: &Sink,
    ) -> Result<Vec<FileReport>, Error> {
        let session = session(&session_id, &options)?;
        let reports = messages::for_model(&session, history, &mut *lent_sink(output))?;
        Ok(reports.into_iter().map(lower_report).collect())
    }

    fn user_message(
        text: Option<String>,
        references: Vec<String>,
        options: Properties,
    ) -> Result<String, Error> {
        let settings = host().control.settings();
        Ok(messages::user_message(settings, text.as_deref(), &references, &options)?)
    }

    fn ingest(
        session_id: String,
        ui_messages: &Source,
        options: Properties,
        output: &Sink,
    ) -> Result<Vec<String>, Error> {
        let session = session(&session_id, &options)?;
        Ok(messages::ingest(&session, ui_messages, &mut *lent_sink(output))?)
    }
}

pub fn lower_report(report: satchel_model::pack::FileReport) -> FileReport {
    let satchel_model::pack::FileReport { message, url, filename, outcome, reason, bytes, tokens } =
        report;
    FileReport { message, url, filename, outcome: outcome.into(), reason, bytes, tokens }
}
