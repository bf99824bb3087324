//! Pictures: what they are, and upright copies that fit a model.

mod decode;
mod encode;
mod errors;
mod header;
mod heif;
mod segments;
mod shrink;

use encode::Encoded;
use header::Header;
use satchel_document::{Block, Text};
use satchel_draft::Draft;
use satchel_io::{
    BlockCache, Budget, Code, ImageInfo, ImageTarget, Limits, Options, Result, SinkWriter, Source,
    flag, role, size_label,
};

/// Describes a picture. One that does not decode is not plain.
pub fn inspect(source: &dyn Source, options: &Options, budget: &Budget) -> Result<ImageInfo> {
    let cache = BlockCache::new(source);
    let mut header = Header::read(&cache, budget)?;
    header.check_pixels(&options.limits)?;
    // Only these lack checksums and go to a model as they are.
    if header.info().plain && matches!(header.mime_type, media::JPEG | media::GIF | media::WEBP) {
        header.needs_cleaning = is_damaged(&cache, &header, &options.limits, budget)?;
    }
    Ok(header.info())
}

/// Decodes at the smallest scale. A picture too large even for that is judged by its header alone.
fn is_damaged(
    cache: &BlockCache,
    header: &Header,
    limits: &Limits,
    budget: &Budget,
) -> Result<bool> {
    match decode::shrunk(cache, header, 1, limits, budget) {
        Ok(_) => Ok(false),
        Err(error) if error.code == Code::LimitExceeded => Ok(false),
        Err(error) if error.is_damage() => Ok(true),
        Err(error) => Err(error),
    }
}

/// Writes an upright PNG or JPEG without metadata that fits `target`, and describes it. A HEIC
/// stays one.
pub fn fit(
    source: &dyn Source,
    target: ImageTarget,
    options: &Options,
    budget: &Budget,
    sink: &mut SinkWriter,
) -> Result<ImageInfo> {
    if media::sniff(source, "", None)? == media::HEIC {
        return heif::clean(source, target, sink);
    }
    let cache = BlockCache::new(source);
    let copy = render(&cache, &Header::read(&cache, budget)?, &target, &options.limits, budget)?;
    sink.put(&copy.bytes)?;
    Ok(copy.info)
}

/// Says what the picture is and shows a model-sized copy. A picture of which no copy can be made
/// is still an asset that a host's tools may open.
pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let cache = BlockCache::new(source);
    let header = match Header::read(&cache, draft.budget) {
        Err(error) if error.code == Code::Unsupported => {
            draft.outcome.warn(error.code.as_str(), error.message);
            return satchel_draft::keep_as_asset(source, draft);
        }
        other => other?,
    };
    let ImageInfo { mime_type, width, height, .. } = header.info();
    let format = media::extension(&mime_type).unwrap_or_default().to_ascii_uppercase();
    let size = size_label(source.size());
    draft.outcome.raise(flag::ASSET_ONLY);
    draft.notice(&format!("{format} image, {width}x{height} pixels, {size}."))?;
    match add_copy(&cache, &header, draft) {
        Err(error) if error.is_damage() || error.code == Code::LimitExceeded => {
            draft.omit(error.code.as_str(), &format!("No copy for a model was made. {error}"))
        }
        other => other,
    }
}

fn add_copy(cache: &BlockCache, header: &Header, draft: &mut Draft) -> Result<()> {
    let limits = &draft.options.limits;
    header.check_pixels(limits)?;
    if !draft.options.images {
        return Ok(());
    }
    let max_edge = u32::try_from(limits.formats.model_image_edge).unwrap_or(u32::MAX);
    let target = ImageTarget { max_edge, max_bytes: limits.formats.model_image_bytes };
    let Encoded { bytes, info } = render(cache, header, &target, limits, draft.budget)?;
    let path = format!("images/model.{}", media::extension(&info.mime_type).unwrap_or_default());
    let index = draft.add_file(&path, &info.mime_type, role::MODEL_IMAGE, |it| it.put(&bytes))?;
    let mut picture = Text::new();
    picture.push_image(draft.filename, &draft.outcome.artifacts[index].path);
    if header.has_more_frames {
        draft.outcome.warn("first-frame", "The copy shows only the first frame or page.");
    }
    draft.block(&Block::body(picture))
}

fn render(
    cache: &BlockCache,
    header: &Header,
    target: &ImageTarget,
    limits: &Limits,
    budget: &Budget,
) -> Result<Encoded> {
    header.check_pixels(limits)?;
    let mut picture = decode::shrunk(cache, header, target.max_edge, limits, budget)?;
    picture.apply_orientation(header.orientation);
    let prefers_png = header.mime_type != media::JPEG;
    encode::within(picture.into_rgb8(), prefers_png, target.max_bytes, budget)
}
