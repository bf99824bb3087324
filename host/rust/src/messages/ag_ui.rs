//! Attachments in AG-UI runs. `wit/ag-ui.wit` lists the options.

use super::{WriterSink, json_source, model::lift_reports};
use crate::{FileReport, Options, Result, Session};
use serde_json::Value;
use std::io::{Read, Write};

/// A run whose endpoint gets the contents, while the thread keeps the references.
#[derive(Clone)]
pub struct InlinedRun {
    /// The `RunAgentInput` to send.
    pub input: Value,
    /// What became of each reference.
    pub files: Vec<FileReport>,
    originals: String,
    session: Session,
}

impl Session {
    /// Inlines the references of a `RunAgentInput`. Fails, naming the file, if one in the message
    /// being asked is missing or does not fit.
    pub fn inline_run(&self, input: &Value, options: &Options) -> Result<InlinedRun> {
        let (input, run) = self.collect(options, |call, output| {
            let (input, options) = (call.lend(json_source(input))?, &options.properties);
            call.ag_ui()?.call_inline_run(&mut *call.store, &self.id, input, options, output)
        })?;
        let (files, originals) = (lift_reports(run.files), run.originals);
        Ok(InlinedRun { input, files, originals, session: self.clone() })
    }
}

impl InlinedRun {
    /// Puts the references back wherever an event repeats the contents.
    pub fn restore_event(&self, event: &Value) -> Result<Value> {
        let (restored, ()) = self.session.collect(&Options::new(), |call, output| {
            let event = call.lend(json_source(event))?;
            call.ag_ui()?.call_restore_event(&mut *call.store, &self.originals, event, output)
        })?;
        Ok(restored)
    }

    /// The same for a whole `text/event-stream`. Each event is written as soon as it is whole.
    pub fn restore_stream(
        &self,
        events: impl Read + Send + 'static,
        output: impl Write + Send + 'static,
    ) -> Result<()> {
        self.session.write_to(Box::new(WriterSink(output)), &Options::new(), |call, output| {
            let events = call.lend_body(events)?;
            call.ag_ui()?.call_restore_stream(&mut *call.store, &self.originals, events, output)
        })
    }
}
