//! Bzip2, xz and zstd.

use crate::{dictionary_error, limit_in_kib};
use bzip2::bufread::MultiBzDecoder;
use lzma_rust2::XzReader;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use satchel_archive::compressed;
use satchel_draft::Draft;
use satchel_io::{BlockCache, Error, Limits, Result, Source, SourceReader};
use std::io::{self, BufRead, ErrorKind, Read};

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let (cache, limits) = (BlockCache::new(source), &draft.options.limits);
    let packed = cache.reader(0);
    let mut bytes: Box<dyn Read> = match draft.mime_type {
        media::BZIP2 => Box::new(MultiBzDecoder::new(packed)),
        media::XZ => {
            Box::new(Xz(XzReader::new_mem_limit(packed, true, limit_in_kib(limits)), limits))
        }
        _ => Box::new(Zstd { packed, frame: FrameDecoder::new(), limits }),
    };
    compressed::unpack(&mut bytes, None, draft)
}

struct Xz<'a>(XzReader<SourceReader<'a>>, &'a Limits);

impl Read for Xz<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out).map_err(|error| match error.kind() {
            ErrorKind::OutOfMemory => dictionary_error(None, self.1).into(),
            _ => error,
        })
    }
}

/// Reads all frames. The library's own reader ends after the first, and checks no checksum.
struct Zstd<'a> {
    packed: SourceReader<'a>,
    frame: FrameDecoder,
    limits: &'a Limits,
}

impl Zstd<'_> {
    /// False at the end of the file.
    fn decode_more(&mut self) -> Result<bool> {
        let Self { packed, frame, limits } = self;
        if !frame.is_finished() {
            return frame
                .decode_blocks(packed, BlockDecodingStrategy::UptoBlocks(1))
                .map(|_| true)
                .map_err(damage);
        }
        if frame
            .get_checksum_from_data()
            .is_some_and(|sum| Some(sum) != frame.get_calculated_checksum())
        {
            return Err(Error::corrupt("The file is damaged: its checksum is wrong."));
        }
        if packed.fill_buf()?.is_empty() {
            return Ok(false);
        }
        *frame = FrameDecoder::new();
        // The library's buffer grows to twice the window.
        frame.set_max_window_size(limits.formats.max_decoder_memory / 2);
        match frame.init(&mut *packed) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                io::copy(&mut packed.take(length.into()), &mut io::sink())?;
            }
            Err(FrameDecoderError::WindowSizeTooBig { requested, .. }) => {
                return Err(dictionary_error(Some(requested.saturating_mul(2)), limits));
            }
            started => started.map_err(damage)?,
        }
        Ok(true)
    }
}

impl Read for Zstd<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if !self.decode_more()? {
                return Ok(0);
            }
        }
        self.frame.read(out)
    }
}

/// Or the source's own failure, where that is the cause.
fn damage(error: FrameDecoderError) -> Error {
    let mut causes =
        std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source());
    let own = causes
        .find_map(|cause| cause.downcast_ref::<io::Error>()?.get_ref()?.downcast_ref::<Error>());
    own.cloned().unwrap_or_else(|| Error::corrupt("The file is cut off or damaged."))
}
