//! `satchel message`.

use crate::input::{self, Reading};
use crate::limits::Limits;
use crate::terminal::{print, warn};
use satchel::stores::MemoryFolder;
use satchel::{Capability, FileInfo, Options, Result, Session};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Print the user message that puts files before a model, as JSON
#[derive(clap::Args)]
pub struct Message {
    /// The files, or - for standard input
    #[arg(value_name = "FILE", required_unless_present = "text")]
    files: Vec<PathBuf>,

    /// anthropic, openrouter, openai-chat, openai-responses, gemini, bedrock or text-only
    #[arg(long, value_name = "NAME", required_unless_present = "format")]
    provider: Option<String>,

    /// The provider's model, such as claude-opus-5-5
    #[arg(long, value_name = "ID", requires = "provider")]
    model: Option<String>,

    /// ai-sdk or mcp, in place of the provider's own wire format
    #[arg(long, value_name = "NAME")]
    format: Option<String>,

    /// What to say after the files
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    limits: Limits,
}

impl Message {
    /// A file that cannot be sent is no failure: the message says so, and so does a warning.
    pub fn run(self) -> Result<()> {
        let satchel = self.limits.builder()?.workspace(MemoryFolder::scratch()?).build()?;
        let session = satchel.session("message");
        let options = self.reading.options(&[
            ("provider", &self.provider),
            ("model", &self.model),
            ("format", &self.format),
        ]);
        // A wrong provider should be refused before any file is converted.
        session.for_model(&Value::Array(Vec::new()), &options)?;
        let references = self.files.iter().map(|path| self.attach(&session, path, &options));
        let references = references.collect::<Result<Vec<_>>>()?;
        let message = session.user_message(self.text.as_deref(), &references, &options)?;
        let resolved = session.for_model(&message, &options)?;
        print(format!("{}\n", resolved.messages).as_bytes())?;
        for file in resolved.files {
            let Some(reason) = file.reason else { continue };
            warn(&format!("{} ({}): {reason}", file.filename, file.outcome));
        }
        Ok(())
    }

    fn attach(&self, session: &Session, path: &Path, options: &Options) -> Result<Value> {
        let (source, name) = input::open(path)?;
        let add = |images| {
            let options = options.clone().images(images).inline_members(true);
            let upload = session.uploads().add(FileInfo::new(&name), source.stream(), &options)?;
            session.uploads().process(&upload.id)
        };
        let upload = add(false)?;
        // A PDF's pages are drawn from the PDF, but another document's scans must have been kept.
        let lacks_scans = upload.capabilities.contains(&Capability::NeedsOcr)
            && upload.mime_type != "application/pdf";
        Ok(if lacks_scans { add(true)? } else { upload }.reference())
    }
}
