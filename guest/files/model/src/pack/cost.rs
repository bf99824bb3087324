//! What a file takes of a request, in each of the measures that a provider or a budget limits.

use satchel_json::quote;
use satchel_providers::{Pricing, TokenCounter};
use std::ops::{Add, Sub};

/// The number of fields in a [`Cost`].
pub(super) const MEASURES: usize = 8;

/// Also stands for the room that is left. Sums and differences saturate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// Before base64.
    pub bytes: u64,
    pub tokens: u64,
    /// Of files that are sent as text.
    pub text_bytes: u64,
    /// In the request's JSON, with base64 and escapes.
    pub sent_bytes: u64,
    /// PDFs, and texts that are sent as documents so that they can be cited.
    pub documents: u64,
    pub document_bytes: u64,
    pub pages: u64,
    pub images: u64,
}

impl Cost {
    /// Without its pages and tokens, which the size does not tell.
    pub(super) fn of_pdf(size: u64) -> Self {
        Self { documents: 1, document_bytes: size, ..Self::of_base64(size) }
    }

    pub(super) fn of_base64(size: u64) -> Self {
        Self { bytes: size, sent_bytes: size.div_ceil(3).saturating_mul(4), ..Self::default() }
    }

    pub(super) fn of_image(size: u64, width: u32, height: u32, pricing: Pricing) -> Self {
        Self { images: 1, tokens: pricing.image(width, height), ..Self::of_base64(size) }
    }

    /// A line that Satchel adds about a file.
    pub(super) fn of_note(text: &str) -> Self {
        Self { tokens: TokenCounter::of(text), sent_bytes: escaped_len(text), ..Self::default() }
    }

    pub(super) fn fits(self, room: Self) -> bool {
        self.measures().into_iter().zip(room.measures()).all(|(need, have)| need <= have)
    }

    /// Combines each measure with that of `other`.
    pub(super) fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let (own, other) = (self.measures(), other.measures());
        let [bytes, tokens, text_bytes, sent_bytes, documents, document_bytes, pages, images] =
            std::array::from_fn(|index| combine(own[index], other[index]));
        Self { bytes, tokens, text_bytes, sent_bytes, documents, document_bytes, pages, images }
    }

    pub(super) fn measures(self) -> [u64; MEASURES] {
        let Self {
            bytes,
            tokens,
            text_bytes,
            sent_bytes,
            documents,
            document_bytes,
            pages,
            images,
        } = self;
        [bytes, tokens, text_bytes, sent_bytes, documents, document_bytes, pages, images]
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, u64::saturating_add)
    }
}

impl Sub for Cost {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, u64::saturating_sub)
    }
}

/// The length of `text` inside a JSON string.
pub(super) fn escaped_len(text: &str) -> u64 {
    (quote(text).len() - r#""""#.len()) as u64
}
