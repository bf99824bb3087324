//! Text, tables, web pages, mail, archives and images. Each format reads a `Source` into a
//! [`Draft`](satchel_markdown::Draft).

mod asset;
pub mod image;

use satchel_markdown::Convert;

/// The reader for a type. A type without one is kept as an asset, and named for what it is.
pub fn format(_mime_type: &str) -> Convert {
    asset::convert
}
