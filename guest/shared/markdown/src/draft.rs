//! One conversion's output: the Markdown, the files beside it, and what is to be said of both.

use crate::{Block, Marker, Text, Writer, size_label};
use satchel_io::memory::{MemoryFolder, MemorySource};
use satchel_io::names::{self, Names};
use satchel_io::{
    Artifact, Budget, Code, Context, Error, Folder, Insertion, Options, Outcome, Result,
    SinkWriter, Source, flag, role,
};
use std::io::Read;

/// A format: reads a source into a draft.
pub type Convert = fn(&dyn Source, &mut Draft) -> Result<()>;

/// What a format writes to.
pub struct Draft<'a> {
    pub out: Writer,
    pub outcome: Outcome,
    pub mime_type: &'a str,
    pub filename: &'a str,
    pub options: &'a Options,
    pub budget: &'a Budget<'a>,
    folder: &'a dyn Folder,
    names: Names,
    images: u64,
    members: u64,
    /// Pictures whose place for a description is after the block that shows them.
    unplaced: Vec<u32>,
}

/// Runs a format and writes `content.md`. If the file turns out damaged, or a limit or the
/// deadline strikes, after some text was written, that text is kept and marked as partial.
pub fn convert(
    format: Convert,
    source: &dyn Source,
    mime_type: &str,
    context: &Context,
    folder: &dyn Folder,
    budget: &Budget,
) -> Result<Outcome> {
    if source.size() == 0 {
        return Err(Error::corrupt("The file is empty."));
    }
    let mut draft = Draft {
        out: Writer::new(folder.create(names::CONTENT)?, &context.options.limits),
        outcome: Outcome::default(),
        mime_type,
        filename: &context.filename,
        options: &context.options,
        budget,
        folder,
        names: Names::default(),
        images: 0,
        members: 0,
        unplaced: Vec::new(),
    };
    draft.check_name();
    if let Err(error) = format(source, &mut draft) {
        let is_partial = matches!(error.code, Code::LimitExceeded | Code::Timeout);
        if !(draft.out.has_text() && (is_partial || error.is_damage())) {
            return Err(error);
        }
        draft.out.lift_limit();
        draft.omit(error.code.as_str(), &format!("The rest is missing. {error}"))?;
    }
    draft.out.end_block();
    draft.place_images();
    let Draft { out, mut outcome, .. } = draft;
    let content = Artifact::new(names::CONTENT, media::MARKDOWN, role::CONTENT, out.finish()?);
    outcome.artifacts.insert(0, content);
    outcome.insertions.iter_mut().for_each(|insertion| insertion.artifact += 1);
    Ok(Outcome { spent: budget.spent(), ..outcome })
}

/// Runs a format in memory, for tests. The Markdown is the folder's `content.md`.
pub fn convert_bytes(
    format: Convert,
    bytes: &[u8],
    mime_type: &str,
    context: &Context,
) -> Result<(Outcome, MemoryFolder)> {
    #[cfg(feature = "seeds")]
    crate::seeds::keep(bytes, mime_type);
    let (source, folder) = (MemorySource::new(bytes), MemoryFolder::default());
    let budget = Budget::unwatched(&context.options.limits);
    Ok((convert(format, &source, mime_type, context, &folder, &budget)?, folder))
}

