//! The rules of uploads: the pipeline, the lifecycle, `meta.json` and the attachment block.

mod digest;
pub mod host;
pub mod pipeline;
#[cfg(feature = "testing")]
pub mod testing;

pub use host::Host;
