//! Replaces a large image by the part of it that will show, at the resolution at which it will.

use super::writer::Writer;
use super::{dict, name};
use crate::image::{DecodeHints, Raster, is_skippable, mask_key};
use crate::matrix::{area, bounds, intersection, union};
use crate::page_content::{Image, Pixels};
use crate::syntax::{Dict, Id, Object, Stream};
use satchel_io::{Region, Result};
use satchel_layout::Rect;
use satchel_pixels::{Picture, Scaler, Size, Window};
use std::collections::BTreeMap;
use std::rc::Rc;

/// An image of up to this many pixels is left as it is.
const SMALL_PIXELS: f32 = 250_000.;
/// So is one with up to this many times the pixels that are needed.
const TOLERATED_EXCESS: f32 = 1.5;
/// Where images overlap, their resolution is lowered until together they have at most this many
/// times the pixels of the picture.
const MAX_LAYERS: f32 = 2.;
/// A stencil has no grey, so it is kept finer, for the renderer to smooth.
const STENCIL_FINENESS: f32 = 1.5;
/// A stencil's pixel is painted if it is darker than this, which keeps thin strokes.
const STENCIL_THRESHOLD: u8 = 160;
const UNIT_SQUARE: Rect = Rect { left: 0., top: 0., right: 1., bottom: 1. };

/// What the picture needs of one image.
#[derive(Clone, Copy)]
struct Demand {
    /// In the image's unit square, whose `top` is the image's bottom. None if nothing shows.
    part: Option<Rect>,
    /// Across and down the whole image.
    pixels: [f32; 2],
}

pub struct ImageDemands {
    by_image: BTreeMap<Id, Demand>,
    /// For an image whose place is not known: in a pattern, a mask or an annotation.
    otherwise: Demand,
}

impl ImageDemands {
    /// `shown` is the part of the page that becomes a picture of `max_edge`.
    pub fn new(images: &[Image], shown: &Rect, max_edge: u32) -> Self {
        let scale = max_edge as f32 / shown.width().max(shown.height());
        let covered: f32 = images.iter().map(|image| area(&intersection(&image.rect, shown))).sum();
        let scale = scale * (MAX_LAYERS * area(shown) / covered).sqrt().min(1.);
        let mut by_image = BTreeMap::new();
        for Image { pixels, matrix, rect, .. } in images {
            let Pixels::Stream(stream) = pixels else { continue };
            let demand =
                by_image.entry(stream.id).or_insert(Demand { part: None, pixels: [1.; 2] });
            let Rect { left, top, right, bottom } = intersection(rect, shown);
            if left < right && top < bottom {
                let corners = [(left, top), (right, top), (left, bottom), (right, bottom)];
                let part =
                    intersection(&bounds(corners.map(|it| matrix.inverse_point(it))), &UNIT_SQUARE);
                let [a, b, c, d, ..] = matrix.0;
                demand.part = Some(union(demand.part.into_iter().chain([part])));
                demand.pixels = [
                    demand.pixels[0].max(a.hypot(b) * scale),
                    demand.pixels[1].max(c.hypot(d) * scale),
                ];
            }
        }
        Self {
            by_image,
            otherwise: Demand { part: Some(UNIT_SQUARE), pixels: [max_edge as f32; 2] },
        }
    }
}

impl<'a> Writer<'a> {
    /// Writes a smaller image in place of this stream. Returns false, having written nothing, if it
    /// is no image or can stay as it is.
    pub fn write_resampled(&mut self, image: &Rc<Stream>, number: Id) -> Result<bool> {
        let document = self.document;
        let demands = self.drawable.as_ref().map(|drawable| &drawable.demands);
        let Some(demands) = demands.filter(|_| document.get(&image.dict, "Subtype").is("Image"))
        else {
            return Ok(false);
        };
        let Demand { part, pixels } =
            *demands.by_image.get(&image.id).unwrap_or(&demands.otherwise);
        let key = mask_key(&image.dict);
        let mask = document.get(&image.dict, key).stream().cloned();
        let Some(part) = part else {
            return self.write_form(number, None, &image.dict).map(|()| true);
        };
        let wanted = area(&part) * pixels[0] * pixels[1];
        if !std::iter::once(image).chain(&mask).any(|it| self.is_oversized(&it.dict, wanted)) {
            return Ok(false);
        }
        let placed = match self.write_images(image, mask.as_ref().map(|it| (it, key)), part, pixels)
        {
            Err(error) if is_skippable(&error) => {
                self.note_flaw("An image is missing: it is damaged, or too large to decode.");
                None
            }
            written => Some(written?),
        };
        self.write_form(number, placed, &image.dict).map(|()| true)
    }

    fn stated_size(&self, image: &Dict) -> [f32; 2] {
        ["Width", "Height"].map(|key| self.document.get(image, key).number().unwrap_or(0.))
    }

    fn is_oversized(&self, image: &Dict, wanted_pixels: f32) -> bool {
        let [width, height] = self.stated_size(image);
        // JPEG 2000 is resampled at any but a small size, as its decoder takes 42 bytes for a
        // pixel.
        let is_jpeg_2000 = self.document.items(image, "Filter").iter().any(|it| it.is("JPXDecode"));
        let tolerated = if is_jpeg_2000 { 0. } else { wanted_pixels * TOLERATED_EXCESS };
        width * height > tolerated.max(SMALL_PIXELS)
    }

