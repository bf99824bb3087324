//! The block model and the one streaming Markdown writer.
//!
//! A format fills [`Text`], and hands [`Block`]s to a [`Draft`]. Escaping happens here and
//! nowhere else, so text from a file always stays text.

mod asset;
mod block;
mod draft;
mod emphasis;
mod escape;
mod inline;
#[cfg(feature = "seeds")]
mod seeds;
mod size;
mod terminal;
mod text;
mod verbatim;
mod writer;

pub use asset::keep_as_asset;
pub use block::{Block, Marker};
pub use draft::{Convert, Draft, convert, convert_bytes};
pub use escape::{escape, link_target};
pub use size::size_label;
pub use terminal::strip_terminal_codes;
pub use text::{Style, Text};
pub use writer::Writer;
