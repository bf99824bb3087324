//! The pictures of a document, and those of its scanned pages.

use crate::Draft;
use satchel_document::{Block, Text};
use satchel_io::{Insertion, Result, SinkWriter, flag, role};

impl Draft<'_> {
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
            self.block(&Block::body(picture))?;
        }
        self.end_block()?;
        self.place_images();
        let offset = self.out.offset();
        self.notice(notice)?;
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
