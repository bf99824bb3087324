//! A session on a host in memory.

use crate::converter::{Converter, count_pages, png, words};
use base64::{Engine, engine::general_purpose::STANDARD};
use satchel_io::memory::{MemoryFolder, MemorySource};
use satchel_io::{Artifact, Folder, Result, Sink, Source, read_all, role};
use satchel_library::Session;
use satchel_model::pack::FileReport;
use satchel_model::{documents, messages};
use satchel_uploads::testing::{ChunkedBody, MemoryHost, answer, properties};
use satchel_uploads::{FileInfo, Upload};
use serde_json::{Value, json};
use std::rc::Rc;

pub type Options<'a> = &'a [(&'a str, &'a str)];

pub const ANTHROPIC: Options = &[("provider", "anthropic")];

pub struct Fixture {
    pub host: MemoryHost,
    pub converter: Rc<Converter>,
}

impl Fixture {
    /// A PDF's Markdown is a line a page; that of other text is the text under a line of its own.
    pub fn new() -> Self {
        let (mut host, converter) = (MemoryHost::default(), Rc::<Converter>::default());
        host.prepare = converter.clone();
        host.preprocess("pdf", &[media::PDF], &[], |source, _, _, folder| {
            let pages = count_pages(source)?;
            let page = |page| format!("<!-- page {page} -->\n\nText of page {page}.\n\n");
            let mut outcome = answer(folder, &(1..=pages).map(page).collect::<String>())?;
            outcome.pages = Some(pages);
            Ok(outcome)
        });
        host.preprocess("image", &[media::PNG], &[role::UPLOAD], |source, _, _, folder| {
            let mut outcome = answer(folder, "A picture.\n")?;
            if words(source)?.contains("photo") {
                let copy = png(1500, "model-sized", 0);
                folder.write_file("images/model.png", &copy)?;
                let size = copy.len() as u64;
                let artifact =
                    Artifact::new("images/model.png", media::PNG, role::MODEL_IMAGE, size);
                outcome.artifacts.push(artifact);
            }
            Ok(outcome)
        });
        host.preprocess("text", &["text/*", media::JSON], &[], |source, _, _, folder| {
            let text = read_all(source, u64::MAX, "text")?;
            answer(folder, &format!("Converted:\n{}", String::from_utf8_lossy(&text)))
        });
        Self { host, converter }
    }

    pub fn session(&self, options: Options) -> Session<'_> {
        self.try_session("s1", options).unwrap()
    }

    pub fn try_session<'a>(&'a self, id: &'a str, options: Options) -> Result<Session<'a>> {
        Session::new(self.host.host(), id, &properties(options))
    }

    pub fn uploads(&self) -> satchel_uploads::Session<'_> {
        satchel_uploads::Session::new(self.host.host(), "s1").unwrap()
    }

    /// The session's folder, as the agent has it.
    pub fn folder(&self) -> MemoryFolder {
        self.host.workspace.root.subfolder("s1").unwrap()
    }

    pub fn queue(&self, name: &str, bytes: &[u8]) -> Upload {
        self.queue_with(name, bytes, &[])
    }

    pub fn queue_with(&self, name: &str, bytes: &[u8], options: Options) -> Upload {
        let file = FileInfo { filename: name.into(), ..FileInfo::default() };
        self.uploads().add(&file, &ChunkedBody::new(bytes, 1 << 20), &properties(options)).unwrap()
    }

    /// Returns the id of the processed upload.
    pub fn upload(&self, name: &str, bytes: &[u8]) -> String {
        self.uploads().process(&self.queue(name, bytes).upload_id).unwrap().upload_id
    }

    pub fn upload_item(&self, name: &str, bytes: &[u8]) -> Value {
        json!({ "type": "upload", "uploadId": self.upload(name, bytes) })
    }

    pub fn try_store(&self, bytes: &[u8], options: Options) -> Result<Value> {
        Ok(parse(&documents::store_file(&self.session(options), &MemorySource::new(bytes))?))
    }

    pub fn store(&self, name: &str, bytes: &[u8]) -> Value {
        self.try_store(bytes, &[("filename", name)]).unwrap()
    }

    pub fn resolve(&self, history: &Value, options: Options) -> (Value, Vec<FileReport>) {
        let (output, reports) = self.resolve_text(&history.to_string(), options).unwrap();
        (parse(&output), reports)
    }

    pub fn resolve_text(
        &self,
        history: &str,
        options: Options,
    ) -> Result<(String, Vec<FileReport>)> {
        let session = self.try_session("s1", options)?;
        pipe(history, |input, output| messages::for_model(&session, input, output))
    }

    /// What one item of a user message becomes.
    pub fn part(&self, item: &Value, options: Options) -> Value {
        self.resolve(&json!([user([item])]), options).0[0]["content"][0].take()
    }

    pub fn call(&self, name: &str, input: Value, options: Options) -> satchel_tools::Answer {
        satchel_tools::call(&self.session(options), name, &input.to_string()).unwrap()
    }

    pub fn overwrite(&self, path: &str, bytes: &[u8]) {
        self.folder().write_file(path, bytes).unwrap();
    }
}

/// Keeps each write apart.
#[derive(Default)]
pub struct Writes(pub Vec<Vec<u8>>);

impl Writes {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0.concat()).into_owned()
    }
}

impl Sink for Writes {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        assert!(bytes.len() <= 1 << 20);
        self.0.push(bytes.into());
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        unreachable!("the caller finishes the sink")
    }
}

/// Runs a call that copies JSON from a source to a sink.
pub fn pipe<T>(
    input: impl AsRef<[u8]>,
    call: impl FnOnce(&dyn Source, &mut dyn Sink) -> Result<T>,
) -> Result<(String, T)> {
    let mut output = Writes::default();
    let answer = call(&MemorySource::new(input.as_ref()), &mut output)?;
    Ok((output.text(), answer))
}

pub fn user<const N: usize>(parts: [&Value; N]) -> Value {
    json!({ "role": "user", "content": &parts[..] })
}

pub fn parse(json: &str) -> Value {
    json.parse().unwrap_or_else(|error| panic!("{error}: {json}"))
}

pub fn text(part: &Value) -> &str {
    part["text"].as_str().unwrap_or_else(|| panic!("not a text: {part}"))
}

pub fn base64(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}

pub fn data_url(mime_type: &str, bytes: &[u8]) -> String {
    format!("data:{mime_type};base64,{}", base64(bytes))
}

pub fn inline_pdf(bytes: &[u8]) -> Value {
    json!({ "type": "document", "document": { "mediaType": "application/pdf", "data": base64(bytes) } })
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

/// The parts, less the line that follows each file.
pub fn unlabelled(parts: &Value) -> Value {
    let is_label =
        |part: &&Value| part["text"].as_str().is_some_and(|it| it.starts_with("[The file above"));
    parts.as_array().unwrap().iter().filter(|part| !is_label(part)).cloned().collect()
}

pub fn outcomes(reports: &[FileReport]) -> Vec<&'static str> {
    reports.iter().map(|report| report.outcome).collect()
}
