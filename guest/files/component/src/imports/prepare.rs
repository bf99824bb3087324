use super::Imports;
use crate::wit::satchel::files::prepare as wit;
use satchel_bindings::{host_sink, host_source};
use satchel_host::Prepare;
use satchel_io::{ImageInfo, ImageTarget, PdfInfo, Result, Sink, Source};

impl Prepare for Imports {
    fn inspect_pdf(&self, source: &dyn Source, options: &[(String, String)]) -> Result<PdfInfo> {
        let wit::PdfInfo { pages, encrypted, damaged } =
            wit::inspect_pdf(host_source(source)?, options)?;
        Ok(PdfInfo { pages, encrypted, damaged })
    }

    fn cut_pdf(
        &self,
        source: &dyn Source,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<u32> {
        Ok(wit::cut_pdf(host_source(source)?, options, host_sink(sink)?)?)
    }

    fn inspect_image(
        &self,
        source: &dyn Source,
        options: &[(String, String)],
    ) -> Result<ImageInfo> {
        Ok(lift(wit::inspect_image(host_source(source)?, options)?))
    }

    fn fit_image(
        &self,
        source: &dyn Source,
        &ImageTarget { max_edge, max_bytes }: &ImageTarget,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<ImageInfo> {
        let target = wit::ImageTarget { max_edge, max_bytes };
        Ok(lift(wit::fit_image(host_source(source)?, target, options, host_sink(sink)?)?))
    }
}

fn lift(wit::ImageInfo { mime_type, width, height, plain }: wit::ImageInfo) -> ImageInfo {
    ImageInfo { mime_type, width, height, plain }
}
