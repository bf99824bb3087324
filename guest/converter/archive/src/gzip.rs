//! Gzip: a compressed tar file, or one compressed member.

use crate::budgeted::Budgeted;
use crate::tar;
use flate2::bufread::GzDecoder;
use satchel_draft::Draft;
use satchel_io::memory::MemorySource;
use satchel_io::names::{safe_name, split_extension};
use satchel_io::{BlockCache, Budget, Result, Source, SourceReader};
use std::io::{self, BufRead, Read};

const TAR_HEADER_BYTES: u64 = 512;
/// The work of starting a decoder.
const STREAM_WORK: u64 = 2000;

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let cache = BlockCache::new(source);
    let decoder = GzDecoder::new(Budgeted::new(cache.reader(0), draft.budget));
    let mut inflated = Streams { decoder, budget: draft.budget };
    let mut head = Vec::new();
    inflated.by_ref().take(TAR_HEADER_BYTES).read_to_end(&mut head)?;
    let name = inner_name(draft.filename, inflated.decoder.header().and_then(|it| it.filename()));
    let is_tar = media::sniff(&MemorySource::new(&*head), &name, None)? == media::TAR;
    let mut bytes = head.chain(inflated);
    if is_tar { tar::unpack(&mut bytes, draft) } else { draft.add_member(&name, &mut bytes) }
}

/// The outer name without its ending, or else the name that the file had when it was packed.
fn inner_name(outer: &str, stored: Option<&[u8]>) -> String {
    let (stem, extension) = split_extension(outer);
    safe_name(&match (extension.to_ascii_lowercase().as_str(), stored) {
        (".tgz", _) => format!("{stem}.tar"),
        (".svgz", _) => format!("{stem}.svg"),
        (_, Some(stored)) if !stem.contains('.') => String::from_utf8_lossy(stored).into(),
        _ => stem.into(),
    })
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
            if count > 0 || buffer.is_empty() || rest.fill_buf()?.first() != Some(&0x1f) {
                return Ok(count);
            }
            self.budget.spend(STREAM_WORK)?;
            self.decoder = GzDecoder::new(rest.clone());
        }
    }
}
