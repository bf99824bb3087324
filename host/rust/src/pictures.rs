//! Draws the pages of one file, with no session and no journal.

use crate::runtime::exports::pictures;
use crate::stores::{Folder, MemoryFolder};
use crate::{Options, Result, Satchel, UploadSource, Warning};
use std::sync::Arc;

/// A page as a PNG or a JPEG.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// Counted from 1.
    pub page: u32,
    /// `page-N.png` or `page-N.jpg`.
    pub name: String,
    /// `image/png`, or for a photograph `image/jpeg`.
    pub mime_type: String,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// For a page of a PDF, the pixels in one point. A [`PageBox`](crate::PageBox) times this is
    /// its place in the picture of a whole page.
    pub scale: Option<f64>,
    /// The file.
    pub bytes: Vec<u8>,
    /// What could not be drawn.
    pub warnings: Vec<Warning>,
}

impl Satchel {
    /// Draws the pages of a PDF, an image, or an SVG, EMF or WMF, each when it is asked for. It
    /// takes [`Options::pages`], [`edge`](Options::edge), [`region`](Options::region) and
    /// [`password`](Options::password). The name only breaks ties between types.
    pub fn render(
        &self,
        source: UploadSource,
        filename: &str,
        options: &Options,
    ) -> Result<impl Iterator<Item = Result<Picture>> + use<>> {
        let (satchel, options) = (self.clone(), options.clone().set("filename", filename));
        let pages = self.call(&options, |call| {
            let source = call.lend(source.clone())?;
            call.pictures()?.call_choose_pages(&mut *call.store, source, &options.properties)
        })??;
        Ok(pages.into_iter().map(move |page| {
            satchel.draw(source.clone(), page, &options).map_err(|mut error| {
                error.message.insert_str(0, &format!("Page {page}: "));
                error
            })
        }))
    }

    fn draw(&self, source: UploadSource, page: u32, options: &Options) -> Result<Picture> {
        let folder = MemoryFolder::new();
        let pictures::Picture { path, mime_type, width, height, scale, warnings } =
            self.call(options, |call| {
                let source = call.lend(source)?;
                let folder = call.lend(Arc::new(folder.clone()) as Arc<dyn Folder>)?;
                let options = &options.properties;
                call.pictures()?.call_draw_page(&mut *call.store, source, page, options, folder)
            })??;
        let bytes = folder.open(&path)?.bytes()?;
        let scale = scale.map(|millionths| f64::from(millionths) / 1e6);
        Ok(Picture { page, name: path, mime_type, width, height, scale, bytes, warnings })
    }
}
