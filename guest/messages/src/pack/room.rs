//! What a request may hold, and what each file takes of that.

use super::{Excerpt, Reader};
use crate::files::{Facts, Rendition};
use crate::provider::{Provider, text_tokens};
use crate::settings::Settings;

/// More than the JSON around any file, or the line that stands for one.
const PART_BYTES: u64 = 1536;
/// This share of a provider's request size is left for the system prompt and the tools.
const HEADROOM_DIVISOR: u64 = 32;
const MEASURES: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    /// Before base64.
    pub bytes: u64,
    pub sent_bytes: u64,
    pub tokens: u64,
    pub text_bytes: u64,
    pub documents: u64,
    pub document_bytes: u64,
    pub pages: u64,
    pub images: u64,
}

impl Cost {
    pub(super) fn of_file(provider: &Provider, rendition: &Rendition) -> Self {
        match *rendition.facts() {
            Facts::Pdf { pages } => Self {
                pages: pages.into(),
                tokens: provider.pricing.pages(pages),
                ..Self::of_pdf(rendition.size())
            },
            Facts::Image { width, height, .. } => Self {
                images: 1,
                tokens: provider.pricing.image(width, height),
                ..Self::of_base64(rendition.size())
            },
        }
    }

    /// As far as the size tells.
    pub(super) fn of_pdf(size: u64) -> Self {
        Self { documents: 1, document_bytes: size, ..Self::of_base64(size) }
    }

    pub(super) fn of_text(excerpt: &Excerpt) -> Self {
        let (bytes, sent_bytes) = (excerpt.bytes, excerpt.escaped_bytes);
        Self { bytes, sent_bytes, tokens: text_tokens(bytes), text_bytes: bytes, ..Self::default() }
    }

    fn of_base64(size: u64) -> Self {
        Self { bytes: size, sent_bytes: size.div_ceil(3).saturating_mul(4), ..Self::default() }
    }

    fn measures(&self) -> [u64; MEASURES] {
        let Self { documents, document_bytes, pages, images, .. } = *self;
        let Self { bytes, tokens, text_bytes, sent_bytes, .. } = *self;
        [bytes, tokens, text_bytes, sent_bytes, documents, document_bytes, pages, images]
    }
}

pub(super) struct Room {
    provider: &'static str,
    max_document_bytes: u64,
    limits: [u64; MEASURES],
    whole: [u64; MEASURES],
    left: [u64; MEASURES],
}

impl Room {
    pub fn new(settings: &Settings, reader: Reader, mut spent: Cost, references: usize) -> Self {
        let provider = &settings.provider;
        let limits = Cost {
            bytes: settings.limits().messages.request_budget_bytes,
            sent_bytes: provider.max_request_bytes,
            tokens: settings.token_budget.unwrap_or(u64::MAX),
            text_bytes: match reader {
                Reader::Model => settings.limits().messages.request_text_bytes,
                Reader::Endpoint => u64::MAX,
            },
            documents: provider.max_documents,
            document_bytes: provider.max_total_document_bytes,
            pages: provider.max_pages,
            images: provider.max_images,
        };
        let sent_bytes = limits.sent_bytes - limits.sent_bytes / HEADROOM_DIVISOR;
        let whole = Cost { sent_bytes, ..limits }.measures();
        let mut room = Self {
            provider: provider.name,
            max_document_bytes: provider.max_document_bytes,
            limits: limits.measures(),
            whole,
            left: whole,
        };
        spent.sent_bytes += references as u64 * PART_BYTES;
        room.take(&spent);
        room
    }

    /// Why a file would not fit even alone.
    pub fn never_fits(&self, cost: &Cost) -> Option<String> {
        let (provider, limit) = (self.provider, self.max_document_bytes);
        let too_large = || format!("over {provider}'s limit of {limit} bytes for one PDF");
        self.shortage(cost, self.whole).or_else(|| (cost.document_bytes > limit).then(too_large))
    }

    /// Why a file does not fit now.
    pub fn is_short(&self, cost: &Cost) -> Option<String> {
        self.shortage(cost, self.left)
    }

    pub fn take(&mut self, cost: &Cost) {
        for (left, taken) in self.left.iter_mut().zip(cost.measures()) {
            *left = left.saturating_sub(taken);
        }
    }

    fn shortage(&self, cost: &Cost, room: [u64; MEASURES]) -> Option<String> {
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
        let short = cost.measures().into_iter().zip(room).position(|(need, have)| need > have)?;
        let (provider, limit, unit) = (self.provider, self.limits[short], UNITS[short]);
        Some(match short {
            0..3 => format!("over the request budget of {limit} {unit}"),
            _ => format!("over {provider}'s limit of {limit} {unit} a request"),
        })
    }
}