impl Draft<'_> {
    /// Writes a block, and leaves a place after it for what a host says of its pictures.
    pub fn block(&mut self, block: Block) -> Result<()> {
        self.out.block(block)?;
        if !self.out.is_inside_block() {
            self.place_images();
        }
        Ok(())
    }

    /// Says, in place and in the outcome, that a part of the file is missing from the content.
    pub fn omit(&mut self, code: &str, message: &str) -> Result<()> {
        self.outcome.raise(flag::TRUNCATED);
        self.outcome.warn(code, message);
        self.out.block(Block::Notice(message))
    }

    /// Notes that the file holds a picture, and tells whether to fetch its bytes.
    pub fn wants_image(&mut self) -> bool {
        self.outcome.raise(flag::EMBEDDED_IMAGES);
        let max = self.options.limits.convert.max_images;
        if self.options.images && self.images >= max {
            let message = format!("Only the first {max} images were kept (maxImages).");
            self.outcome.warn("images-omitted", message);
        }
        self.options.images && self.images < max
    }

    /// Stores a picture and returns its path, for [`Text::push_image`].
    pub fn add_image(
        &mut self,
        mime_type: &str,
        page: Option<u32>,
        write: impl FnOnce(&mut SinkWriter) -> Result<()>,
    ) -> Result<String> {
        let name = format!("images/image-{}.{}", self.images + 1, extension(mime_type));
        let index = self.add_file(&name, mime_type, role::IMAGE, write)?;
        self.images += 1;
        self.unplaced.push(index as u32);
        self.outcome.artifacts[index].page = page;
        Ok(self.outcome.artifacts[index].path.clone())
    }

    /// Stores and shows the picture of a scanned page. The pipeline puts a host's OCR text in
    /// place of `notice`, and raises `needsOcr` if it gets none.
    pub fn add_scan(
        &mut self,
        mime_type: &str,
        page: u32,
        notice: &str,
        write: impl FnOnce(&mut SinkWriter) -> Result<()>,
    ) -> Result<()> {
        let name = format!("scans/page-{page}.{}", extension(mime_type));
        let index = self.add_file(&name, mime_type, role::SCAN, write)?;
        self.outcome.artifacts[index].page = Some(page);
        if self.options.images {
            let mut picture = Text::new();
            picture.push_image(&format!("Page {page}"), &self.outcome.artifacts[index].path);
            self.block(Block::Paragraph(&picture))?;
        }
        self.out.end_block();
        let offset = self.out.offset();
        self.out.block(Block::Notice(notice))?;
        let placeholder = self.out.offset() - offset;
        self.outcome.insertions.push(Insertion { offset, placeholder, artifact: index as u32 });
        Ok(())
    }

    /// Unpacks a member under a safe name and lists it; the pipeline adds what became of it.
    /// A member whose bytes are damaged is listed as skipped.
    pub fn add_member(&mut self, name: &str, bytes: &mut dyn Read) -> Result<()> {
        self.count_member()?;
        let budget = self.budget;
        let unpack = |file: &mut SinkWriter| {
            let mut buffer = vec![0; 64 << 10];
            loop {
                match bytes.read(&mut buffer)? {
                    0 => return Ok(()),
                    count => {
                        budget.expand(count as u64).and_then(|()| file.put(&buffer[..count]))?
                    }
                }
            }
        };
        let mime_type = media::from_name(name).unwrap_or(media::BINARY);
        let index = match self.add_file(&format!("members/{name}"), mime_type, role::MEMBER, unpack)
        {
            Err(error) if error.is_damage() => return self.list_skipped(name, &error),
            other => other?,
        };
        let size = self.outcome.artifacts[index].size;
        if size == 0 {
            return self.list(&format!("{name} (empty)"));
        }
        self.list(&format!("{name} ({})", size_label(size)))?;
        let offset = self.out.offset() - 1;
        self.outcome.insertions.push(Insertion { offset, placeholder: 0, artifact: index as u32 });
        Ok(())
    }

    /// Lists a member that cannot be unpacked, with the reason.
    pub fn skip_member(&mut self, name: &str, reason: &Error) -> Result<()> {
        self.count_member()?;
        self.list_skipped(name, reason)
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

    /// Warns if the bytes are not what the name promises, as when a download saved an error page.
    fn check_name(&mut self) {
        let (found, named) = (self.mime_type, media::from_name(self.filename));
        let family = |it| (media::is_text(it), media::is_image(it));
        let is_near = |named| named == found || family(named) == family(found);
        if let Some(named) = named.filter(|named| !is_near(*named)) {
            self.outcome
                .warn("mislabelled", format!("The name says {named}, but the file is {found}."));
        }
    }

    fn count_member(&mut self) -> Result<()> {
        self.members += 1;
        if self.members > self.options.limits.convert.max_members {
            return Err(Error::limit_exceeded("There are more members than allowed (maxMembers)."));
        }
        Ok(())
    }

    fn list_skipped(&mut self, name: &str, reason: &Error) -> Result<()> {
        self.outcome.raise(flag::TRUNCATED);
        self.outcome.warn("member-skipped", format!("{name}: {reason}"));
        self.list(&format!("{name}: skipped. {reason}"))
    }

    fn list(&mut self, line: &str) -> Result<()> {
        if !self.unplaced.is_empty() {
            self.out.end_block();
            self.place_images();
        }
        let text = Text::from(line.replace(['\n', '\r'], " ").as_str());
        self.out.block(Block::Item { depth: 0, marker: Marker::Bullet, text: &text })
    }

    fn place_images(&mut self) {
        let offset = self.out.offset();
        let place = |artifact| Insertion { offset, placeholder: 0, artifact };
        self.outcome.insertions.extend(self.unplaced.drain(..).map(place));
    }
}

fn extension(mime_type: &str) -> &'static str {
    media::extension(mime_type).unwrap_or("bin")
}
