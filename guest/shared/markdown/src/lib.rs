//! Markdown, both ways: the one streaming writer, and the way back to blocks and plain text.
//!
//! Escaping happens here and nowhere else, so text from a file always stays text.

mod emphasis;
mod escape;
mod fence;
mod indexer;
mod inline;
mod line_kind;
mod link;
mod pictures;
mod plain;
mod reader;
mod recorder;
mod verbatim;
mod writer;

pub use escape::escape;
pub use fence::Fence;
pub use indexer::{Indexer, Syntax};
pub use link::link_target;
pub use pictures::{DIALECT, picture_targets};
pub use plain::{PlainText, plain_text, table_rows};
pub use reader::{Entries, Reader};
pub use writer::{Writer, pipe_row};
