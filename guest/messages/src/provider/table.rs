//! The one table of providers' limits. Where a vendor's models or hosts differ, it has the
//! strictest figure: a request over a limit fails, and so does every later one.

use super::{Format, Pricing};
use satchel_io::{Error, Result, media};

const MB: u64 = 1_000_000;
const UNLIMITED: u64 = u64::MAX;

/// Counts and sums hold for a whole request, history included.
#[derive(Clone, Debug)]
pub(crate) struct Provider {
    pub name: &'static str,
    pub format: Format,
    /// As sent, base64 included.
    pub max_request_bytes: u64,
    pub max_document_bytes: u64,
    pub max_total_document_bytes: u64,
    pub max_documents: u64,
    pub max_pages: u64,
    /// Before base64.
    pub max_image_bytes: u64,
    pub max_image_edge: u32,
    pub max_images: u64,
    pub takes_gif: bool,
    pub files_in_tool_results: bool,
    /// Whether PDFs go with citations enabled, without which Claude on Bedrock sees only text.
    pub citations: bool,
    pub pricing: Pricing,
}

const BASE: Provider = Provider {
    name: "",
    format: Format::OpenAiChat,
    max_request_bytes: UNLIMITED,
    max_document_bytes: UNLIMITED,
    max_total_document_bytes: UNLIMITED,
    max_documents: UNLIMITED,
    max_pages: UNLIMITED,
    max_image_bytes: 8 << 20,
    max_image_edge: 8000,
    max_images: UNLIMITED,
    takes_gif: true,
    files_in_tool_results: false,
    citations: false,
    pricing: Pricing::CLAUDE,
};

const ANTHROPIC: Provider = Provider {
    name: "anthropic",
    format: Format::Anthropic,
    max_request_bytes: 30 * MB,
    max_pages: 100,
    max_image_bytes: 3_750_000,
    // The edge for requests with over 20 images. It holds for all, so that the 21st image does
    // not change the first 20 and void the prompt cache.
    max_image_edge: 2000,
    max_images: 100,
    files_in_tool_results: true,
    ..BASE
};

const OPENAI_CHAT: Provider = Provider {
    name: "openai-chat",
    max_request_bytes: 50 * MB,
    max_document_bytes: 50 * MB - 1,
    max_total_document_bytes: 50 * MB,
    max_image_bytes: 20 * MB,
    max_image_edge: 2048,
    max_images: 500,
    pricing: Pricing::GPT,
    ..BASE
};

const TABLE: [Provider; 7] = [
    ANTHROPIC,
    // It routes to any model, so it takes what the strict ones take.
    Provider {
        name: "openrouter",
        format: Format::OpenAiChat,
        files_in_tool_results: false,
        ..ANTHROPIC
    },
    OPENAI_CHAT,
    Provider {
        name: "openai-responses",
        format: Format::OpenAiResponses,
        files_in_tool_results: true,
        ..OPENAI_CHAT
    },
    Provider {
        name: "gemini",
        format: Format::Gemini,
        max_request_bytes: 20 * MB,
        max_document_bytes: 50 * MB,
        max_pages: 1000,
        max_image_edge: 3072,
        max_images: 3600,
        takes_gif: false,
        files_in_tool_results: true,
        pricing: Pricing::GEMINI,
        ..BASE
    },
    Provider {
        name: "bedrock",
        format: Format::Bedrock,
        max_request_bytes: 20 * MB,
        max_document_bytes: 4_500_000,
        max_documents: 5,
        max_images: 20,
        ..ANTHROPIC
    },
    Provider { name: "text-only", max_documents: 0, max_images: 0, ..BASE },
];

impl Provider {
    /// For a format whose model is not known.
    pub const UNKNOWN: Self = Self { name: "the model", ..BASE };

    pub fn named(name: &str) -> Result<Self> {
        TABLE.into_iter().find(|provider| provider.name == name).ok_or_else(|| {
            let names = TABLE.map(|provider| provider.name).join(", ");
            Error::invalid_argument(format!("There is no provider {name:?}; there are {names}."))
        })
    }

    /// The provider behind an AI SDK model. One that is not known gets text, which all take.
    pub fn behind_sdk(sdk_provider: &str, model_id: &str) -> Result<Self> {
        let vendor = match sdk_provider {
            "gateway" => model_id.split('/').next().unwrap_or_default(),
            vendor => vendor,
        };
        let has = |word| vendor.contains(word);
        let mut provider = Self::named(match () {
            () if has("bedrock") => "bedrock",
            () if has("openrouter") => "openrouter",
            () if has("anthropic") => "anthropic",
            () if has("google") || has("vertex") => "gemini",
            () if has("compatible") || has("completion") => "text-only",
            () if (has("openai") || has("azure")) && has("responses") => "openai-responses",
            () if has("openai") || has("azure") => "openai-chat",
            () => "text-only",
        })?;
        if ["gemini-1", "gemini-2"].iter().any(|old| model_id.contains(old)) {
            provider.files_in_tool_results = false;
        }
        Ok(provider)
    }

    /// Its rules for documents hold in any format, since the AI SDK passes parts on as they are.
    pub fn is_bedrock(&self) -> bool {
        self.name == "bedrock"
    }

    pub fn takes_image(&self, mime_type: &str) -> bool {
        matches!(mime_type, media::PNG | media::JPEG | media::WEBP)
            || (mime_type == media::GIF && self.takes_gif)
    }

    /// Overrides one entry.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let is_valid = match name {
            "maxRequestBytes" => assign(&mut self.max_request_bytes, value),
            "maxDocumentBytes" => assign(&mut self.max_document_bytes, value),
            "maxTotalDocumentBytes" => assign(&mut self.max_total_document_bytes, value),
            "maxDocuments" => assign(&mut self.max_documents, value),
            "maxPages" => assign(&mut self.max_pages, value),
            "maxImageBytes" => assign(&mut self.max_image_bytes, value),
            "maxImageEdge" => assign(&mut self.max_image_edge, value),
            "maxImages" => assign(&mut self.max_images, value),
            "takesGif" => assign(&mut self.takes_gif, value),
            "filesInToolResults" => assign(&mut self.files_in_tool_results, value),
            "citations" => assign(&mut self.citations, value),
            _ => return Err(Error::invalid_argument(format!("A provider has no entry {name}."))),
        };
        let invalid = || Error::invalid_argument(format!("{value:?} is not a valid {name}."));
        is_valid.then_some(()).ok_or_else(invalid)
    }
}

fn assign<T: std::str::FromStr>(slot: &mut T, value: &str) -> bool {
    value.parse().map(|value| *slot = value).is_ok()
}
