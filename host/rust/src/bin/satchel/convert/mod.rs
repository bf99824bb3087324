//! `satchel convert`.

mod inputs;
mod printer;
mod several;

use crate::input::{self, Reading};
use crate::terminal::{print, warn};
use crate::{limits::Limits, progress, report::report};
use printer::Printer;
use satchel::stores::{DiskFolder, Folder, MemoryFolder};
use satchel::{
    Blocks, Code, Conversion, Error, Options, Result, Satchel, Stats, UploadSource, Warning,
};
use std::path::{Path, PathBuf};

/// Turn files into Markdown
#[derive(clap::Args)]
pub struct Convert {
    /// Files and folders, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Write content.md and the artifacts there, in place of printing the Markdown; for several
    /// files, in a folder for each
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

    /// End a stuck conversion by force, as a server does, in place of leaving it behind; slower
    #[arg(long)]
    interruptible: bool,

    #[command(flatten)]
    limits: Limits,
}

/// A conversion, the folder with its output, and its blocks.
type Converted = (Conversion, Box<dyn Folder>, Blocks);

impl Convert {
    pub fn run(self) -> Result<()> {
        if !self.interruptible {
            satchel::leave_stuck_conversions_behind();
        }
        match &self.files[..] {
            [file] if !inputs::is_folder(file) => self.run_one(file),
            _ => self.run_several(),
        }
    }

    fn run_one(&self, file: &Path) -> Result<()> {
        let out = self.out.as_deref();
        let converted = self.check_flags().and_then(|()| {
            let (source, name) = input::open(file)?;
            let bar = progress::bar();
            let satchel = self.limits.builder()?.build()?;
            self.convert(&satchel, source, &name, out, progress::shown_on(&bar, self.options()))
        });
        let mut printer = Printer { print: &mut |bytes| print(bytes), source: None, out };
        self.present(converted, &mut printer)?.iter().for_each(|warning| warn(&warning.message));
        Ok(())
    }

    fn check_flags(&self) -> Result<()> {
        let listed = if self.out.is_none() { [self.blocks, self.chunks] } else { [false; 2] };
        if listed.iter().chain(&[self.json, self.locate.is_some()]).filter(|it| **it).count() > 1 {
            let message =
                "Only one of --json, --locate, --blocks and --chunks can print. Add --out.";
            return Err(Error::new(Code::InvalidArgument, message));
        }
        Ok(())
    }

    fn options(&self) -> Options {
        self.reading.options(&[
            ("mimeType", &self.mime_type),
            ("encoding", &self.encoding),
            ("hiddenText", &self.hidden_text),
            ("revisions", &self.revisions),
        ])
    }

    /// Without `out`, the output is in the scratch folder that comes back.
    fn convert(
        &self,
        satchel: &Satchel,
        source: UploadSource,
        name: &str,
        out: Option<&Path>,
        options: Options,
    ) -> Result<Converted> {
        Ok(match out {
            Some(out) => {
                let folder = DiskFolder::output(out)?;
                let conversion = satchel.convert(source, name, &options, folder.clone());
                (conversion, Box::new(folder.clone()), satchel.blocks(folder))
            }
            None => {
                let scratch = MemoryFolder::scratch()?;
                let options = options.images(false).inline_members(true);
                let conversion = satchel.convert(source, name, &options, scratch.clone());
                (conversion, Box::new(scratch.clone()), satchel.blocks(scratch))
            }
        })
    }

    /// Prints what the flags ask for, and returns the warnings that are still to be told.
    fn present(&self, converted: Result<Converted>, to: &mut Printer) -> Result<Vec<Warning>> {
        let (Conversion { mime_type, outcome, stats, .. }, folder, blocks) = match converted {
            Ok(converted) => converted,
            Err(error) if self.json => {
                return to.report(report(None, Err(&error), Stats::default())).and(Err(error));
            }
            Err(error) => return Err(error),
        };
        let outcome =
            outcome.and_then(|outcome| self.write_views(&*folder, &blocks, to).map(|()| outcome));
        if self.json {
            to.report(report(mime_type.as_deref(), outcome.as_ref(), stats))?;
            return outcome.map(|_| Vec::new());
        }
        let outcome = outcome?;
        if !(to.out.is_some() || self.blocks || self.chunks || self.locate.is_some()) {
            let content = outcome.content().map(|content| folder.open(&content.path));
            to.markdown(content.transpose()?.unwrap_or_else(|| UploadSource::from_bytes([])))?;
        }
        Ok(outcome.warnings)
    }

    /// Writes the blocks, chunks and locations that were asked for.
    fn write_views(&self, folder: &dyn Folder, blocks: &Blocks, to: &mut Printer) -> Result<()> {
        let file = |name| self.out.as_ref().map(|_| folder.create(name)).transpose();
        if self.blocks {
            to.lines(blocks.all(), file("blocks.jsonl")?)?;
        }
        if self.chunks {
            to.lines(blocks.chunks(self.chunk_tokens), file("chunks.jsonl")?)?;
        }
        self.locate.iter().try_for_each(|quote| to.lines(blocks.locate(quote), None))
    }
}
