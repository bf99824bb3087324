//! The document model: what every reader makes of a file, and the index that keeps it.
//!
//! A reader fills [`Text`] and tables of [`Cell`]s, and hands over [`Block`]s, each with its
//! [`Origin`]. Nothing here knows Markdown.

mod block;
mod cell;
mod colour;
pub mod index;
pub mod latex;
mod numeral;
mod origin;
mod position;
mod symbols;
mod table;
mod terminal;
mod text;

pub use block::{Block, Marker, Role, flatten};
pub use cell::{Cell, CellText, Row, Span, Value};
pub use colour::{Colour, Paint};
pub use numeral::Numeral;
pub use origin::{Area, CellRange, Origin};
pub use position::Position;
pub use symbols::{SymbolFont, SymbolFonts, check_box};
pub use table::TableBuilder;
pub use terminal::strip_terminal_codes;
pub use text::{Run, Style, Text};
