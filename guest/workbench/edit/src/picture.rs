//! A picture as a page.

use krilla::geom::{Size, Transform};
use krilla::page::PageSettings;
use satchel_io::{Error, Result};
use satchel_typeset::{finish, load_image};

/// A small picture is not blown up beyond a point for each pixel.
const MAX_SCALE: f32 = 1.0;

/// It stands in the middle of the paper, which is turned as the picture is.
pub fn as_page(bytes: Vec<u8>, paper: (f32, f32)) -> Result<Vec<u8>> {
    let image = load_image(bytes)?;
    let (across, down) = (image.size().0 as f32, image.size().1 as f32);
    let (width, height) = if across > down { (paper.1, paper.0) } else { paper };
    let scale = MAX_SCALE.min(width / across).min(height / down);
    let sizes =
        PageSettings::from_wh(width, height).zip(Size::from_wh(across * scale, down * scale));
    let (settings, size) = sizes.ok_or_else(|| Error::corrupt("The picture is empty."))?;
    let mut pdf = krilla::Document::new();
    let mut page = pdf.start_page_with(settings);
    let mut surface = page.surface();
    surface.push_transform(&Transform::from_translate(
        (width - size.width()) / 2.0,
        (height - size.height()) / 2.0,
    ));
    surface.draw_image(image, size);
    surface.pop();
    surface.finish();
    page.finish();
    finish(pdf)
}
