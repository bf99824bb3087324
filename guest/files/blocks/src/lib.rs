//! What is read out of a converted text by its entries: lines, an outline, blocks, chunks, and the
//! place of a quotation.

mod block;
mod chunk;
mod lines;
mod locate;
mod outline;
mod place;
mod view;

pub use chunk::header_at;
pub use lines::{Lines, Piece, last_line};
pub use outline::{Outline, opening};
pub use view::{Page, View};
