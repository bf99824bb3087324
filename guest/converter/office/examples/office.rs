//! Runs the Office readers natively, for profiling and for scoring against a corpus.
//!
//! `office FILE` prints the Markdown; `office convert FILE --out DIR --json` writes the files and
//! prints a short report.

use satchel_io::memory::{MemoryFolder, MemorySource};
use satchel_io::{Context, Options, Outcome, Result};
use serde_json::json;
use std::io::{self, Write};
use std::{fs, path::Path, process::ExitCode};

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (file, out) = match &arguments[..] {
        [file] => {
            io::stdout().write_all(&convert(file)?.1.bytes("content.md").unwrap_or_default())?;
            return Ok(ExitCode::SUCCESS);
        }
        [_, file, _, out, _] => (file, Path::new(out)),
        _ => return Err("usage: office FILE | office convert FILE --out DIR --json".into()),
    };
    let (outcome, folder) = match convert(file) {
        Ok(converted) => converted,
        Err(error) => {
            let error = json!({ "code": error.code.as_str(), "message": error.message });
            println!("{}", json!({ "status": "failed", "error": error }));
            return Ok(ExitCode::FAILURE);
        }
    };
    for path in folder.paths() {
        fs::create_dir_all(out.join(&path).parent().unwrap_or(out))?;
        fs::write(out.join(&path), folder.bytes(&path).unwrap_or_default())?;
    }
    let flags: serde_json::Map<_, _> =
        outcome.flags.into_iter().map(|f| (f, json!(true))).collect();
    let warnings: Vec<_> = outcome.warnings.into_iter().map(|warning| warning.message).collect();
    let pages = outcome.pages;
    println!(
        "{}",
        json!({ "status": "ready", "capabilities": flags, "pages": pages, "warnings": warnings })
    );
    Ok(ExitCode::SUCCESS)
}

fn convert(file: &str) -> Result<(Outcome, MemoryFolder)> {
    let bytes = fs::read(file)?;
    let mime_type = media::sniff(&MemorySource::new(&*bytes), file, None)?;
    let format = satchel_formats::format(&mime_type);
    satchel_draft::convert_bytes(
        format,
        &bytes,
        &mime_type,
        &Context::new(file, Options::default()),
    )
}
