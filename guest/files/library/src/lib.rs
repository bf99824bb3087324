//! Files in a session: how they are stored, found again, checked and made fit for a model.

mod address;
mod blocks;
mod body;
mod caveats;
mod cells;
mod inbox;
mod index;
mod members;
pub mod payload;
mod pictures;
mod prepare;
mod rendition;
mod scratch;
mod session;
mod settings;
mod store;
mod stored;
mod subject;
mod text;

pub use address::{Address, View};
pub use blocks::{read_folder, read_upload};
pub use body::Chunks;
pub use caveats::{caveat_line, clause};
pub use cells::Cells;
pub use inbox::Inbox;
pub use members::{Member, members};
pub use pictures::{MAX_PICTURES, Picture, Pictures};
pub use rendition::{Facts, Fidelity, Rendition};
pub use scratch::Scratch;
pub use session::{Session, is_fault, unless_fault};
pub use settings::Settings;
pub use store::{fingerprint, store, store_payload};
pub use stored::{StoredFile, verify};
pub use subject::{Origin, Subject};
pub use text::Text;
