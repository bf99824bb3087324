//! File transfer in smooth-operator's protocol: `wit/transfer.wit`.

mod begin;
pub mod directive;

pub use begin::{Turn, TurnFile, TurnImage, begin_turn};
pub use directive::finish_turn;

/// Something in a frame that was left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dropped {
    /// Such as `images`, `files[2]` or `images[0].detail`.
    pub field: String,
    /// For a person.
    pub reason: String,
}
