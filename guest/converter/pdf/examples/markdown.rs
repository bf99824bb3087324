//! Runs the PDF engine natively, for profiling and for scoring.
//!
//! ```text
//! markdown [convert] FILE [--pages 1-5] [--password P] [--out DIR] [--json]
//! markdown cut FILE [--pages 1-5] [--password P] > pages.pdf
//! ```

use satchel_io::memory::MemoryFolder;
use satchel_io::{
    Budget, Context, Error, Folder, Options, Outcome, SinkWriter, Source, flag, role,
};
use serde_json::{Value, json};
use std::cell::Cell;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::ExitCode;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

struct FileSource {
    file: File,
    size: u64,
    bytes_read: Cell<u64>,
}

impl Source for FileSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::with_capacity(length);
        (&self.file).seek(SeekFrom::Start(offset))?;
        (&self.file).take(length as u64).read_to_end(&mut bytes)?;
        self.bytes_read.update(|sum| sum + bytes.len() as u64);
        Ok(bytes)
    }
}

fn main() -> Fallible<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let has = |word: &str| arguments.iter().any(|argument| argument == word);
    let value = |name: &str| arguments.iter().skip_while(|argument| *argument != name).nth(1);
    let path = arguments.iter().find(|it| *it != "convert" && *it != "cut").ok_or("Name a PDF.")?;
    let (file, out) = (File::open(path)?, value("--out"));
    let source = FileSource { size: file.metadata()?.len(), file, bytes_read: Cell::new(0) };
    let options = Options {
        pages: value("--pages").map(|pages| pages.parse()).transpose()?,
        password: value("--password").cloned(),
        images: out.is_some(),
        scans: out.is_some(),
        ..Options::default()
    };
    let (budget, folder) = (Budget::unwatched(&options.limits), MemoryFolder::default());
    let print = |name: &str| std::io::stdout().write_all(&folder.bytes(name).unwrap_or_default());
    if has("cut") {
        let mut writer = SinkWriter::new(folder.create("cut.pdf")?);
        satchel_pdf::cut(&source, &options, &budget, &mut writer)?;
        writer.finish()?;
        print("cut.pdf")?;
        return Ok(ExitCode::SUCCESS);
    }
    let context = Context::new(path, options);
    let outcome = satchel_draft::convert(
        satchel_pdf::convert,
        &source,
        media::PDF,
        &context,
        &folder,
        &budget,
    );
    if let Some(out) = out {
        save(&folder, Path::new(out))?;
    }
    if has("--json") {
        println!("{}", report(&outcome, source.bytes_read.get()));
        return Ok(if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    }
    outcome?;
    print("content.md")?;
    Ok(ExitCode::SUCCESS)
}

fn save(folder: &MemoryFolder, out: &Path) -> Fallible<()> {
    for path in folder.paths() {
        let target = out.join(&path);
        fs::create_dir_all(target.parent().unwrap_or(out))?;
        fs::write(target, folder.bytes(&path).unwrap_or_default())?;
    }
    Ok(())
}

fn report(outcome: &Result<Outcome, Error>, bytes_read: u64) -> Value {
    let outcome = match outcome {
        Ok(outcome) => outcome,
        Err(Error { code, message, .. }) => {
            return json!({ "status": "failed", "error": { "code": code.as_str(), "message": message } });
        }
    };
    // The pipeline raises this for the scans that nobody answers.
    let unanswered = outcome.with_role(role::SCAN).map(|_| flag::NEEDS_OCR);
    let flags = outcome.flags.iter().map(String::as_str).chain(unanswered);
    let artifacts = outcome.artifacts.iter().map(|it| json!({ "path": it.path, "role": it.role }));
    let warnings =
        outcome.warnings.iter().map(|it| json!({ "code": it.code, "message": it.message }));
    json!({
        "status": "ready",
        "pages": outcome.pages,
        "capabilities": flags.map(|flag| (flag, true)).collect::<Value>(),
        "artifacts": artifacts.collect::<Value>(),
        "warnings": warnings.collect::<Value>(),
        "stats": { "bytesRead": bytes_read, "work": outcome.spent.work },
    })
}
