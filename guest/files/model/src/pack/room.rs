//! What a request may hold, and what each file takes of that.

use super::Reader;
use satchel_library::Settings;
use std::ops::{Add, Sub};

/// This share of a provider's request size is left for the system prompt and the tools.
const HEADROOM_DIVISOR: u64 = 32;
const MEASURES: usize = 8;

/// Sums and differences saturate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// Before base64.
    pub bytes: u64,
    pub tokens: u64,
    pub text_bytes: u64,
    pub sent_bytes: u64,
    pub documents: u64,
    pub document_bytes: u64,
    pub pages: u64,
    pub images: u64,
}

impl Cost {
    /// As far as the size tells.
    pub(super) fn of_pdf(size: u64) -> Self {
        Self { documents: 1, document_bytes: size, ..Self::of_base64(size) }
    }

    pub(super) fn of_base64(size: u64) -> Self {
        Self { bytes: size, sent_bytes: size.div_ceil(3).saturating_mul(4), ..Self::default() }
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

    fn measures(self) -> [u64; MEASURES] {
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

/// Why a file does not fit.
pub(super) struct Shortage {
    pub reason: String,
    pub is_of_tokens: bool,
}

pub(super) struct Room {
    provider: &'static str,
    max_document_bytes: u64,
    limits: Cost,
}

impl Room {
    pub fn new(settings: &Settings, reader: Reader) -> Self {
        let provider = &settings.provider;
        let limits = Cost {
            bytes: settings.limits().messages.request_budget_bytes,
            sent_bytes: provider.max_request_bytes,
            tokens: provider.token_budget,
            text_bytes: match reader {
                Reader::Model => settings.limits().messages.request_text_bytes,
                Reader::Endpoint => u64::MAX,
            },
            documents: provider.max_documents,
            document_bytes: provider.max_total_document_bytes,
            pages: provider.max_pages,
            images: provider.max_images,
        };
        Self { provider: provider.label, max_document_bytes: provider.max_document_bytes, limits }
    }

    pub fn whole(&self) -> Cost {
        let Cost { sent_bytes, .. } = self.limits;
        Cost { sent_bytes: sent_bytes - sent_bytes / HEADROOM_DIVISOR, ..self.limits }
    }

    /// None if `cost` fits into `left`.
    pub fn shortage(&self, cost: Cost, left: Cost) -> Option<Shortage> {
        const UNITS: [&str; MEASURES] = [
            "bytes",
            "tokens",
            "bytes of text",
            "bytes",
            "PDFs",
            "bytes of PDF",
            "PDF pages",
            "images",
        ];
        let provider = self.provider;
        if cost.document_bytes > self.max_document_bytes {
            let reason =
                format!("over {provider}'s limit of {} bytes for one PDF", self.max_document_bytes);
            return Some(Shortage { reason, is_of_tokens: false });
        }
        let short = cost
            .measures()
            .into_iter()
            .zip(left.measures())
            .position(|(need, have)| need > have)?;
        let (limit, unit) = (self.limits.measures()[short], UNITS[short]);
        let reason = match short {
            0..3 => format!("over the request budget of {limit} {unit}"),
            _ => format!("over {provider}'s limit of {limit} {unit} a request"),
        };
        Some(Shortage { reason, is_of_tokens: unit == "tokens" })
    }
}
