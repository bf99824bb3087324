//! HEIC. A phone's photo is a grid of tiles, of which one row is held at a time.

use super::{Job, Rows, ycbcr::Matrix};
use crate::errors::damaged;
use crate::header::Header;
use heifer::heifer_hevc_dec::decoder::{DecodeOptions, decode_picture};
use heifer::heifer_hevc_dec::recon::Frame;
use heifer::heifer_isobmff::boxes::{ColorInfo, Property};
use heifer::heifer_isobmff::{HeifFile, ItemId};
use satchel_io::{Error, Result, Source, read_all};
use satchel_pixels::{Size, Window, area};

/// The file is held whole. One of 200 megapixels has 25 MB.
const MAX_FILE_BYTES: u64 = 32 << 20;
const WORK_PER_PIXEL: u64 = 8;
/// The decoder pads a picture to blocks of up to this side.
const BLOCK: u32 = 64;
const ALPHA_TYPES: [&str; 2] =
    ["urn:mpeg:hevc:2015:auxid:1", "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha"];

/// Every failure is `unsupported`, and not damage: a host or a model may still read the file.
pub fn read_header(source: &dyn Source, header: &mut Header) -> Result<()> {
    let unsupported = |error: Error| Error::unsupported(error.message);
    if source.size() > MAX_FILE_BYTES {
        return Err(Error::unsupported("The HEIC image is too large to be decoded."));
    }
    let bytes = read_all(source, MAX_FILE_BYTES, "image")?;
    let file = HeifFile::parse(&bytes).map_err(damaged).map_err(unsupported)?;
    let layer = Layer::open(&file, file.primary_id).map_err(unsupported)?;
    (header.width, header.height) = layer.aperture.size;
    for property in properties(&file, file.primary_id) {
        header.turn = match *property {
            Property::Rotation(count) => {
                (0..count).fold(header.turn, |it, _| it.then_anticlockwise())
            }
            Property::Mirror(top_to_bottom) => header.turn.then_mirrored(top_to_bottom),
            _ => header.turn,
        };
    }
    Ok(())
}

impl<'a> Job<'a> {
    pub(super) fn heic(&self) -> Result<Rows<'a>> {
        let bytes = read_all(self.cache.source(), MAX_FILE_BYTES, "image")?;
        let file = HeifFile::parse(&bytes).map_err(damaged)?;
        let mut colour = Layer::open(&file, file.primary_id)?;
        let is_alpha = |it: &Property| matches!(it, Property::AuxiliaryType(name) if ALPHA_TYPES.contains(&name.as_str()));
        let mut attached = file.referencing_items(file.primary_id, b"auxl").into_iter();
        let alpha = attached.find(|item| properties(&file, *item).any(is_alpha));
        let mut alpha = alpha.map(|item| Layer::open(&file, item)).transpose()?;
        let held = colour.band_bytes() + alpha.as_ref().map_or(0, Layer::band_bytes);
        self.check_memory(held + bytes.len() as u64)?;
        // Smoothing the edges of blocks takes a copy of a plane, and shrinking hides them anyway.
        let skips_filters = self.check_memory(held * 2).is_err();
        let Window { left, top, size: size @ (width, _) } = colour.aperture;
        let channels = if alpha.is_some() { 4 } else { 3 };
        colour.load(top, skips_filters, self)?;
        let (mut rows, mut row) = (self.rows(size, channels, held), Vec::new());
        let first = rows.scaler.rows_above();
        rows.scaler.skip(first);
        for y in top + first.. {
            if rows.scaler.is_done() {
                break;
            }
            let span = left as usize..(left + width) as usize;
            let mut shown = |layer: &mut Layer| -> Result<Vec<[u8; 3]>> {
                layer.load(y, skips_filters, self)?;
                Ok(layer
                    .row(y)
                    .get(span.clone())
                    .ok_or_else(|| damaged("a tile is missing"))?
                    .into())
            };
            let pixels = shown(&mut colour)?;
            row.clear();
            match alpha.as_mut().map(&mut shown).transpose()? {
                None => row.extend(pixels.as_flattened()),
                Some(alphas) => {
                    row.extend(
                        pixels.iter().zip(alphas).flat_map(|(&[r, g, b], [a, ..])| [r, g, b, a]),
                    );
                }
            }
            rows.push(&mut row)?;
        }
        Ok(rows)
    }
}

fn properties<'a>(file: &'a HeifFile, item: ItemId) -> impl Iterator<Item = &'a Property> {
    file.item_properties(item).into_iter().flatten()
}

/// A picture or its alpha. One that is not tiled is its own only tile.
struct Layer<'a> {
    file: &'a HeifFile<'a>,
    item: ItemId,
    tiles: Vec<ItemId>,
    columns: usize,
    tile_size: Size,
    /// The part that is shown.
    aperture: Window,
    /// A row of tiles, and its number.
    band: (Vec<Frame>, u32),
}

