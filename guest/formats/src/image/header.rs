//! What a picture's first bytes and its metadata say of it.

use image::ImageDecoder;
use image::codecs::{bmp::BmpDecoder, gif::GifDecoder, tiff::TiffDecoder, webp::WebPDecoder};
use image::metadata::Orientation;
use memchr::memmem;
use satchel_io::{BlockCache, Budget, Error, ImageInfo, Limits, Result, media};

/// Enough of a block of metadata to hold its first directory.
const METADATA_BYTES: usize = 64 << 10;
const SEGMENT_WORK: u64 = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Header {
    pub mime_type: &'static str,
    /// As stored.
    pub width: u32,
    pub height: u32,
    pub orientation: Orientation,
    pub has_more_frames: bool,
    /// The samples that a progressive JPEG keeps until its last scan, for each pixel.
    pub kept_quarter_samples: u64,
    /// Whether it may tell where it was taken, or is in colours that not every reader takes.
    needs_cleaning: bool,
}

impl Header {
    pub fn read(cache: &BlockCache, budget: &Budget) -> Result<Self> {
        let found = media::sniff(cache.source(), "", None)?;
        let known = [media::JPEG, media::PNG, media::GIF, media::WEBP, media::BMP, media::TIFF];
        let Some(mime_type) = known.into_iter().find(|known| *known == found) else {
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
            _ => header.read_other(cache, budget)?,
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

    fn read_jpeg(&mut self, cache: &BlockCache, budget: &Budget) -> Result<()> {
        let mut at = 2;
        while let [0xff, marker, high, low] = cache.read(at, 4)?[..] {
            budget.spend(SEGMENT_WORK)?;
            let length = u16::from_be_bytes([high, low]);
            let body = || cache.read(at + 4, usize::from(length).saturating_sub(2));
            match marker {
                0xff => at += 1,
                0xda => break,
                _ => {
                    match marker {
                        0xe1 | 0xed => self.read_metadata(&body()?),
                        0xc0..=0xc3 | 0xc9..=0xcb => self.read_frame(marker, &body()?),
                        _ => {}
                    }
                    at += 2 + u64::from(length);
                }
            }
        }
        Ok(())
    }

    fn read_frame(&mut self, marker: u8, frame: &[u8]) {
        let [precision, h1, h0, w1, w0, count, ref components @ ..] = *frame else { return };
        self.height = u16::from_be_bytes([h1, h0]).into();
        self.width = u16::from_be_bytes([w1, w0]).into();
        self.needs_cleaning |= precision != 8 || count == 4 || marker > 0xc2;
        if marker >= 0xc2 {
            let sampling = components.iter().skip(1).step_by(3);
            let blocks = sampling.map(|factors| u64::from(factors >> 4) * u64::from(factors & 0xf));
            let finest = blocks.clone().max().unwrap_or(1).max(1);
            self.kept_quarter_samples = (blocks.sum::<u64>() * 4).div_ceil(finest);
        }
    }

    fn read_png(&mut self, cache: &BlockCache, budget: &Budget) -> Result<()> {
        let mut at = 8;
        while let [a, b, c, d, ref kind @ ..] = cache.read(at, 8)?[..] {
            budget.spend(SEGMENT_WORK)?;
            let length = u32::from_be_bytes([a, b, c, d]);
            let body = || cache.read(at + 8, METADATA_BYTES.min(length as usize));
            match kind {
                b"IHDR" if at == 8 => {
                    if let [width, height, ..] = body()?.as_chunks().0 {
                        self.width = u32::from_be_bytes(*width);
                        self.height = u32::from_be_bytes(*height);
                    }
                }
                b"acTL" => self.has_more_frames = true,
                b"eXIf" | b"iTXt" | b"tEXt" => self.read_metadata(&body()?),
                b"zTXt" => self.needs_cleaning = true,
                b"IEND" => return Ok(()),
                _ => {}
            }
            at += 12 + u64::from(length);
        }
        self.needs_cleaning = true;
        Ok(())
    }

    fn read_other(&mut self, cache: &BlockCache, budget: &Budget) -> Result<()> {
        const WEBP_ANIMATED: u8 = 0x02;
        const WEBP_METADATA: u8 = 0x0c;
        let mut decoder = open(cache, self.mime_type)?;
        (self.width, self.height) = decoder.dimensions();
        let head = cache.read(0, 21)?;
        match self.mime_type {
            media::GIF => self.has_more_frames = has_second_gif_frame(cache, budget)?,
            media::WEBP if head.get(12..16) == Some(b"VP8X") && head.len() > 20 => {
                self.has_more_frames = head[20] & WEBP_ANIMATED != 0;
                self.needs_cleaning = head[20] & WEBP_METADATA != 0;
            }
            media::TIFF => {
                self.needs_cleaning = true;
                self.has_more_frames = has_second_tiff_page(cache, &head)?;
            }
            _ => {}
        }
        self.orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        Ok(())
    }

    /// Takes EXIF, XMP or IPTC data.
    fn read_metadata(&mut self, block: &[u8]) {
        let exif = block.strip_prefix(b"Exif\0\0").unwrap_or(block);
        self.orientation = Orientation::from_exif_chunk(exif).unwrap_or(self.orientation);
        // The EXIF entry that points to the position, in both byte orders; XMP; IPTC.
        let signs: [&[u8]; 7] = [
            b"\x88\x25\0",
            b"\x25\x88",
            b"GPS",
            b":City",
            b":Location",
            b"8BIM\x04\x04",
            b"Raw profile",
        ];
        self.needs_cleaning |= signs.iter().any(|sign| memmem::find(block, sign).is_some());
    }
}

/// The decoder of a type that is decoded whole.
pub(super) fn open<'a>(
    cache: &'a BlockCache,
    mime_type: &str,
) -> Result<Box<dyn ImageDecoder + 'a>> {
    let reader = cache.reader(0);
    Ok(match mime_type {
        media::GIF => Box::new(GifDecoder::new(reader).map_err(explain)?),
        media::WEBP => Box::new(WebPDecoder::new(reader).map_err(explain)?),
        media::BMP => Box::new(BmpDecoder::new(reader).map_err(explain)?),
        _ => Box::new(TiffDecoder::new(reader).map_err(explain)?),
    })
}

