//! Puts files before a model. `wit/messages.wit` lists the options of each call.

use super::{Answer, WriterSink, json_source, parse};
use crate::runtime::{Call, SinkHandle, exports::messages as wit};
use crate::{Delivery, Format, Options, Provider, Result, Session, Upload, UploadSource};
use serde_json::{Value, json};
use std::io::Write;
use wasmtime::component::Resource;

/// What became of one reference.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileReport {
    /// The index of its message in the input.
    pub message: usize,
    /// `satchel:` and an upload's id or a stored file's path; empty for an inline file.
    pub url: String,
    /// The file's name.
    pub filename: String,
    /// How it was sent, if it was.
    pub outcome: Delivery,
    /// Why it was not sent as it is.
    pub reason: Option<String>,
    /// What was sent, before base64.
    pub bytes: u64,
    /// An estimate.
    pub tokens: u64,
}

pub(super) fn lift_reports(reports: Vec<wit::FileReport>) -> Vec<FileReport> {
    let lift = |wit::FileReport { message, url, filename, outcome, reason, bytes, tokens }| {
        let (message, outcome) = (message as usize, outcome.as_str().into());
        FileReport { message, url, filename, outcome, reason, bytes, tokens }
    };
    reports.into_iter().map(lift).collect()
}

/// The answer of [`Session::for_model`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resolved {
    /// Ready for the provider. It holds the files, so it is not for the log.
    pub messages: Value,
    /// In the history's order.
    pub files: Vec<FileReport>,
}

/// The answer of [`Session::ingest`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ingested {
    /// With `satchel:` URLs for the files.
    pub messages: Value,
    /// Every upload that they refer to.
    pub upload_ids: Vec<String>,
}

impl Options {
    /// Whose limits hold, and unless [`format`](Self::format) is set, whose wire format.
    pub fn provider(self, provider: Provider) -> Self {
        self.set("provider", provider)
    }

    /// The provider's model, such as `claude-opus-5-5`, which may take more or less than others.
    pub fn model(self, id: &str) -> Self {
        self.set("model", id)
    }

    /// A wire format other than the provider's own.
    pub fn format(self, format: Format) -> Self {
        self.set("format", format)
    }

    /// Estimated tokens for all files of a request together.
    pub fn token_budget(self, tokens: u64) -> Self {
        self.set("tokenBudget", tokens)
    }
}

impl Upload {
    /// The content item that stands for this upload in a message.
    pub fn reference(&self) -> Value {
        json!({ "type": "upload", "uploadId": self.id })
    }
}

impl Session {
    /// Replaces the references in a history, an array of messages or one, with the files. The
    /// newest come first within the limits; what does not fit goes as text or as a card.
    ///
    /// ```
    /// use satchel::{Options, Provider, Satchel, UploadSource};
    /// use serde_json::json;
    ///
    /// let session = Satchel::builder().build()?.session("s1");
    /// let file = UploadSource::from_bytes("city,people\nOslo,717710\n");
    /// let item = session.documents().store(file, "cities.csv", &Options::new())?;
    /// let history = json!([{ "role": "user", "content": [item] }]);
    ///
    /// let request = session.for_model(&history, &Options::new().provider(Provider::Anthropic))?;
    /// assert!(request.messages.to_string().contains("| Oslo | 717710 |"));
    /// # Ok::<(), satchel::Error>(())
    /// ```
    pub fn for_model(&self, history: &Value, options: &Options) -> Result<Resolved> {
        let (messages, files) =
            self.collect(options, self.resolver(json_source(history), options))?;
        Ok(Resolved { messages, files })
    }

    /// As [`for_model`](Self::for_model), from JSON to JSON, without holding a file in memory.
    pub fn for_model_stream(
        &self,
        history: UploadSource,
        options: &Options,
        output: impl Write + Send + 'static,
    ) -> Result<Vec<FileReport>> {
        self.write_to(Box::new(WriterSink(output)), options, self.resolver(history, options))
    }

    /// A user message in the provider's shape that holds the references and then the text.
    pub fn user_message(
        &self,
        text: Option<&str>,
        references: &[Value],
        options: &Options,
    ) -> Result<Value> {
        let items: Vec<_> = references.iter().map(Value::to_string).collect();
        parse(self.satchel.call(options, |call| {
            call.messages()?.call_user_message(&mut *call.store, text, &items, &options.properties)
        })??)
    }

    /// Stores each `data:` file part of the AI SDK's UI messages as an upload, once, and leaves
    /// its `satchel:` URL. The uploads are queued, not awaited.
    pub fn ingest(&self, ui_messages: &Value, options: &Options) -> Result<Ingested> {
        let (messages, upload_ids) = self.collect(options, |call, output| {
            let (input, options) = (call.lend(json_source(ui_messages))?, &options.properties);
            call.messages()?.call_ingest(&mut *call.store, &self.id, input, options, output)
        })?;
        Ok(Ingested { messages, upload_ids })
    }

    fn resolver(
        &self,
        history: UploadSource,
        options: &Options,
    ) -> impl Fn(&mut Call, Resource<SinkHandle>) -> Answer<Vec<FileReport>> {
        move |call, output| {
            let (input, options) = (call.lend(history.clone())?, &options.properties);
            let reports = call.messages()?.call_for_model(
                &mut *call.store,
                &self.id,
                input,
                options,
                output,
            )?;
            Ok(reports.map(lift_reports))
        }
    }
}
