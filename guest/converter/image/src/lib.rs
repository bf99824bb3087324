//! Pictures: what they are, and upright copies that fit a model.

mod convert;
mod decode;
mod errors;
mod header;
mod heif;
mod segments;
mod tiff;

pub use convert::convert;

use decode::Job;
use header::Header;
use satchel_io::{
    BlockCache, Budget, Code, ImageInfo, ImageTarget, Options, Region, Result, SinkWriter, Source,
};

/// The size at which a picture is decoded to check it. That takes least work, and a transparent
/// corner still shows.
const PROBE_EDGE: u32 = 64;

/// Only a TIFF has more than one.
pub fn count_pages(source: &dyn Source, budget: &Budget) -> Result<u32> {
    Ok(Header::read(&BlockCache::new(source), 1, budget)?.pages)
}

/// Describes a picture. One that does not decode is not plain.
pub fn inspect(source: &dyn Source, options: &Options, budget: &Budget) -> Result<ImageInfo> {
    let cache = BlockCache::new(source);
    let mut header = Header::read(&cache, options.first_page(), budget)?;
    header.check_pixels(&options.limits)?;
    // An opaque PNG need not be decoded, as its checksums have been verified.
    if header.info().plain && (header.mime_type != media::PNG || header.has_alpha) {
        let job = Job::new(&cache, &header, Region::WHOLE, PROBE_EDGE, &options.limits, budget);
        header.needs_cleaning = match job.decode() {
            // Providers differ in what they put behind a transparent picture.
            Ok(picture) => picture.is_transparent(),
            Err(error) if error.code == Code::LimitExceeded => false,
            Err(error) if error.is_damage() => true,
            Err(error) => return Err(error),
        };
    }
    Ok(header.info())
}

/// Writes an upright PNG or JPEG without metadata that fits `target`, and describes it. A HEIC
/// that cannot be decoded stays one.
pub fn fit(
    source: &dyn Source,
    target: ImageTarget,
    options: &Options,
    budget: &Budget,
    sink: &mut SinkWriter,
) -> Result<ImageInfo> {
    let cache = BlockCache::new(source);
    let header = match Header::read(&cache, options.first_page(), budget) {
        Err(error) if error.is_damage() && media::sniff(source, "", None)? == media::HEIC => {
            return heif::clean(source, target, sink);
        }
        header => header?,
    };
    header.check_pixels(&options.limits)?;
    let region = options.region.unwrap_or(Region::WHOLE);
    let job = Job::new(&cache, &header, region, target.max_edge, &options.limits, budget);
    let copy = job.decode()?.encode(target.max_bytes, budget)?;
    sink.put(&copy.bytes)?;
    Ok(copy.info)
}