pub(super) fn explain(error: image::ImageError) -> Error {
    match error {
        image::ImageError::IoError(error) => error.into(),
        image::ImageError::Limits(_) => too_much_memory(),
        image::ImageError::Unsupported(reason) => Error::unsupported(format!("{reason}.")),
        other => damaged(other),
    }
}

pub(super) fn damaged(reason: impl std::fmt::Display) -> Error {
    Error::corrupt(format!("The image is damaged: {reason}."))
}

pub(super) fn too_much_memory() -> Error {
    Error::limit_exceeded("Decoding the image takes more memory than allowed (maxImageMemory).")
}

/// Every frame of an animation has a control block before it. In a still picture, the same bytes
/// by chance only cost a needless copy.
fn has_second_gif_frame(cache: &BlockCache, budget: &Budget) -> Result<bool> {
    let mut blocks = 0;
    for at in (0..cache.size()).step_by(METADATA_BYTES) {
        let window = cache.read(at, METADATA_BYTES + 8)?;
        budget.spend(window.len() as u64 / 8)?;
        let ends = memmem::find_iter(&window, b"\x21\xf9\x04")
            .map(|start| window.get(start + 7..start + 9));
        blocks += ends.filter(|end| matches!(end, Some([0, b',' | b'!']))).count();
        if blocks > 1 {
            return Ok(true);
        }
    }
    Ok(false)
}

fn has_second_tiff_page(cache: &BlockCache, head: &[u8]) -> Result<bool> {
    const ENTRY_BYTES: u64 = 12;
    let number = |at: u64, length: usize| -> Result<u64> {
        let mut bytes = cache.read(at, length)?;
        if head.starts_with(b"II") {
            bytes.reverse();
        }
        Ok(bytes.iter().fold(0, |sum, byte| sum << 8 | u64::from(*byte)))
    };
    let directory = number(4, 4)?;
    Ok(number(2, 2)? == 42 && number(directory + 2 + number(directory, 2)? * ENTRY_BYTES, 4)? != 0)
}
