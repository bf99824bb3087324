//! What a picture's first bytes and its metadata say of it.

use crate::{decode, tiff};
use satchel_io::{BlockCache, Budget, Error, ImageInfo, Limits, PageSet, Result};
use satchel_pixels::{Size, Turn};

#[derive(Clone, Default)]
pub(crate) struct Header {
    pub mime_type: &'static str,
    /// As stored.
    pub width: u32,
    pub height: u32,
    pub turn: Turn,
    /// In the whole file.
    pub pages: u32,
    pub has_more_frames: bool,
    /// Only of a PNG.
    pub has_alpha: bool,
    /// For a progressive JPEG: how many coefficients its decoder holds for each pixel, in quarters.
    /// Colour is often stored at a lower resolution, so the number is not whole.
    pub buffered_quarter_samples: u64,
    /// Where the data of an opaque, lossy WebP starts, and its length.
    pub lossy_data: Option<(u64, u64)>,
    /// The page's, in a TIFF.
    pub directory: Option<tiff::Directory>,
    /// Whether it may tell where it was taken, or is in a form that not every reader takes.
    pub needs_cleaning: bool,
}

impl Header {
    pub fn read(cache: &BlockCache, page: u32, budget: &Budget) -> Result<Self> {
        let found = media::sniff(cache.source(), "", None)?;
        let Some(mime_type) = media::DECODABLE_IMAGES.into_iter().find(|known| *known == found)
        else {
            return Err(match media::is_image(&found) {
                true => Error::unsupported(format!("Images of the type {found} cannot be read.")),
                false => Error::corrupt("The file is not an image, or its start is damaged."),
            });
        };
        let needs_cleaning = !media::is_web_image(mime_type);
        let mut header = Self { mime_type, pages: 1, needs_cleaning, ..Self::default() };
        match mime_type {
            media::JPEG => header.read_jpeg(cache, budget)?,
            media::PNG => header.read_png(cache, budget)?,
            media::GIF => header.read_gif(cache, budget)?,
            media::WEBP => header.read_webp(cache, budget)?,
            media::TIFF => header.read_tiff(cache, page, budget)?,
            media::HEIC => decode::heic::read_header(cache.source(), &mut header)?,
            _ => header.read_size(cache)?,
        }
        PageSet::range(page, page).require_all_of(header.pages)?;
        if header.width == 0 || header.height == 0 {
            return Err(Error::corrupt("The image is cut off or damaged: it has no size."));
        }
        Ok(header)
    }

    pub fn info(&self) -> ImageInfo {
        let (width, height) = self.turn.size(self.size());
        let plain = self.turn == Turn::default() && !self.has_more_frames && !self.needs_cleaning;
        ImageInfo { mime_type: self.mime_type.into(), width, height, plain }
    }

    pub fn size(&self) -> Size {
        (self.width, self.height)
    }

    pub fn pixels(&self) -> u64 {
        satchel_pixels::area(self.size())
    }

    pub fn check_pixels(&self, limits: &Limits) -> Result<()> {
        if self.pixels() <= limits.convert.max_pixels {
            return Ok(());
        }
        let Self { width, height, .. } = self;
        Err(Error::limit_exceeded(format!(
            "{width}x{height} pixels are more than allowed (maxPixels)."
        )))
    }
}
