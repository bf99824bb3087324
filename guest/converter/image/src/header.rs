//! What a picture's first bytes and its metadata say of it.

use image::metadata::Orientation;
use satchel_io::{BlockCache, Budget, Error, ImageInfo, Limits, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Header {
    pub mime_type: &'static str,
    /// As stored.
    pub width: u32,
    pub height: u32,
    pub orientation: Orientation,
    pub has_more_frames: bool,
    /// Four times the samples for each pixel that a progressive JPEG keeps until its last scan.
    pub kept_quarter_samples: u64,
    /// Whether it may tell where it was taken, or is in a form that not every reader takes.
    pub needs_cleaning: bool,
}

impl Header {
    pub fn read(cache: &BlockCache, budget: &Budget) -> Result<Self> {
        let found = media::sniff(cache.source(), "", None)?;
        let Some(mime_type) = media::DECODABLE_IMAGES.into_iter().find(|known| *known == found)
        else {
            return Err(match media::is_image(&found) {
                true => Error::unsupported(format!("Images of the type {found} cannot be read.")),
                false => Error::corrupt("The file is not an image, or its start is damaged."),
            });
        };
        let mut header = Self {
            mime_type,
            width: 0,
            height: 0,
            orientation: Orientation::NoTransforms,
            has_more_frames: false,
            kept_quarter_samples: 0,
            needs_cleaning: false,
        };
        match mime_type {
            media::JPEG => header.read_jpeg(cache, budget)?,
            media::PNG => header.read_png(cache, budget)?,
            media::GIF => header.read_gif(cache, budget)?,
            media::WEBP => header.read_webp(cache, budget)?,
            media::TIFF => header.read_tiff(cache)?,
            _ => header.read_size(cache)?,
        }
        if header.width == 0 || header.height == 0 {
            return Err(Error::corrupt("The image is cut off or damaged: it has no size."));
        }
        Ok(header)
    }

    pub fn info(&self) -> ImageInfo {
        use Orientation::*;
        let is_turned =
            matches!(self.orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
        let (width, height) =
            if is_turned { (self.height, self.width) } else { (self.width, self.height) };
        let plain =
            self.orientation == NoTransforms && !self.has_more_frames && !self.needs_cleaning;
        ImageInfo { mime_type: self.mime_type.into(), width, height, plain }
    }

    pub fn pixels(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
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
