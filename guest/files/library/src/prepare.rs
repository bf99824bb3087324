//! The converter's help in making a file fit for a model.

use crate::Session;
use satchel_io::{Error, PageSet, PdfInfo, Result, Sink, Source};

impl Session<'_> {
    pub fn inspect_pdf(&self, pdf: &dyn Source) -> Result<PdfInfo> {
        self.host.prepare.inspect_pdf(pdf, &self.settings.for_pages(None))
    }

    /// The page count of a PDF that can go to a provider as it is.
    pub fn pages_if_valid(&self, pdf: &dyn Source) -> Result<Option<u32>> {
        let info = self.inspect_pdf(pdf)?;
        Ok((!info.encrypted && !info.damaged && info.pages > 0).then_some(info.pages))
    }

    pub fn cut_pdf(
        &self,
        pdf: &dyn Source,
        pages: Option<&PageSet>,
        sink: &mut dyn Sink,
    ) -> Result<u32> {
        match self.host.prepare.cut_pdf(pdf, &self.settings.for_pages(pages), sink)? {
            0 => Err(Error::invalid_argument("The PDF has no such pages.")),
            count => Ok(count),
        }
    }
}
