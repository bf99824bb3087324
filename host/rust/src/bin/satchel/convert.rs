//! `satchel convert`.

use crate::input::{self, Reading};
use crate::terminal::{print, warn};
use crate::{limits::Limits, progress, report::report};
use satchel::stores::{DiskFolder, Folder, MemoryFolder};
use satchel::{Conversion, Result, Stats};
use std::path::PathBuf;

/// Turn a file into Markdown
#[derive(clap::Args)]
pub struct Convert {
    /// The file, or - for standard input
    file: PathBuf,

    /// Write content.md and the artifacts there, in place of printing the Markdown
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Print a report in place of the Markdown, also on failure
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    reading: Reading,

    /// The declared type; the bytes decide, and this only breaks ties
    #[arg(long = "type", value_name = "MIME")]
    mime_type: Option<String>,

    #[command(flatten)]
    limits: Limits,
}

impl Convert {
    pub fn run(self) -> Result<()> {
        let (conversion, scratch) = match self.convert() {
            Ok(converted) => converted,
            Err(error) if self.json => {
                print(format!("{:#}\n", report(None, Err(&error), Stats::default())).as_bytes())?;
                return Err(error);
            }
            Err(error) => return Err(error),
        };
        let Conversion { mime_type, outcome, stats, .. } = conversion;
        if self.json {
            let report = report(mime_type.as_deref(), outcome.as_ref(), stats);
            print(format!("{report:#}\n").as_bytes())?;
            return outcome.map(drop);
        }
        let outcome = outcome?;
        if let (Some(scratch), Some(content)) = (scratch, outcome.content()) {
            print(scratch.open(&content.path)?.stream())?;
        }
        for warning in &outcome.warnings {
            warn(&warning.message);
        }
        Ok(())
    }

    /// Without `--out`, the output is in the scratch folder that comes back.
    fn convert(&self) -> Result<(Conversion, Option<MemoryFolder>)> {
        let (source, name) = input::open(&self.file)?;
        let bar = progress::bar();
        let satchel = self.limits.builder().build()?;
        let options = self.reading.options(&[("mimeType", &self.mime_type)]);
        let options = progress::shown_on(&bar, options);
        Ok(match &self.out {
            Some(out) => (satchel.convert(source, &name, &options, DiskFolder::output(out)?), None),
            None => {
                let scratch = MemoryFolder::scratch()?;
                let options = options.images(false).inline_members(true);
                (satchel.convert(source, &name, &options, scratch.clone()), Some(scratch))
            }
        })
    }
}
