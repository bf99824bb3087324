use super::Imports;
use crate::wit::satchel::files::{cells, extra_formats, pages, prepare as wit, render};
use satchel_bindings::{host_folder, host_sink, host_source};
use satchel_host::Prepare;
use satchel_io::{Drawing, Folder, ImageInfo, ImageTarget, PdfInfo, Result, Sink, Source, Warning};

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

    fn store_cells(
        &self,
        source: &dyn Source,
        mime_type: &str,
        options: &[(String, String)],
        scratch: &dyn Folder,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let (source, scratch) = (host_source(source)?, host_folder(scratch)?);
        let store = if media::is_extra(mime_type) {
            extra_formats::store_cells
        } else {
            cells::store_cells
        };
        Ok(store(source, mime_type, options, scratch, host_sink(sink)?)?)
    }

    fn count_pages(&self, source: &dyn Source, options: &[(String, String)]) -> Result<u32> {
        Ok(pages::count_pages(host_source(source)?, options)?)
    }

    fn cut_page(
        &self,
        source: &dyn Source,
        max_edge: u32,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<Vec<Warning>> {
        let warnings = pages::cut_page(host_source(source)?, max_edge, options, host_sink(sink)?)?;
        Ok(warnings.into_iter().map(Into::into).collect())
    }

    fn draw(
        &self,
        source: &dyn Source,
        &ImageTarget { max_edge, max_bytes }: &ImageTarget,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<Drawing> {
        let (source, sink) = (host_source(source)?, host_sink(sink)?);
        let render::Drawing { mime_type, width, height, scale, warnings } =
            render::draw(source, Vec::new(), max_edge, max_bytes, options, sink)?;
        let image = ImageInfo { mime_type, width, height, plain: true };
        Ok(Drawing { image, scale, warnings: warnings.into_iter().map(Into::into).collect() })
    }
}

fn lift(wit::ImageInfo { mime_type, width, height, plain }: wit::ImageInfo) -> ImageInfo {
    ImageInfo { mime_type, width, height, plain }
}
