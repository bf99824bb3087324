//! `satchel message`.

use crate::{convert::print, input, limits::Limits, report::printable};
use satchel::stores::MemoryFolder;
use satchel::{FileInfo, Options, Result, Session};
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

    /// ai-sdk or mcp, in place of the provider's own wire format
    #[arg(long, value_name = "NAME")]
    format: Option<String>,

    /// What to say after the files
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,

    /// Only these pages or slides of each file, such as 1-5,9
    #[arg(long, value_name = "LIST")]
    pages: Option<String>,

    /// The password of a PDF
    #[arg(long, env = "SATCHEL_PASSWORD", hide_env_values = true)]
    password: Option<String>,

    #[command(flatten)]
    limits: Limits,
}

impl Message {
    /// A file that cannot be sent is no failure: the message says so, and so does a warning.
    pub fn run(self) -> Result<()> {
        let satchel = self.limits.builder().workspace(MemoryFolder::scratch()?).build()?;
        let (session, options) = (satchel.session("message"), self.options());
        // A wrong provider should be refused before any file is converted.
        session.for_model(&Value::Array(Vec::new()), &options)?;
        let references = self.files.iter().map(|path| self.attach(&session, path, &options));
        let references = references.collect::<Result<Vec<_>>>()?;
        let message = session.user_message(self.text.as_deref(), &references, &options)?;
        let resolved = session.for_model(&message, &options)?;
        print(format!("{}\n", resolved.messages).as_bytes())?;
        for file in resolved.files {
            let Some(reason) = file.reason else { continue };
            let warning = format!("{} ({}): {reason}", file.filename, file.outcome);
            eprintln!("satchel: warning: {}", printable(&warning));
        }
        Ok(())
    }

    fn attach(&self, session: &Session, path: &Path, options: &Options) -> Result<Value> {
        let (source, name) = input::open(path)?;
        let options = options.clone().images(false).inline_members(true);
        let upload = session.uploads().add(FileInfo::new(&name), source.stream(), &options)?;
        let mut reference = session.uploads().process(&upload.id)?.reference();
        if let Some(pages) = &self.pages {
            reference["pages"] = pages.as_str().into();
        }
        Ok(reference)
    }

    fn options(&self) -> Options {
        let given = [
            ("provider", &self.provider),
            ("format", &self.format),
            ("pages", &self.pages),
            ("password", &self.password),
        ];
        let given = given.into_iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
        given.fold(Options::new(), |options, (name, value)| options.set(name, value))
    }
}