impl<'a> Layer<'a> {
    fn open(file: &'a HeifFile, item: ItemId) -> Result<Self> {
        let size_of = |item| {
            let size = file.image_size(item).map_err(damaged)?.filter(|size| area(*size) > 0);
            size.ok_or_else(|| damaged("it has no size"))
        };
        let (tiles, columns) = match &file.item(item).map_err(damaged)?.item_type.0 {
            b"hvc1" => (vec![item], 1),
            b"grid" => {
                let columns = file.grid(item).map_err(damaged)?.columns.max(1);
                (file.referenced_items(item, b"dimg").into(), columns.into())
            }
            _ => return Err(Error::unsupported("This kind of HEIF image cannot be read.")),
        };
        let tile_size = size_of(*tiles.first().ok_or_else(|| damaged("it has no tiles"))?)?;
        let aperture = aperture(properties(file, item), size_of(item)?);
        Ok(Self { file, item, tiles, columns, tile_size, aperture, band: (Vec::new(), 0) })
    }

    /// The memory of one row of tiles. A sample takes two bytes, and a pixel has 1, 1.5, 2 or 3
    /// samples, by its chroma format.
    fn band_bytes(&self) -> u64 {
        let config = self.file.hevc_config(self.tiles[0]).ok().flatten();
        let bytes = [2, 3, 4, 6][config.map_or(3, |it| usize::from(it.chroma_format & 3))];
        area(self.tile_size).saturating_mul(bytes * self.columns as u64).min(u64::MAX / 8)
    }

    /// Decodes the tiles that hold row `y`.
    fn load(&mut self, y: u32, skip_loop_filters: bool, job: &Job) -> Result<()> {
        let number = y / self.tile_size.1;
        if !self.band.0.is_empty() && self.band.1 == number {
            return Ok(());
        }
        self.band = (Vec::new(), number);
        let max_pixels = area((self.tile_size.0 + BLOCK, self.tile_size.1 + BLOCK));
        for tile in self.tiles.chunks(self.columns).nth(number as usize).unwrap_or_default() {
            job.budget.spend(max_pixels * WORK_PER_PIXEL)?;
            let options = DecodeOptions { skip_loop_filters, verify_hash: false, max_pixels };
            let stream = self.file.hevc_bitstream(*tile).map_err(damaged)?;
            let frame = decode_picture(&stream, options).map_err(damaged)?;
            if frame.widths[0] < self.tile_size.0 || frame.heights[0] < self.tile_size.1 {
                return Err(damaged("a tile is too small"));
            }
            self.band.0.push(frame);
        }
        Ok(())
    }

    /// Of the band that is loaded.
    fn row(&self, y: u32) -> Vec<[u8; 3]> {
        let (width, y) = (self.tile_size.0 as usize, y % self.tile_size.1);
        let mut pixels = Vec::with_capacity(width * self.columns);
        for frame in &self.band.0 {
            let matrix = self.matrix(frame);
            let [luma, blue, red] = [0, 1, 2].map(|plane| {
                let length = frame.widths[plane];
                let is_halved = frame.heights[plane] < frame.heights[0];
                let start = (y >> u32::from(is_halved)) as usize * length as usize;
                let line = frame.planes[plane].get(start..).unwrap_or_default();
                let step = u8::from(length < frame.widths[0]);
                let excess = frame.bit_depth[plane.min(1)] - 8;
                // A grey picture has no planes of colour.
                move |x: usize| line.get(x >> step).map_or(128, |sample| (sample >> excess) as u8)
            });
            pixels.extend((0..width).map(|x| matrix.rgb([luma(x), blue(x), red(x)])));
        }
        pixels
    }

    /// How its samples become RGB. What the container says overrules what the video stream does.
    fn matrix(&self, frame: &Frame) -> Matrix {
        let mut all = properties(self.file, self.item).chain(properties(self.file, self.tiles[0]));
        let stated = all.find_map(|property| match *property {
            Property::Color(ColorInfo::Nclx { matrix, full_range, .. }) => {
                Some((matrix, full_range))
            }
            _ => None,
        });
        let (matrix, is_full_range) =
            stated.unwrap_or((frame.matrix_coeffs.into(), frame.full_range));
        Matrix::new(matrix, is_full_range)
    }
}

/// The crop that is stated, as a size and the offset of its centre, each a fraction.
fn aperture<'a>(mut properties: impl Iterator<Item = &'a Property>, whole: Size) -> Window {
    let span = |(length, per): (u32, u32), (offset, offset_per): (i32, u32), whole: u32| {
        let length = (length / per.max(1)).clamp(1, whole);
        let start =
            f64::from(whole - length) / 2. + f64::from(offset) / f64::from(offset_per.max(1));
        ((start as u32).min(whole - length), length)
    };
    let stated = properties.find_map(|property| match *property {
        Property::CleanAperture { width, height, horiz_offset, vert_offset } => {
            Some((span(width, horiz_offset, whole.0), span(height, vert_offset, whole.1)))
        }
        _ => None,
    });
    let ((left, width), (top, height)) = stated.unwrap_or(((0, whole.0), (0, whole.1)));
    Window { left, top, size: (width, height) }
}
