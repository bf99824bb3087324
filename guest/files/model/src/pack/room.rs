//! What a request may hold, and which limit a file that does not fit runs into.

use super::Reader;
use super::cost::{Cost, MEASURES};
use satchel_library::Settings;

/// This share of a provider's request size is left for the system prompt and the tools.
const HEADROOM_DIVISOR: u64 = 32;

/// What a reason calls each of [`Cost::measures`].
const UNITS: [&str; MEASURES] =
    ["bytes", "tokens", "bytes of text", "bytes", "PDFs", "bytes of PDF", "PDF pages", "images"];
/// So many of them, from the first, are Satchel's own budgets. The others are the provider's
/// limits.
const OWN_BUDGETS: usize = 3;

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

    /// All the room that an empty request has.
    pub fn whole(&self) -> Cost {
        let Cost { sent_bytes, .. } = self.limits;
        Cost { sent_bytes: sent_bytes - sent_bytes / HEADROOM_DIVISOR, ..self.limits }
    }

    /// None if `cost` fits into `left`.
    pub fn shortage(&self, cost: Cost, left: Cost) -> Option<Shortage> {
        let provider = self.provider;
        if cost.document_bytes > self.max_document_bytes {
            let reason =
                format!("over {provider}'s limit of {} bytes for one PDF", self.max_document_bytes);
            return Some(Shortage { reason, is_of_tokens: false });
        }
        let mut measures = cost.measures().into_iter().zip(left.measures());
        let short = measures.position(|(need, have)| need > have)?;
        let (limit, unit) = (self.limits.measures()[short], UNITS[short]);
        let reason = match short {
            0..OWN_BUDGETS => format!("over the request budget of {limit} {unit}"),
            _ => format!("over {provider}'s limit of {limit} {unit} a request"),
        };
        Some(Shortage { reason, is_of_tokens: unit == "tokens" })
    }
}
