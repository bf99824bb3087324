//! Finds documents and slides whose content is in their pictures, such as a scan pasted into Word,
//! and offers those pictures to OCR as scans.

use crate::Draft;
use satchel_document::{Block, Role, Run, Text};
use satchel_io::{Artifact, NEEDS_OCR_ENDING, Result, flag, role, warning};

/// So few bytes are a page's number at most, and count as no text.
const PAGE_NUMBER_BYTES: usize = 4;
/// Up to so many bytes for each picture are only a title, a caption or the header of a mail.
const CAPTION_BYTES: usize = 200;
/// A table's cell counts as this much text, which saves measuring each.
const CELL_BYTES: usize = 16;
/// In pixels. Beside a little text, a picture with a shorter side is a logo or a signature.
const MIN_PAGE_SIDE: usize = 500;
/// A picture's size stands within its first bytes, though after its metadata.
const HEADER_BYTES: usize = 128 << 10;

#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    #[default]
    Document,
    Slide(u32),
    /// Its reader knows where its pictures lie, and decides by that.
    Page,
}

/// The slide that is being written, or else the document.
#[derive(Default)]
pub(crate) struct Part {
    kind: Kind,
    text_bytes: usize,
    /// Of those, what only stands in for a picture.
    described_bytes: usize,
    pictures: usize,
    /// Those that are stored: as indices of artifacts, or apart if images are not wanted.
    pub listed: Vec<usize>,
    pub unlisted: Vec<Artifact>,
}

impl Part {
    pub fn count_picture(&mut self) {
        self.pictures += 1;
    }

    #[inline]
    pub fn count_bytes(&mut self, bytes: usize) {
        self.text_bytes = self.text_bytes.saturating_add(bytes);
    }

    #[inline]
    pub fn count_cells(&mut self, cells: usize) {
        self.count_bytes(cells * CELL_BYTES);
    }

    #[inline]
    pub fn count_text(&mut self, role: &Role, text: &Text) {
        match role {
            Role::Notice => {}
            _ if self.pictures == 0 => self.count_bytes(text.as_str().trim_ascii().len()),
            _ => {
                for (range, _) in text.runs().filter(|(_, run)| !matches!(run, Run::Image(_))) {
                    self.count_bytes(text.as_str()[range].trim_ascii().len());
                }
            }
        }
    }

    /// The bytes of text that a person sees.
    fn seen_bytes(&self) -> usize {
        self.text_bytes.saturating_sub(self.described_bytes)
    }

    /// Whether there has been so little text that the content may be in the pictures.
    pub fn may_be_pictures(&self) -> bool {
        match self.kind {
            Kind::Document => self.seen_bytes() <= CAPTION_BYTES.saturating_mul(self.pictures),
            Kind::Slide(_) => self.seen_bytes() <= PAGE_NUMBER_BYTES,
            Kind::Page => false,
        }
    }
}

impl Draft<'_> {
    /// Notes that these words are written in place of a picture, and are not the document's own.
    pub fn note_description(&mut self, words: &str) {
        self.part.described_bytes = self.part.described_bytes.saturating_add(words.len());
    }

    /// Counts a block that is about to be written.
    pub(crate) fn count_block(&mut self, block: &Block) -> Result<()> {
        match block {
            Block::Paragraph(role, text) => self.part.count_text(role, text),
            Block::Table(rows) => self.part.count_cells(rows.iter().map(Vec::len).sum()),
            Block::Page(_) => self.part = Part { kind: Kind::Page, ..Part::default() },
            Block::Slide(number) => {
                self.end_part()?;
                self.part.kind = Kind::Slide(*number);
            }
            Block::Sheet { .. } | Block::Rule => {}
        }
        Ok(())
    }

    /// Ends the slide or the document. If its content is in its pictures, they become scans. Other
    /// pictures that were stored only in case of that are removed.
    pub(crate) fn end_part(&mut self) -> Result<()> {
        let part = std::mem::take(&mut self.part);
        if part.pictures == 0 {
            return Ok(());
        }
        let has_no_text =
            part.may_be_pictures() && part.seen_bytes() <= PAGE_NUMBER_BYTES * part.pictures;
        let is_scan = |draft: &Self, picture: &Artifact| -> Result<bool> {
            Ok(has_no_text || (part.may_be_pictures() && draft.is_like_a_page(picture)?))
        };
        let mut scans = Vec::new();
        for &index in &part.listed {
            scans.extend(is_scan(self, &self.outcome.artifacts[index])?.then_some(index));
        }
        for picture in &part.unlisted {
            if is_scan(self, picture)? {
                scans.push(self.outcome.artifacts.len());
                self.outcome.artifacts.push(picture.clone());
            } else {
                self.folder.remove(&picture.path)?;
            }
        }
        let subject = match part.kind {
            Kind::Slide(number) => format!("Slide {number}"),
            _ => "The document".into(),
        };
        if scans.is_empty() && has_no_text {
            self.outcome.raise(flag::NEEDS_OCR);
            self.outcome.warn(warning::NEEDS_OCR, format!("{subject} holds pictures and no text."));
            return self.notice(&format!("{subject} holds only pictures and {NEEDS_OCR_ENDING}"));
        }
        self.end_block()?;
        self.place_images();
        self.outcome.insertions.retain(|it| scans.binary_search(&(it.artifact as usize)).is_err());
        for index in scans {
            let picture = &mut self.outcome.artifacts[index];
            picture.role = role::SCAN.into();
            let name = picture.path.rsplit('/').next().unwrap_or_default();
            let notice = format!("The picture {name} may hold text and {NEEDS_OCR_ENDING}");
            self.place_scan(index, Some(&notice))?;
        }
        Ok(())
    }

    fn is_like_a_page(&self, picture: &Artifact) -> Result<bool> {
        let size = imagesize::blob_size(&self.folder.open(&picture.path)?.read(0, HEADER_BYTES)?);
        Ok(size.is_ok_and(|size| size.width.min(size.height) >= MIN_PAGE_SIDE))
    }
}
