//! The codecs that both PDF and image files use.

pub mod bitmap;
pub mod filter;
pub mod progressive;
