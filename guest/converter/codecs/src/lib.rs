//! The codecs and ciphers that several formats use.

pub mod bitmap;
pub mod cipher;
pub mod filter;
pub mod jpeg;
pub mod progressive;
