//! Draws an SVG with resvg, and a Windows metafile by way of one.

use crate::Job;
use crate::fonts::{self, Font};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, FontData, FontKey, FontResolver, ImageHrefResolver, ImageKind};
use satchel_io::{Error, Result};
use satchel_pixels::Picture;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

const REGULAR: FontKey = FontKey(0);
const BOLD: FontKey = FontKey(1);
const HOST_FONT: FontKey = FontKey(2);
const BOLD_WEIGHT: u16 = 600;

pub fn draw_metafile(bytes: Vec<u8>, job: &mut Job) -> Result<Picture> {
    let svg = emf_core::converter::convert_to_svg(bytes.as_slice()).map_err(damaged)?;
    drop(bytes);
    draw(&svg, job)
}

pub fn draw(svg: &[u8], job: &mut Job) -> Result<Picture> {
    let (mut tree, mut missing) = parse(svg, None, job)?;
    if let Some(font) = job.fonts.best_for(&missing)? {
        (tree, missing) = parse(svg, Some(font), job)?;
    }
    job.flaws.extend((!missing.is_empty()).then_some(fonts::MISSING));
    let [left, top, right, bottom] = job.region.sides().map(|side| side as f32);
    let whole = tree.size();
    let (width, height) = ((right - left) * whole.width(), (bottom - top) * whole.height());
    let size = job.size_for(width, height)?;
    let mut pixmap = Pixmap::new(size.0, size.1).ok_or_else(|| damaged("it has no size"))?;
    let transform = Transform::from_scale(size.0 as f32 / width, size.1 as f32 / height)
        .pre_translate(-left * whole.width(), -top * whole.height());
    resvg::render(&tree, transform, &mut pixmap.as_mut());
    Ok(Picture { size, channels: 4, samples: pixmap.take() })
}

/// The drawing, and the characters that no font had.
fn parse(
    svg: &[u8],
    host_font: Option<Font>,
    job: &mut Job,
) -> Result<(usvg::Tree, BTreeSet<char>)> {
    let font_chooser = FontChooser { host_font, missing: Mutex::default() };
    let lacks_image = AtomicBool::new(false);
    let noted = |image: Option<ImageKind>| {
        lacks_image.fetch_or(image.is_none(), Relaxed);
        image
    };
    let embedded = ImageHrefResolver::default_data_resolver();
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|mime_type, bytes, options, resolvers| {
            noted(match mime_type {
                media::BMP => bitmap(&bytes),
                _ => embedded(mime_type, bytes, options, resolvers),
            })
        }),
        resolve_string: Box::new(|_, _, _| noted(None)),
    };
    let resolvers = usvg::Resolvers { image_href, font: &font_chooser };
    let tree =
        usvg::Tree::from_data(svg, &usvg::Options::default(), &resolvers).map_err(damaged)?;
    drop(resolvers);
    if lacks_image.load(Relaxed) {
        job.flaws.insert("An image is missing: it is damaged, or lies outside the file.");
    }
    if memchr::memmem::find(svg, b"<foreignObject").is_some() {
        job.flaws.insert("Parts that are written in HTML may be missing.");
    }
    Ok((tree, font_chooser.missing.into_inner().unwrap_or_else(PoisonError::into_inner)))
}

/// Metafiles hold their pictures as BMP, which resvg does not read.
fn bitmap(bytes: &[u8]) -> Option<ImageKind> {
    let decoder = image::codecs::bmp::BmpDecoder::new(std::io::Cursor::new(bytes)).ok()?;
    let decoded = image::DynamicImage::from_decoder(decoder).ok()?;
    let (size, channels) = ((decoded.width(), decoded.height()), decoded.color().channel_count());
    let picture = Picture { size, channels: channels.into(), samples: decoded.into_bytes() };
    Some(ImageKind::PNG(Arc::new(picture.png().ok()?)))
}

/// Sets every family in the built-in font.
struct FontChooser {
    host_font: Option<Font>,
    missing: Mutex<BTreeSet<char>>,
}

impl FontResolver for FontChooser {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        Some(if font.weight() >= BOLD_WEIGHT { BOLD } else { REGULAR })
    }

    fn select_fallback(
        &self,
        character: char,
        _: &usvg::Font,
        used: &[FontKey],
    ) -> Option<FontKey> {
        if self.host_font.as_ref().is_some_and(|font| fonts::has(font, character)) {
            return Some(HOST_FONT).filter(|key| !used.contains(key));
        }
        self.missing.lock().ok()?.insert(character);
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let data = match key {
            HOST_FONT => self.host_font.clone()?,
            _ => fonts::built_in(key == BOLD),
        };
        Some(FontData { data, index: 0 })
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::corrupt(format!("The drawing cannot be read: {cause}."))
}
