//! The types of `wit/prepare.wit`: making a PDF or an image fit for a model.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PdfInfo {
    pub pages: u32,
    pub encrypted: bool,
    /// Whether the file could be read only by repairing it.
    pub damaged: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageInfo {
    pub mime_type: String,
    /// As shown, after the orientation is applied.
    pub width: u32,
    pub height: u32,
    /// Whether the bytes can go to a model as they are: upright, still, and without location data.
    pub plain: bool,
}

/// What a prepared image must fit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageTarget {
    pub max_edge: u32,
    pub max_bytes: u64,
}
