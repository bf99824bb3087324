//! Codes, roles and flags. Each is a string on the wire, so that new ones break nobody.

use std::fmt;

macro_rules! named {
    ($(#[$doc:meta])* $kind:ident { $($(#[$case_doc:meta])* $case:ident $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $kind {
            $($(#[$case_doc])* $case,)*
            /// A name that this version does not know. Make one with `From<&str>`, and tell it
            /// by `as_str`: a later version may give it a case of its own.
            #[non_exhaustive]
            Other(String),
        }

        impl $kind {
            /// The name on the wire.
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$case => $name,)*
                    Self::Other(name) => name,
                }
            }
        }

        impl From<&str> for $kind {
            fn from(name: &str) -> Self {
                match name {
                    $($name => Self::$case,)*
                    other => Self::Other(other.into()),
                }
            }
        }

        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.as_str())
            }
        }
    };
}

named! {
    /// Why something failed.
    Code {
        /// The file needs a password, or the given one is wrong.
        Encrypted "encrypted",
        /// The file is empty, cut off or not what it claims to be.
        Corrupt "corrupt",
        /// The file is larger than a size limit.
        TooLarge "too-large",
        /// Handling the file would pass a limit, memory included.
        LimitExceeded "limit-exceeded",
        /// The file or the request needs something that is not there.
        Unsupported "unsupported",
        /// The request is refused.
        InvalidArgument "invalid-argument",
        /// The caller may not reach what it named.
        Forbidden "forbidden",
        /// No such upload, file or blob.
        NotFound "not-found",
        /// The request does not fit the present state.
        Conflict "conflict",
        /// The session is closing or the queue is full; try again later.
        Unavailable "unavailable",
        /// A file was erased or processed anew while it was being streamed out; call again.
        Overtaken "overtaken",
        /// The deadline passed.
        Timeout "timeout",
        /// The host asked the work to stop.
        Cancelled "cancelled",
        /// A preprocessor trapped or panicked.
        Crashed "crashed",
        /// A store failed.
        Storage "storage",
    }
}

named! {
    /// What a file is to its upload.
    Role {
        /// The uploaded file itself; never an artifact's role.
        Upload "upload",
        /// The Markdown of the file.
        Content "content",
        /// A file out of an archive, a mail or a PDF.
        Member "member",
        /// The Markdown of a member.
        MemberContent "member-content",
        /// A picture in a document.
        Image "image",
        /// The picture of a page that holds no text.
        Scan "scan",
        /// An upright copy of an image, sized for a model.
        ModelImage "model-image",
        /// The converted pages of a PDF that needed a password, without it.
        Unlocked "unlocked",
        /// A long sheet as CSV.
        Data "data",
    }
}

named! {
    /// What a reader of the content should know about it.
    Capability {
        /// The file holds pictures.
        EmbeddedImages "embeddedImages",
        /// Some text came from OCR.
        Ocr "ocr",
        /// Some pages hold text that could not be read.
        NeedsOcr "needsOcr",
        /// The content is only a part of the file.
        Truncated "truncated",
        /// No text was taken from the file.
        AssetOnly "assetOnly",
    }
}

named! {
    /// Where an upload stands.
    Status {
        /// Queued or running.
        Processing "processing",
        /// Its content and artifacts can be read.
        Ready "ready",
        /// Its error says why.
        Failed "failed",
        /// Only the record is left.
        Deleted "deleted",
    }
}

named! {
    /// A set of limits and a wire format.
    Provider {
        /// Anthropic's Messages API.
        Anthropic "anthropic",
        /// OpenRouter's Chat Completions.
        OpenRouter "openrouter",
        /// OpenAI's Chat Completions.
        OpenAiChat "openai-chat",
        /// OpenAI's Responses API.
        OpenAiResponses "openai-responses",
        /// Gemini's `generateContent`.
        Gemini "gemini",
        /// Bedrock's Converse API.
        Bedrock "bedrock",
        /// A model that takes no files.
        TextOnly "text-only",
    }
}

named! {
    /// A wire format that has no limits of its own.
    Format {
        /// The AI SDK's `ModelMessage`.
        AiSdk "ai-sdk",
        /// An MCP tool result.
        Mcp "mcp",
    }
}

named! {
    /// How a file went into a request.
    Delivery {
        /// As a PDF or an image.
        File "file",
        /// As its Markdown.
        Text "text",
        /// It did not fit; a line says so.
        Omitted "omitted",
        /// It is missing, changed, failed or unreadable; a line says so.
        Unavailable "unavailable",
    }
}
