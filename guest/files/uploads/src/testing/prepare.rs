use satchel_host::Prepare;
use satchel_io::{Drawing, Error, ImageInfo, ImageTarget, PdfInfo, Result, Sink, Source, Warning};

/// Finds every file sound, and can change none.
pub(super) struct SoundFiles;

type Options<'a> = &'a [(String, String)];

impl Prepare for SoundFiles {
    fn inspect_pdf(&self, _: &dyn Source, _: Options) -> Result<PdfInfo> {
        Ok(PdfInfo { pages: 2, encrypted: false, damaged: false })
    }

    fn cut_pdf(&self, _: &dyn Source, _: Options, _: &mut dyn Sink) -> Result<u32> {
        Err(Error::corrupt("It cannot be cut."))
    }

    fn inspect_image(&self, _: &dyn Source, _: Options) -> Result<ImageInfo> {
        Ok(ImageInfo { mime_type: "image/png".into(), width: 1, height: 1, plain: true })
    }

    fn fit_image(
        &self,
        _: &dyn Source,
        _: &ImageTarget,
        _: Options,
        _: &mut dyn Sink,
    ) -> Result<ImageInfo> {
        Err(Error::corrupt("It cannot be shrunk."))
    }

    fn count_pages(&self, _: &dyn Source, _: Options) -> Result<u32> {
        Ok(2)
    }

    fn cut_page(
        &self,
        _: &dyn Source,
        _: u32,
        _: Options,
        _: &mut dyn Sink,
    ) -> Result<Vec<Warning>> {
        Err(Error::corrupt("It cannot be cut."))
    }

    fn draw(
        &self,
        _: &dyn Source,
        _: &ImageTarget,
        _: Options,
        _: &mut dyn Sink,
    ) -> Result<Drawing> {
        Err(Error::corrupt("It cannot be drawn."))
    }
}
