//! Cutting, shrinking and drawing files for a model.

use satchel_io::{Drawing, Folder, ImageInfo, ImageTarget, PdfInfo, Result, Sink, Source, Warning};

/// Mirrors `prepare`, `pages` and `render` in `wit/`, which states their contracts.
pub trait Prepare {
    /// Counts a PDF's pages, and says whether it is sound.
    fn inspect_pdf(&self, source: &dyn Source, options: &[(String, String)]) -> Result<PdfInfo>;

    /// Writes the chosen pages as a sound, unencrypted PDF, and returns how many they are.
    fn cut_pdf(
        &self,
        source: &dyn Source,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<u32>;

    /// Describes an image.
    fn inspect_image(&self, source: &dyn Source, options: &[(String, String)])
    -> Result<ImageInfo>;

    /// Writes an upright PNG or JPEG that fits the target, and describes it.
    fn fit_image(
        &self,
        source: &dyn Source,
        target: &ImageTarget,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<ImageInfo>;

    /// Writes the stored values of a workbook, a CSV file or JSON records.
    fn store_cells(
        &self,
        source: &dyn Source,
        mime_type: &str,
        options: &[(String, String)],
        scratch: &dyn Folder,
        sink: &mut dyn Sink,
    ) -> Result<()>;

    /// Of a PDF or an image.
    fn count_pages(&self, source: &dyn Source, options: &[(String, String)]) -> Result<u32>;

    /// Writes one page of a PDF for [`draw`](Self::draw), and returns what it lacks.
    fn cut_page(
        &self,
        source: &dyn Source,
        max_edge: u32,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<Vec<Warning>>;

    /// Writes such a page, or a drawing, as a PNG or a JPEG.
    fn draw(
        &self,
        source: &dyn Source,
        target: &ImageTarget,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<Drawing>;
}
