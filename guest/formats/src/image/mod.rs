//! Pictures: what they are, and upright copies that fit a model.

use satchel_io::{Budget, Error, ImageInfo, ImageTarget, Options, Result, SinkWriter, Source};

/// Describes a picture without decoding it.
pub fn inspect(_: &dyn Source, _: &Options, _: &Budget) -> Result<ImageInfo> {
    Err(Error::unsupported("The image cannot be decoded."))
}

/// Writes an upright PNG or JPEG without metadata that fits `target`, and describes it.
pub fn fit(
    source: &dyn Source,
    _: ImageTarget,
    options: &Options,
    budget: &Budget,
    _: &mut SinkWriter,
) -> Result<ImageInfo> {
    inspect(source, options, budget)
}