    /// Returns the new image's number, and the part of the old one that it shows.
    fn write_images(
        &mut self,
        image: &Rc<Stream>,
        mask: Option<(&Rc<Stream>, &str)>,
        part: Rect,
        pixels: [f32; 2],
    ) -> Result<(Id, Region)> {
        let document = self.document;
        let is_stencil = document.get(&image.dict, "ImageMask").bool() == Some(true);
        let own_pixels =
            pixels.map(|count| if is_stencil { count * STENCIL_FINENESS } else { count });
        let mut raster = self.open(image, own_pixels)?;
        let keeps_space = raster.keep_colour_space() && image.dict.has("ColorSpace");
        // Whole pixels of the image, so that its mask lies on the same part.
        let (width, height) = (raster.width as f32, raster.height as f32);
        let sides = [
            (part.left * width).floor() / width,
            ((1. - part.bottom) * height).floor() / height,
            (part.right * width).ceil() / width,
            ((1. - part.top) * height).ceil() / height,
        ];
        let region = Region::new(sides.map(f64::from));
        let picture = resampled(raster, region, own_pixels)?;
        let mut entries = match keeps_space {
            true => self
                .translate(&Object::Dict(image.dict.filtered(|key| key == b"ColorSpace")))
                .dict(),
            false => Dict::default(),
        };
        if let Some((mask, key)) = mask {
            let mut alpha = resampled(self.open(mask, pixels)?, region, pixels)?;
            // A stencil is black where the image shows.
            if key == "Mask" {
                alpha.samples.iter_mut().for_each(|it| *it = !*it);
            }
            entries = entries
                .with("SMask", Object::Ref(self.write_image(&alpha, Dict::default(), false)?));
        }
        Ok((self.write_image(&picture, entries, is_stencil)?, region))
    }

    fn open(&self, image: &Rc<Stream>, pixels: [f32; 2]) -> Result<Raster<'a>> {
        let [width, height] = self.stated_size(&image.dict);
        let hints = DecodeHints {
            is_grey: false,
            reduction: (width / pixels[0]).min(height / pixels[1]) as u32,
        };
        Raster::unmasked(self.document, &Pixels::Stream(Rc::clone(image)), &image.dict, hints)
    }

    fn write_image(&mut self, picture: &Picture, entries: Dict, is_stencil: bool) -> Result<Id> {
        let (width, height) = picture.size;
        let space = match picture.channels {
            1 => "DeviceGray",
            4 => "DeviceCMYK",
            _ => "DeviceRGB",
        };
        let common = dict([
            ("Subtype", name("Image")),
            ("Width", Object::Int(width.into())),
            ("Height", Object::Int(height.into())),
            ("Interpolate", Object::Bool(true)),
            ("ImageMask", Object::Bool(is_stencil)),
            ("BitsPerComponent", Object::Int(if is_stencil { 1 } else { 8 })),
            ("ColorSpace", if is_stencil { Object::Null } else { name(space) }),
        ]);
        let (number, entries) = (self.reserve(None), Object::Dict(entries.or(&common.dict())));
        match is_stencil {
            true => self.write_stream(number, &entries, &packed(picture))?,
            false => self.write_stream(number, &entries, &picture.samples)?,
        }
        Ok(number)
    }

    /// Stands in for the `old` image: a form of the same unit square, which shows a part or
    /// nothing.
    fn write_form(&mut self, number: Id, placed: Option<(Id, Region)>, old: &Dict) -> Result<()> {
        let image = placed.map_or(Object::Null, |(id, _)| Object::Ref(id));
        let form = dict([
            ("Subtype", name("Form")),
            ("BBox", Object::Array([0, 0, 1, 1].map(Object::Int).into())),
            ("OC", self.translate(old.raw("OC"))),
            ("Resources", dict([("XObject", dict([("I", image)]))])),
        ]);
        let instructions = placed.map(|(_, region)| {
            let [left, top, right, bottom] = region.sides();
            format!(
                "{:.6} 0 0 {:.6} {left:.6} {:.6} cm /I Do",
                right - left,
                bottom - top,
                1. - bottom
            )
        });
        self.write_stream(number, &form, instructions.unwrap_or_default().as_bytes())
    }
}

/// Crops to `region` and scales down, never up. `pixels` is the size wanted for the whole image.
fn resampled(mut raster: Raster, region: Region, pixels: [f32; 2]) -> Result<Picture> {
    let whole: Size = (raster.width as u32, raster.height as u32);
    let window = Window::of(region, whole);
    let side = |part: u32, whole: u32, wanted: f32| {
        ((part as f32 / whole as f32 * wanted).round() as u32).clamp(1, part)
    };
    let to = (side(window.size.0, whole.0, pixels[0]), side(window.size.1, whole.1, pixels[1]));
    let mut scaler = Scaler::new(window, to, raster.channels());
    for _ in 0..window.top + window.size.1 {
        scaler.push(raster.next_row()?);
    }
    scaler.finish().ok_or_else(|| satchel_io::Error::corrupt("An image of the PDF is damaged."))
}

/// A stencil's rows at one bit to a pixel.
fn packed(stencil: &Picture) -> Vec<u8> {
    let byte = |pixels: &[u8]| {
        let bits = pixels.iter().fold(0, |bits, it| bits << 1 | u8::from(*it >= STENCIL_THRESHOLD));
        bits << (8 - pixels.len())
    };
    let rows = stencil.samples.chunks_exact(stencil.size.0 as usize);
    rows.flat_map(|row| row.chunks(8).map(byte)).collect()
}
