//! One conversion's output: the blocks, the files beside them, and what is to be said of both.
//!
//! A reader hands the document model to a [`Draft`], and never sees the Markdown that it becomes.

mod asset;
mod cells;
mod hidden_and_tracked;
mod members;
mod mostly_pictures;
mod pictures;
mod run;
#[cfg(feature = "seeds")]
mod seeds;
mod table;

pub use asset::keep_as_asset;
pub use cells::store_cells;
pub use members::OpenMember;
pub use run::{convert, convert_bytes};

use satchel_document::{Block, Origin, Role, Text};
use satchel_io::names::Names;
use satchel_io::{
    Artifact, Budget, Folder, Options, Outcome, Result, SinkWriter, Source, flag, warning,
};
use satchel_markdown::Writer;
use satchel_tables::CellWriter;

/// A format: reads a source into a draft.
pub type Convert = fn(&dyn Source, &mut Draft) -> Result<()>;

/// What a format writes to.
pub struct Draft<'a> {
    pub outcome: Outcome,
    pub mime_type: &'a str,
    pub filename: &'a str,
    pub options: &'a Options,
    pub budget: &'a Budget<'a>,
    /// Set if stored values are wanted. The rows of tables then go here, and the blocks nowhere.
    pub cells: Option<CellWriter>,
    out: Writer<'a>,
    table: table::OpenTable,
    folder: &'a dyn Folder,
    names: Names,
    images: u64,
    members: u64,
    /// Pictures whose place for a description is after the block that shows them.
    unplaced: Vec<u32>,
    /// Members that are stored, and wait for a place between two blocks.
    unlisted: Vec<members::Line>,
    remarks: hidden_and_tracked::Remarks,
    part: mostly_pictures::Part,
}

/// Text that is passed on as it comes, with its lines and its spacing.
#[derive(Clone, Copy)]
pub enum Verbatim<'a> {
    Plain,
    Markdown,
    /// `start` is as much of the code as is at hand.
    Code {
        language: &'a str,
        start: &'a str,
    },
}

impl Draft<'_> {
    /// Writes a block of a format that does not say where it stands.
    pub fn block(&mut self, block: &Block) -> Result<()> {
        self.block_at(block, &Origin::NONE)
    }

    /// Writes a block, and leaves a place after it for what a host says of its pictures.
    pub fn block_at(&mut self, block: &Block, origin: &Origin) -> Result<()> {
        self.count_block(block)?;
        if matches!(block, Block::Page(_) | Block::Slide(_) | Block::Sheet { .. }) {
            self.list_members()?;
            self.report_hidden()?;
        }
        self.out.block(block, origin)?;
        self.after_block();
        Ok(())
    }

    /// As [`block`](Self::block), but borrows the text, so that a reader can reuse its buffer.
    pub fn paragraph(&mut self, role: &Role, text: &Text) -> Result<()> {
        self.part.count_text(role, text);
        self.out.paragraph(role, text, &Origin::NONE)?;
        self.after_block();
        Ok(())
    }

    /// Writes a remark of Satchel's own.
    pub fn notice(&mut self, message: &str) -> Result<()> {
        self.paragraph(&Role::Notice, &message.into())
    }

    /// Says, in place and in the outcome, that a part of the file is missing from the content.
    pub fn omit(&mut self, code: &str, message: &str) -> Result<()> {
        self.outcome.raise(flag::TRUNCATED);
        self.outcome.warn(code, message);
        self.notice(message)
    }

    /// Starts text that comes through [`verbatim`](Self::verbatim).
    pub fn begin_verbatim(&mut self, kind: Verbatim) -> Result<()> {
        match kind {
            Verbatim::Plain => self.out.begin_plain(),
            Verbatim::Markdown => self.out.begin_markdown(),
            Verbatim::Code { language, start } => {
                self.out.begin_code(language, start, &Origin::NONE)
            }
        }
    }

    /// The next piece of that text; it may end anywhere.
    pub fn verbatim(&mut self, text: &str) -> Result<()> {
        self.part.count_bytes(text.len());
        self.out.verbatim(text)
    }

    /// Ends the open list, table or verbatim text. Starting another block does so too.
    pub fn end_block(&mut self) -> Result<()> {
        self.out.end_block()
    }

    /// Whether anything of the file has been written, markers and notices aside.
    pub fn has_text(&self) -> bool {
        self.out.has_text()
    }

    /// Grows with all that is written.
    pub fn written_bytes(&self) -> u64 {
        self.out.offset()
    }

    /// Stores a file under a free, safe form of `path`, and returns its index in the artifacts.
    pub fn add_file(
        &mut self,
        path: &str,
        mime_type: &str,
        role: &str,
        write: impl FnOnce(&mut SinkWriter) -> Result<()>,
    ) -> Result<usize> {
        let (path, mut file) = self.create_file(path)?;
        write(&mut file)?;
        self.outcome.artifacts.push(Artifact::new(path, mime_type, role, file.finish()?));
        Ok(self.outcome.artifacts.len() - 1)
    }

    /// Opens a file that is written alongside the Markdown. Returns the free, safe form of `path`
    /// that it got; the caller finishes the file and adds its artifact.
    pub fn create_file(&mut self, path: &str) -> Result<(String, SinkWriter)> {
        let path = self.names.claim_path(path);
        let file = SinkWriter::new(self.folder.create(&path)?);
        Ok((path, file))
    }

    /// A folder for files that the reader removes again.
    pub fn scratch(&self) -> Result<Box<dyn Folder>> {
        self.folder.folder(".scratch")
    }

    /// Warns if the bytes are not what the name promises, as when a download saved an error page.
    fn check_name(&mut self) {
        let (found, named) = (self.mime_type, media::from_name(self.filename));
        let family = |it| (media::is_text(it), media::is_image(it));
        let is_near = |named| named == found || family(named) == family(found);
        if let Some(named) = named.filter(|named| !is_near(*named)) {
            self.outcome.warn(
                warning::MISLABELLED,
                format!("The name says {named}, but the file is {found}."),
            );
        }
    }

    fn after_block(&mut self) {
        if !self.out.is_inside_block() {
            self.place_images();
        }
    }
}
