//! TIFF, a row at a time.
//!
//! The reader is ours because the `tiff` crate refuses palettes and Group 3 faxes, and holds a
//! strip whole. Scanners write a page as one strip: 104 MB in colour at 600 dots to the inch.

mod chunk;
mod colour;
mod directory;

pub use directory::{Directory, find_page};

use crate::decode::{Job, Rows};
use crate::errors::damaged;
use chunk::{Chunk, Layout};
use colour::Colours;
use satchel_io::Result;

pub mod tag {
    macro_rules! tags {
        ($($name:ident $number:literal,)*) => {
            $(pub const $name: u16 = $number;)*
            pub const ALL: &[u16] = &[$($name,)*];
        };
    }

    tags! {
        SUBFILE_TYPE 254, WIDTH 256, HEIGHT 257, BITS 258, COMPRESSION 259, PHOTOMETRIC 262,
        FILL_ORDER 266, STRIP_OFFSETS 273, ORIENTATION 274, SAMPLES 277, STRIP_ROWS 278,
        STRIP_BYTES 279, X_RESOLUTION 282, Y_RESOLUTION 283, PLANES 284, FAX_OPTIONS 292,
        PREDICTOR 317, PALETTE 320, TILE_WIDTH 322, TILE_HEIGHT 323, TILE_OFFSETS 324,
        TILE_BYTES 325, EXTRA_SAMPLES 338, SAMPLE_FORMAT 339, JPEG_TABLES 347,
    }
}

/// Goes down the picture band by band, with all strips or tiles of a band open at once.
pub fn decode<'a>(job: &Job<'a>, directory: &Directory) -> Result<Rows<'a>> {
    let (size @ (width, height), layout) = (directory.size(), Layout::of(directory)?);
    let colours = Colours::of(directory, layout.samples)?;
    let (columns, bands) = (width.div_ceil(layout.size.0) as usize, height.div_ceil(layout.size.1));
    let held =
        job.check_memory(layout.held_bytes().saturating_mul((columns * layout.planes) as u64))?;
    let mut rows = job.rows(size, colours.channels(), held as u64);
    let stride = layout.size.0 as usize * layout.samples;
    let (mut samples, mut row) =
        (vec![0; job.check_memory(columns as u64 * stride as u64)?], Vec::new());
    for band in 0..bands {
        let band_rows = layout.size.1.min(height - band * layout.size.1);
        if rows.scaler.is_done() || rows.scaler.rows_above() >= band_rows {
            rows.scaler.skip(band_rows);
            continue;
        }
        let open = |at: usize| {
            let (plane, column) = (at / columns, at % columns);
            let index = (plane * bands as usize + band as usize).checked_mul(columns);
            let first = index.ok_or_else(|| damaged("it has too many tiles"))?;
            Chunk::open(job, &layout, first + column)
        };
        let mut chunks = (0..columns * layout.planes).map(open).collect::<Result<Vec<_>>>()?;
        for _ in 0..band_rows {
            for (at, chunk) in chunks.iter_mut().enumerate() {
                let target = &mut samples[at % columns * stride..][..stride];
                let read = chunk.next_row(&layout, colours.is_indexed())?;
                if layout.planes == 1 {
                    target.copy_from_slice(&read[..stride]);
                } else {
                    let places = target[at / columns..].iter_mut().step_by(layout.planes);
                    places.zip(read).for_each(|(place, sample)| *place = *sample);
                }
            }
            colours.show(&samples[..width as usize * layout.samples], &mut row);
            rows.push_multiplied(&row)?;
            if rows.scaler.is_done() {
                break;
            }
        }
    }
    Ok(rows)
}
