//! The rules of uploads: the pipeline, the lifecycle, `meta.json` and the attachment block.

pub mod host;

pub use host::Host;
