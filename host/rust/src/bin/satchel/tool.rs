//! `satchel tool`.

use crate::input::{self, Reading};
use crate::limits::Limits;
use crate::terminal::print;
use satchel::stores::{Folder, MemoryFolder, Workspace};
use satchel::{Code, Error, FileInfo, Result, ToolResult};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::{fs, io};

const SESSION: &str = "tool";

/// Run one of the agent's tools on some files, and print its answer as JSON
#[derive(clap::Args)]
pub struct Tool {
    /// Such as search_upload or query_upload
    name: String,

    /// The uploads, or - for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The tool's input, as a JSON object
    #[arg(long, value_name = "JSON", default_value = "{}", value_parser = json_text)]
    input: Value,

    /// The folder for the files that the tool makes
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    limits: Limits,
}

impl Tool {
    /// What the tool refuses is an answer like any other.
    pub fn run(self) -> Result<()> {
        let workspace = MemoryFolder::scratch()?;
        let satchel = self.limits.builder()?.workspace(workspace.clone()).build()?;
        let (session, options) = (satchel.session(SESSION), self.reading.options(&[]));
        let names: Vec<_> = session.tools().definitions()?.into_iter().map(|it| it.name).collect();
        if !names.contains(&self.name) {
            let message =
                format!("There is no tool {:?}. There are {}.", self.name, names.join(", "));
            return Err(Error::new(Code::InvalidArgument, message));
        }
        for path in &self.files {
            let (source, name) = input::open(path)?;
            let upload = session.uploads().add(FileInfo::new(&name), source.stream(), &options)?;
            session.uploads().process(&upload.id)?;
        }
        let ToolResult { text, is_error, content, .. } =
            session.tools().call(&self.name, &self.input, &options)?;
        let mut made = Vec::new();
        if let Some(out) = &self.out {
            save(&*workspace.session_folder(SESSION)?, "", out, &mut made)?;
        }
        let answer =
            json!({ "text": text, "isError": is_error, "content": content, "files": made });
        print(format!("{answer}\n").as_bytes())
    }
}

/// Copies what is in a folder of the session, but for the uploads and Satchel's own files.
fn save(session: &dyn Folder, folder: &str, out: &Path, made: &mut Vec<PathBuf>) -> Result<()> {
    for entry in session.list(folder)? {
        let path = format!("{folder}/{}", entry.name);
        let path = path.trim_start_matches('/');
        if path.starts_with('.') || path == "uploads" {
            continue;
        }
        if entry.is_folder {
            save(session, path, out, made)?;
            continue;
        }
        fs::create_dir_all(out.join(folder))?;
        io::copy(&mut session.open(path)?.stream(), &mut fs::File::create(out.join(path))?)?;
        made.push(out.join(path));
    }
    Ok(())
}

fn json_text(text: &str) -> serde_json::Result<Value> {
    serde_json::from_str(text)
}
