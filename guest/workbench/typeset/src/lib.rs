//! Sets styled text in lines, and draws those on a page of a PDF.

mod fonts;
mod line;
mod line_breaks;
mod paragraph;

pub use fonts::Fonts;
pub use line::{Line, fill_box};
pub use paragraph::{Inserts, Look, NoInserts, Paragraph, Picture};

use krilla::{Document, image::Image};
use satchel_io::{Error, Result};

pub type Colour = [u8; 3];

/// A width and a height, in points.
pub const A4: (f32, f32) = (595.28, 841.89);
pub const LETTER: (f32, f32) = (612.0, 792.0);

/// Of a PNG or a JPEG.
pub fn load_image(bytes: Vec<u8>) -> Result<Image> {
    let load = if bytes.starts_with(b"\x89PNG") { Image::from_png } else { Image::from_jpeg };
    load(bytes.into(), true)
        .map_err(|cause| Error::corrupt(format!("A picture is damaged: {cause}")))
}

pub fn finish(document: Document) -> Result<Vec<u8>> {
    document
        .finish()
        .map_err(|_| Error::unsupported("A font or a picture cannot be put into a PDF."))
}
