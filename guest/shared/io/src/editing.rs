//! What the components agree on for editing PDFs: `wit/author.wit`.

/// In a cut that is to be edited, a widget has the words beside it under this key, as UTF-8.
pub const LABEL_KEY: &str = "SatchelLabel";
/// Its catalog lists each bookmark's level, title, page and height under this one.
pub const BOOKMARKS_KEY: &str = "SatchelBookmarks";

/// A page of a new PDF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlannedPage {
    /// Its file's place among those given, and its own place there.
    pub file: u32,
    pub index: u32,
    /// Degrees, clockwise.
    pub rotate: u32,
}
