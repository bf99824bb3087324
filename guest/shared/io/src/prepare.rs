//! The types of `wit/prepare.wit` and `wit/render.wit`: making a file fit for a model.

use crate::{Limits, Warning, warning};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageTarget {
    pub max_edge: u32,
    pub max_bytes: u64,
}

impl ImageTarget {
    /// What OCR is given: a legal page at 300 dots to the inch.
    pub const SCAN: Self = Self { max_edge: 4200, max_bytes: 8 << 20 };

    /// A model-sized copy.
    pub fn for_models(limits: &Limits) -> Self {
        let max_edge = u32::try_from(limits.formats.model_image_edge).unwrap_or(u32::MAX);
        Self { max_edge, max_bytes: limits.formats.model_image_bytes }
    }
}

/// A page or a picture, as a PNG or a JPEG.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drawing {
    pub image: ImageInfo,
    /// For a page of a PDF, how many pixels a million points take. The bindings have no floats.
    pub scale: Option<u32>,
    /// What it lacks.
    pub warnings: Vec<Warning>,
}

impl Drawing {
    /// Says what could not be drawn.
    pub fn flaw(message: impl Into<String>) -> Warning {
        Warning { code: warning::DRAWN_IN_PART.into(), message: message.into() }
    }
}
