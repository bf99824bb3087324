//! The pictures of a document, and those of its scanned pages.

use crate::Draft;
use satchel_document::{Block, Text};
use satchel_io::{Artifact, Insertion, Place, Result, SinkWriter, flag, role, warning};

impl Draft<'_> {
    /// Notes that the file holds a picture, and tells whether to fetch its bytes.
    pub fn wants_image(&mut self) -> bool {
        self.outcome.raise(flag::EMBEDDED_IMAGES);
        self.part.count_picture();
        let max = self.options.limits.convert.max_images;
        let is_wanted = self.options.images || (self.options.ocr && self.part.may_be_pictures());
        if is_wanted && self.images >= max {
            let message = format!("Only the first {max} images were kept (maxImages).");
            self.outcome.warn(warning::IMAGES_OMITTED, message);
        }
        is_wanted && self.images < max
    }

    /// Stores a picture. Returns its path for [`Text::push_image`], unless it is only for OCR.
    pub fn add_image(
        &mut self,
        mime_type: &str,
        page: Option<u32>,
        write: impl FnOnce(&mut SinkWriter) -> Result<()>,
    ) -> Result<Option<String>> {
        let name = format!("images/image-{}.{}", self.images + 1, extension(mime_type));
        let (path, mut file) = self.create_file(&name)?;
        write(&mut file)?;
        let artifact =
            Artifact { page, ..Artifact::new(&path, mime_type, role::IMAGE, file.finish()?) };
        self.images += 1;
        if !self.options.images {
            self.part.unlisted.push(artifact);
            return Ok(None);
        }
        self.unplaced.push(self.outcome.artifacts.len() as u32);
        self.part.listed.push(self.outcome.artifacts.len());
        self.outcome.artifacts.push(artifact);
        Ok(Some(path))
    }

    /// Stores and shows the picture of a scanned page. The pipeline puts a host's OCR text in
    /// place of `notice`, and raises `needsOcr` if it gets none.
    pub fn add_scan(
        &mut self,
        mime_type: &str,
        (page, place): (u32, Place),
        notice: &str,
        write: impl FnOnce(&mut SinkWriter) -> Result<()>,
    ) -> Result<()> {
        let index = self.store_scan(mime_type, page, place, write)?;
        if self.options.images {
            let mut picture = Text::new();
            picture.push_image(&format!("Page {page}"), &self.outcome.artifacts[index].path);
            self.block(&Block::body(picture))?;
        }
        self.place_scan(index, Some(notice))
    }

    /// As [`add_scan`](Self::add_scan), for what is not shown. It may be of any type that can be drawn.
    pub fn offer_scan(
        &mut self,
        mime_type: &str,
        (page, place): (u32, Place),
        notice: Option<&str>,
        write: impl FnOnce(&mut SinkWriter) -> Result<()>,
    ) -> Result<()> {
        let index = self.store_scan(mime_type, page, place, write)?;
        self.place_scan(index, notice)
    }

    fn store_scan(
        &mut self,
        mime_type: &str,
        page: u32,
        place: Place,
        write: impl FnOnce(&mut SinkWriter) -> Result<()>,
    ) -> Result<usize> {
        let name = format!("scans/page-{page}.{}", extension(mime_type));
        let index = self.add_file(&name, mime_type, role::SCAN, write)?;
        self.outcome.artifacts[index].page = Some(page);
        self.outcome.places.insert(self.outcome.artifacts[index].path.clone(), place);
        Ok(index)
    }

    /// Lets the last scan's text stand for all that was written from `offset` on, unless a
    /// picture lies in between.
    pub fn let_scan_replace_from(&mut self, offset: u64) {
        if let [earlier @ .., scan] = &mut self.outcome.insertions[..]
            && earlier.last().is_none_or(|it| it.offset + it.placeholder <= offset)
        {
            (scan.placeholder, scan.offset) = (scan.offset + scan.placeholder - offset, offset);
        }
    }

    pub(crate) fn place_scan(&mut self, index: usize, notice: Option<&str>) -> Result<()> {
        self.end_block()?;
        self.place_images();
        let offset = self.out.offset();
        notice.iter().try_for_each(|notice| self.notice(notice))?;
        let placeholder = self.out.offset() - offset;
        self.outcome.insertions.push(Insertion { offset, placeholder, artifact: index as u32 });
        Ok(())
    }

    pub(crate) fn place_images(&mut self) {
        let offset = self.out.offset();
        let place = |artifact| Insertion { offset, placeholder: 0, artifact };
        self.outcome.insertions.extend(self.unplaced.drain(..).map(place));
    }
}

fn extension(mime_type: &str) -> &'static str {
    media::extension(mime_type).unwrap_or("bin")
}
