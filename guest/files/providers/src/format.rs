//! The wire formats: the JSON around a text, a file or a user message.

use satchel_json::{Envelope, HOLE, quote};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Anthropic,
    OpenAiChat,
    OpenAiResponses,
    Gemini,
    Bedrock,
    AiSdk,
    Mcp,
}

/// All that a format may say about a file.
pub struct FilePart<'a> {
    /// Of a type that needs no escaping.
    pub mime_type: &'a str,
    pub name: &'a str,
    pub uri: &'a str,
    pub detail: Option<&'a str>,
    pub in_tool_result: bool,
    /// Whether the AI SDK's part takes the form of its version 7, in which `data` is an object with
    /// a type.
    pub tagged: bool,
    pub citations: bool,
}

impl Format {
    /// Around the escaped text of a text part.
    pub fn text(self, is_assistant: bool) -> Envelope {
        Envelope::around(match self {
            Self::Gemini | Self::Bedrock => "{\"text\":\"\0\"}",
            Self::OpenAiResponses if is_assistant => {
                "{\"type\":\"output_text\",\"text\":\"\0\",\"annotations\":[]}"
            }
            Self::OpenAiResponses => "{\"type\":\"input_text\",\"text\":\"\0\"}",
            _ => "{\"type\":\"text\",\"text\":\"\0\"}",
        })
    }

    pub fn text_part(self, text: &str) -> String {
        self.text(false).holding_text(text)
    }

    /// Around the parts of a user message. In MCP only a tool result holds several parts.
    pub fn user_message(self) -> Envelope {
        Envelope::around(match self {
            Self::Gemini => "{\"role\":\"user\",\"parts\":[\0]}",
            Self::Mcp => "{\"content\":[\0]}",
            _ => "{\"role\":\"user\",\"content\":[\0]}",
        })
    }

    /// Around a file's base64.
    pub fn file(self, part: &FilePart) -> Envelope {
        let is_image = media::is_image(part.mime_type);
        Envelope::around(&if is_image { self.image(part) } else { self.document(part) })
    }

    /// Whether there is a part for a file that is neither a PDF nor a common image.
    pub fn takes_any_type(self) -> bool {
        matches!(self, Self::Gemini | Self::AiSdk)
    }

    /// Whether there is a part for an image that the provider fetches.
    pub fn takes_links(self) -> bool {
        !matches!(self, Self::Gemini | Self::Bedrock | Self::Mcp)
    }

    /// The image at `part.uri`, in a format that takes links.
    pub fn link(self, part: &FilePart) -> String {
        let url = quote(part.uri);
        match self {
            Self::Anthropic => {
                format!(r#"{{"type":"image","source":{{"type":"url","url":{url}}}}}"#)
            }
            Self::AiSdk if part.in_tool_result => format!(r#"{{"type":"image-url","url":{url}}}"#),
            Self::AiSdk => format!(r#"{{"type":"file","mediaType":"image/*","data":{url}}}"#),
            _ => self.openai_image(&url, part.detail),
        }
    }

    /// A PDF, or in a format that takes any type, all that is no image.
    fn document(self, part: &FilePart) -> String {
        let (mime, name) = (part.mime_type, quote(part.name));
        let data_url = format!(r#""data:{mime};base64,{HOLE}""#);
        match self {
            Self::Anthropic => {
                format!(r#"{{"type":"document","source":{},"title":{name}}}"#, base64_source(mime))
            }
            Self::OpenAiChat => {
                format!(r#"{{"type":"file","file":{{"filename":{name},"file_data":{data_url}}}}}"#)
            }
            Self::OpenAiResponses => {
                format!(r#"{{"type":"input_file","filename":{name},"file_data":{data_url}}}"#)
            }
            Self::Gemini => inline_data(mime),
            Self::Bedrock => format!(
                r#"{{"document":{{"format":"pdf","name":{name},"source":{{"bytes":"{HOLE}"}}{}}}}}"#,
                if part.citations { r#","citations":{"enabled":true}"# } else { "" },
            ),
            Self::AiSdk => sdk_file(part),
            Self::Mcp => format!(
                r#"{{"type":"resource","resource":{{"uri":{},"mimeType":"{mime}","blob":"{HOLE}"}}}}"#,
                quote(part.uri),
            ),
        }
    }

    fn image(self, part: &FilePart) -> String {
        let mime = part.mime_type;
        match self {
            Self::Anthropic => format!(r#"{{"type":"image","source":{}}}"#, base64_source(mime)),
            Self::OpenAiChat | Self::OpenAiResponses => {
                self.openai_image(&format!(r#""data:{mime};base64,{HOLE}""#), part.detail)
            }
            Self::Gemini => inline_data(mime),
            Self::Bedrock => format!(
                r#"{{"image":{{"format":"{}","source":{{"bytes":"{HOLE}"}}}}}}"#,
                mime.trim_start_matches("image/"),
            ),
            Self::AiSdk if part.in_tool_result && !part.tagged => {
                format!(r#"{{"type":"image-data","mediaType":"{mime}","data":"{HOLE}"}}"#)
            }
            Self::AiSdk => sdk_file(part),
            Self::Mcp => format!(r#"{{"type":"image","mimeType":"{mime}","data":"{HOLE}"}}"#),
        }
    }

    fn openai_image(self, url: &str, detail: Option<&str>) -> String {
        if self == Self::OpenAiResponses {
            let detail = quote(detail.unwrap_or("auto"));
            return format!(r#"{{"type":"input_image","image_url":{url},"detail":{detail}}}"#);
        }
        let detail = detail.map(|detail| format!(r#","detail":{}"#, quote(detail)));
        let detail = detail.unwrap_or_default();
        format!(r#"{{"type":"image_url","image_url":{{"url":{url}{detail}}}}}"#)
    }
}

fn base64_source(mime: &str) -> String {
    format!(r#"{{"type":"base64","media_type":"{mime}","data":"{HOLE}"}}"#)
}

fn inline_data(mime: &str) -> String {
    format!(r#"{{"inlineData":{{"mimeType":"{mime}","data":"{HOLE}"}}}}"#)
}

fn sdk_file(part: &FilePart) -> String {
    let (mime, name) = (part.mime_type, quote(part.name));
    let (kind, data) = match (part.tagged, part.in_tool_result) {
        (true, _) => ("file", format!(r#"{{"type":"data","data":"{HOLE}"}}"#)),
        (false, true) => ("file-data", format!(r#""{HOLE}""#)),
        (false, false) => ("file", format!(r#""{HOLE}""#)),
    };
    format!(r#"{{"type":"{kind}","mediaType":"{mime}","filename":{name},"data":{data}}}"#)
}
