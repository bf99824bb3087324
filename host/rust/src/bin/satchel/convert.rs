//! `satchel convert`.

use crate::input::{self, Reading};
use crate::terminal::{print, warn};
use crate::{limits::Limits, progress, report::report};
use satchel::stores::{DiskFolder, Folder, MemoryFolder, Sink};
use satchel::{Blocks, Code, Conversion, Error, Items, Result, Stats};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::PathBuf;

const BATCH_BYTES: usize = 64 << 10;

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
    /// Print the blocks as JSON Lines in place of the Markdown; with --out, write blocks.jsonl
    #[arg(long)]
    blocks: bool,
    /// The same for chunks, and chunks.jsonl
    #[arg(long)]
    chunks: bool,
    /// About how many tokens a chunk has [default: 500]
    #[arg(long, value_name = "N", requires = "chunks")]
    chunk_tokens: Option<u32>,
    /// Print where a quotation stands, in place of the Markdown
    #[arg(long, value_name = "QUOTE")]
    locate: Option<String>,
    /// The encoding of a text file, such as windows-1250, where detecting it goes wrong
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
    /// Text that nobody can see: omit, or keep it marked [default: omit]
    #[arg(long, value_name = "HOW")]
    hidden_text: Option<String>,
    /// Tracked changes: show, accept or reject [default: show]
    #[arg(long, value_name = "HOW")]
    revisions: Option<String>,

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
        let (conversion, folder, blocks) = match self.convert() {
            Ok(converted) => converted,
            Err(error) if self.json => {
                print(format!("{:#}\n", report(None, Err(&error), Stats::default())).as_bytes())?;
                return Err(error);
            }
            Err(error) => return Err(error),
        };
        let Conversion { mime_type, outcome, stats, .. } = conversion;
        let mut has_printed = false;
        let outcome = outcome.and_then(|outcome| {
            has_printed = self.write_views(&*folder, &blocks)?;
            Ok(outcome)
        });
        if self.json {
            let report = report(mime_type.as_deref(), outcome.as_ref(), stats);
            print(format!("{report:#}\n").as_bytes())?;
            return outcome.map(drop);
        }
        let outcome = outcome?;
        if let Some(content) = outcome.content().filter(|_| self.out.is_none() && !has_printed) {
            print(folder.open(&content.path)?.stream())?;
        }
        for warning in &outcome.warnings {
            warn(&warning.message);
        }
        Ok(())
    }

    /// Without `--out`, the output is in the scratch folder that comes back.
    fn convert(&self) -> Result<(Conversion, Box<dyn Folder>, Blocks)> {
        let listed = if self.out.is_none() { [self.blocks, self.chunks] } else { [false; 2] };
        if listed.iter().chain(&[self.json, self.locate.is_some()]).filter(|it| **it).count() > 1 {
            let message =
                "Only one of --json, --locate, --blocks and --chunks can print. Add --out.";
            return Err(Error::new(Code::InvalidArgument, message));
        }
        let (source, name) = input::open(&self.file)?;
        let bar = progress::bar();
        let satchel = self.limits.builder()?.build()?;
        let options = self.reading.options(&[
            ("mimeType", &self.mime_type),
            ("encoding", &self.encoding),
            ("hiddenText", &self.hidden_text),
            ("revisions", &self.revisions),
        ]);
        let options = progress::shown_on(&bar, options);
        Ok(match &self.out {
            Some(out) => {
                let conversion = satchel.convert(source, &name, &options, DiskFolder::output(out)?);
                (
                    conversion,
                    Box::new(DiskFolder::output(out)?),
                    satchel.blocks(DiskFolder::output(out)?),
                )
            }
            None => {
                let scratch = MemoryFolder::scratch()?;
                let options = options.images(false).inline_members(true);
                let conversion = satchel.convert(source, &name, &options, scratch.clone());
                (conversion, Box::new(scratch.clone()), satchel.blocks(scratch))
            }
        })
    }

    /// Writes the blocks, chunks and locations that were asked for. Tells whether it printed any.
    fn write_views(&self, folder: &dyn Folder, blocks: &Blocks) -> Result<bool> {
        let file = |name| self.out.as_ref().map(|_| folder.create(name)).transpose();
        if self.blocks {
            write_lines(blocks.all(), file("blocks.jsonl")?)?;
        }
        if self.chunks {
            write_lines(blocks.chunks(self.chunk_tokens), file("chunks.jsonl")?)?;
        }
        if let Some(quote) = &self.locate {
            write_lines(blocks.locate(quote), None)?;
        }
        Ok(self.blocks || self.chunks || self.locate.is_some())
    }
}

/// Writes JSON Lines to a file, or with none prints them.
fn write_lines(
    items: Items<impl Serialize + DeserializeOwned>,
    mut file: Option<Box<dyn Sink>>,
) -> Result<()> {
    let (mut items, mut lines) = (items.peekable(), Vec::new());
    while let Some(item) = items.next() {
        serde_json::to_writer(&mut lines, &item?).map_err(std::io::Error::from)?;
        lines.push(b'\n');
        if lines.len() >= BATCH_BYTES || items.peek().is_none() {
            file.as_mut().map_or_else(|| print(&lines[..]), |file| file.write(&lines))?;
            lines.clear();
        }
    }
    file.map_or(Ok(()), |file| file.finish())
}
