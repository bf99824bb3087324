//! The converter's help in making a file fit for a model.

use crate::Session;
use satchel_io::{Error, ImageInfo, ImageTarget, PageSet, PdfInfo, Result, Sink, Source};

/// Mirrors `wit/prepare.wit`, which states the contract.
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
}

impl Session<'_> {
    /// The page count of a PDF that can go to a provider as it is.
    pub(crate) fn sound_pages(&self, pdf: &dyn Source) -> Result<Option<u32>> {
        let info = self.prepare.inspect_pdf(pdf, &self.settings.for_pages(None))?;
        Ok((!info.encrypted && !info.damaged && info.pages > 0).then_some(info.pages))
    }

    pub(crate) fn cut_pdf(
        &self,
        pdf: &dyn Source,
        pages: Option<&PageSet>,
        sink: &mut dyn Sink,
    ) -> Result<u32> {
        match self.prepare.cut_pdf(pdf, &self.settings.for_pages(pages), sink)? {
            0 => Err(Error::invalid_argument("The PDF has no such pages.")),
            count => Ok(count),
        }
    }
}
