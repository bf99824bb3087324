//! Gzip: a compressed tar file, or one compressed member.

use crate::budgeted::Budgeted;
use crate::compressed;
use flate2::bufread::GzDecoder;
use satchel_draft::Draft;
use satchel_io::{BlockCache, Budget, Result, Source, SourceReader};
use std::io::{self, BufRead, Read};

/// The work of starting a decoder.
const STREAM_WORK: u64 = 2000;
/// Every stream starts with it.
const FIRST_BYTE: u8 = 0x1f;

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let cache = BlockCache::new(source);
    let decoder = GzDecoder::new(Budgeted::new(cache.reader(0), draft.budget));
    let stored = decoder.header().and_then(|it| it.filename()).map(<[u8]>::to_vec);
    compressed::unpack(&mut Streams { decoder, budget: draft.budget }, stored.as_deref(), draft)
}

/// Reads streams that follow each other as one, and like `gzip` ignores padding after the last.
struct Streams<'a> {
    decoder: GzDecoder<Budgeted<'a, SourceReader<'a>>>,
    budget: &'a Budget<'a>,
}

impl Read for Streams<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.decoder.read(buffer)?;
            let rest = self.decoder.get_mut();
            if count > 0 || buffer.is_empty() || rest.fill_buf()?.first() != Some(&FIRST_BYTE) {
                return Ok(count);
            }
            self.budget.spend(STREAM_WORK)?;
            self.decoder = GzDecoder::new(rest.clone());
        }
    }
}
