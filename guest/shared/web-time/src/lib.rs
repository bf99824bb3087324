//! Stands in for the `web-time` crate, which would make the components import from JavaScript.
//! `cfb` depends on it, but asks for the time only when it writes.

pub use std::time::*;
