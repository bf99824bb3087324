use satchel_host::{Prepare, Workbench};
use satchel_io::{
    Drawing, Error, Folder, ImageInfo, ImageTarget, PdfInfo, PlannedPage, QueryAnswer, QueryTable,
    Result, Sink, Source, Warning,
};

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

    fn store_cells(
        &self,
        _: &dyn Source,
        _: &str,
        _: Options,
        _: &dyn Folder,
        _: &mut dyn Sink,
    ) -> Result<()> {
        Err(Error::corrupt("It has no cells."))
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

impl Workbench for SoundFiles {
    fn query(
        &self,
        _: &str,
        _: Vec<QueryTable>,
        _: Options,
        _: &dyn Folder,
    ) -> Result<QueryAnswer> {
        Err(Error::unsupported("There is no engine."))
    }

    fn write_document(
        &self,
        _: &str,
        _: &str,
        _: Vec<Box<dyn Source>>,
        _: Options,
        _: &mut dyn Sink,
    ) -> Result<String> {
        Err(Error::unsupported("Nothing can be written."))
    }

    fn write_result(
        &self,
        _: &str,
        _: &str,
        _: Vec<QueryTable>,
        _: Options,
        _: &dyn Folder,
        _: &mut dyn Sink,
    ) -> Result<QueryAnswer> {
        Err(Error::unsupported("Nothing can be written."))
    }

    fn edit_pdf(
        &self,
        _: &[PlannedPage],
        _: &str,
        _: Vec<Box<dyn Source>>,
        _: Options,
        _: Option<&mut dyn Sink>,
    ) -> Result<String> {
        Err(Error::unsupported("Nothing can be written."))
    }
}
