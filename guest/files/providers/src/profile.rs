//! What one model takes, through the way by which it is called.

use crate::table::{Named, PROVIDERS};
use crate::{Format, Pricing};
use satchel_io::{Declared, Error, Result};

const UNLIMITED: u64 = u64::MAX;

/// The types that go as themselves, beside PDF, and the names by which an entry lists them.
const TYPES: [(&str, &str); 14] = [
    ("png", media::PNG),
    ("jpg", media::JPEG),
    ("gif", media::GIF),
    ("webp", media::WEBP),
    ("heic", media::HEIC),
    ("wav", media::WAV),
    ("mp3", media::MP3),
    ("aac", media::AAC),
    ("ogg", media::OGG),
    ("flac", media::FLAC),
    ("m4a", media::M4A),
    ("mp4", media::MP4),
    ("webm", media::WEBM),
    ("mov", media::MOV),
];

/// One bit for each of [`TYPES`].
#[derive(Clone, Copy, Debug)]
struct Types(u16);

impl Types {
    const GIF: u16 = 1 << 2;
    const COMMON_IMAGES: Self = Self(0b1111);
}

impl std::str::FromStr for Types {
    type Err = ();

    fn from_str(list: &str) -> Result<Self, ()> {
        let bit = |name: &str| TYPES.iter().position(|(known, _)| *known == name.trim()).ok_or(());
        list.split(',').try_fold(0, |bits, name| Ok(bits | 1 << bit(name)?)).map(Self)
    }
}

/// Declares the entries that a host can override: `field "name": Type, "values";`.
macro_rules! entries {
    ($($(#[doc = $doc:literal])+ $vis:vis $field:ident $name:literal: $type:ty, $values:literal;)*) => {
        /// Counts and sums hold for a whole request, history included.
        #[derive(Clone, Debug)]
        pub struct Provider {
            /// The name under which a host overrides its entries.
            pub name: &'static str,
            /// What a reason calls it.
            pub label: &'static str,
            pub format: Format,
            $($(#[doc = $doc])+ $vis $field: $type,)*
        }

        impl Provider {
            /// Every entry, for the manual.
            pub fn declared() -> Vec<Declared> {
                let entry = |(name, values, doc)| Declared { name, values, default: None, doc };
                let fields = [$(($name, $values, concat!($($doc),+)),)*];
                fields.into_iter().chain(SHORTHANDS).map(entry).collect()
            }

            /// Whether the value was valid. None if there is no such field.
            fn set_field(&mut self, name: &str, value: &str) -> Option<bool> {
                match name {
                    $($name => Some(assign(&mut self.$field, value)),)*
                    _ => None,
                }
            }
        }
    };
}

entries! {
    /// The estimated tokens of all files together.
    pub token_budget "tokenBudget": u64, "number";
    /// The size of the request as it is sent, with its files as base64.
    pub max_request_bytes "maxRequestBytes": u64, "number";
    /// The size of one PDF.
    pub max_document_bytes "maxDocumentBytes": u64, "number";
    /// The size of all PDFs together.
    pub max_total_document_bytes "maxTotalDocumentBytes": u64, "number";
    /// The number of PDFs. With 0, a PDF goes as its text.
    pub max_documents "maxDocuments": u64, "number";
    /// The pages of all PDFs together.
    pub max_pages "maxPages": u64, "number";
    /// The size of one image, before base64.
    pub max_image_bytes "maxImageBytes": u64, "number";
    /// The pixels along the longer side of an image.
    pub max_image_edge "maxImageEdge": u32, "number";
    /// The number of images. With 0, the model gets none.
    pub max_images "maxImages": u64, "number";
    /// The types beside PDF that go to the model as they are, out of `png`, `jpg`, `gif`, `webp`,
    /// `heic`, `wav`, `mp3`, `aac`, `ogg`, `flac`, `m4a`, `mp4`, `webm` and `mov`.
    types "types": Types, "list";
    /// Whether a tool's result can hold a file. If not, the file moves to a user message after it.
    pub files_in_tool_results "filesInToolResults": bool, "boolean";
    /// Whether a file that the model made can go back to it in its own message.
    pub takes_own_files "takesOwnFiles": bool, "boolean";
    /// Whether PDFs go with citations turned on, without which Claude on Bedrock sees only their
    /// text.
    pub citations "citations": bool, "boolean";
    /// Whether a text can go as a document, so that an answer can cite it.
    pub cites_text "citesText": bool, "boolean";
    /// Whether documents follow Bedrock's rules: they have plain, unique names, and a text beside
    /// them.
    pub plain_names "plainNames": bool, "boolean";
    /// Whether the model may be Claude, whose thinking blocks are valid only while all before them
    /// is unchanged.
    pub binds_thinking "bindsThinking": bool, "boolean";
    /// Whose rules estimate the tokens of pages, pictures and recordings.
    pub pricing "pricing": Pricing, "claude|gpt|gemini|gemini-2";
}

/// The entries that set other entries, each with its values and its description.
const SHORTHANDS: [(&str, &str, &str); 2] = [
    (BASED_ON, "string", "The provider whose entries a row of `models` starts from."),
    (TAKES_GIF, "boolean", "Whether `types` holds `gif`."),
];
const BASED_ON: &str = "provider";
const TAKES_GIF: &str = "takesGif";

impl Provider {
    /// What every row of the table starts from.
    const BASE: Self = Self {
        name: "",
        label: "the model",
        format: Format::OpenAiChat,
        token_budget: 100_000,
        max_request_bytes: UNLIMITED,
        max_document_bytes: UNLIMITED,
        max_total_document_bytes: UNLIMITED,
        max_documents: UNLIMITED,
        max_pages: UNLIMITED,
        max_image_bytes: 8 << 20,
        max_image_edge: 8000,
        max_images: UNLIMITED,
        types: Types::COMMON_IMAGES,
        files_in_tool_results: false,
        takes_own_files: false,
        citations: false,
        cites_text: false,
        plain_names: false,
        binds_thinking: true,
        pricing: Pricing::Claude,
    };

    /// For a format whose model is not known. What it made and what it is to cite stay as they came.
    pub const UNKNOWN: Self = Self { takes_own_files: true, cites_text: true, ..Self::BASE };

    /// What an adapter's bounds start from.
    const OPEN: Self = Self {
        max_image_bytes: UNLIMITED,
        max_image_edge: u32::MAX,
        types: Types(u16::MAX),
        files_in_tool_results: true,
        ..Self::UNKNOWN
    };

    pub(crate) fn row(name: &str) -> Result<Named> {
        PROVIDERS.into_iter().find(|provider| provider.name == name).ok_or_else(|| {
            let names = PROVIDERS.map(|provider| provider.name).join(", ");
            Error::invalid_argument(format!("There is no provider {name:?}; there are {names}."))
        })
    }

    pub(crate) fn named(name: &str) -> Result<Self> {
        let Named { name, format, entries, .. } = Self::row(name)?;
        Ok(Self { name, format, ..Self::BASE.with(entries)? })
    }

    /// `entries` are written `name=value`, with spaces between them.
    pub(crate) fn with(mut self, entries: &str) -> Result<Self> {
        for entry in entries.split_whitespace() {
            let (name, value) = entry.split_once('=').unwrap_or((entry, ""));
            self.set(name, value)?;
        }
        Ok(self)
    }

    /// What is left of this model's entries behind an adapter with these bounds.
    pub(crate) fn within(self, bounds: &str) -> Result<Self> {
        let bounds = Self::OPEN.with(bounds)?;
        let least = |entry: fn(&Self) -> u64| entry(&self).min(entry(&bounds));
        let both = |entry: fn(&Self) -> bool| entry(&self) && entry(&bounds);
        Ok(Self {
            max_request_bytes: least(|it| it.max_request_bytes),
            max_document_bytes: least(|it| it.max_document_bytes),
            max_documents: least(|it| it.max_documents),
            max_pages: least(|it| it.max_pages),
            max_image_bytes: least(|it| it.max_image_bytes),
            max_images: least(|it| it.max_images),
            types: Types(self.types.0 & bounds.types.0),
            files_in_tool_results: both(|it| it.files_in_tool_results),
            takes_own_files: both(|it| it.takes_own_files),
            citations: both(|it| it.citations),
            cites_text: both(|it| it.cites_text),
            plain_names: bounds.plain_names,
            ..self
        })
    }

    /// Whether a picture or a recording of this type can go as itself.
    pub fn takes(&self, mime_type: &str) -> bool {
        let has_part = media::is_web_image(mime_type) || self.format.takes_any_type();
        let bit = TYPES.iter().position(|(_, known)| *known == mime_type);
        has_part && bit.is_some_and(|bit| self.types.0 & 1 << bit != 0)
    }

    /// Whether it can be shown a page or a picture.
    pub fn can_see(&self) -> bool {
        self.max_images > 0 || self.max_documents > 0
    }

    /// Overrides one entry.
    pub(crate) fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let unknown = || Error::invalid_argument(format!("A provider has no entry {name}."));
        let is_valid = match name {
            BASED_ON => {
                *self = Self::named(value)?;
                true
            }
            TAKES_GIF => value.parse().map(|takes| self.set_gif(takes)).is_ok(),
            _ => self.set_field(name, value).ok_or_else(unknown)?,
        };
        let invalid = || Error::invalid_argument(format!("{value:?} is not a valid {name}."));
        is_valid.then_some(()).ok_or_else(invalid)
    }

    fn set_gif(&mut self, takes: bool) {
        self.types.0 = if takes { self.types.0 | Types::GIF } else { self.types.0 & !Types::GIF };
    }
}

fn assign<T: std::str::FromStr>(slot: &mut T, value: &str) -> bool {
    value.parse().map(|value| *slot = value).is_ok()
}
