//! Responses, and which one each error gets.

use crate::request::MALFORMED;
use satchel_io::{Code, Error, Properties, Result, Source, abridged};
use satchel_uploads::{SESSION_CLOSING, START_FAILED};
use serde::Serialize;
use serde_json::{Value, json};

/// Proxies refuse long headers.
const MAX_WARNING_BYTES: usize = 2000;

/// `wit/routes.wit` describes the fields.
pub struct Response {
    pub status: u16,
    pub headers: Properties,
    pub content: Content,
    /// What lay behind a 500, for the host's log.
    pub cause: Option<String>,
}

pub enum Content {
    Bytes(Vec<u8>),
    /// For the host to stream after the call.
    Range {
        source: Box<dyn Source>,
        offset: u64,
        length: u64,
    },
    /// So many bytes are in the host's spool.
    Spooled(u64),
}

impl Response {
    /// A response whose status allows no content.
    pub(crate) fn bare(status: u16) -> Self {
        Self { status, headers: Vec::new(), content: Content::Bytes(Vec::new()), cause: None }
    }

    pub fn new(status: u16, content_type: &str, content: Content) -> Self {
        let length = match &content {
            Content::Bytes(bytes) => bytes.len() as u64,
            Content::Range { length, .. } | Content::Spooled(length) => *length,
        };
        Self { content, ..Self::bare(status) }
            .with("content-type", content_type)
            .with("content-length", length.to_string())
            .with("x-content-type-options", "nosniff")
    }

    pub(crate) fn text(status: u16, content_type: &str, text: String) -> Self {
        Self::new(status, content_type, Content::Bytes(text.into()))
            .with("cache-control", "no-store")
    }

    /// Fields that are null are left out.
    pub(crate) fn json(status: u16, mut value: Value) -> Self {
        if let Some(fields) = value.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        Self::text(status, "application/json", value.to_string())
    }

    pub(crate) fn serialized(status: u16, value: &impl Serialize) -> Result<Self> {
        let text =
            serde_json::to_string(value).map_err(|error| Error::crashed(error.to_string()))?;
        Ok(Self::text(status, "application/json", text))
    }

    pub fn failure(status: u16, kind: &str, error: &Error) -> Self {
        let error = json!({ "type": kind, "message": error.message, "code": error.code.as_str() });
        Self::json(status, json!({ "error": error }))
    }

    pub fn with(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Says in a header what the content lacks.
    pub fn with_warnings(self, warnings: &[String]) -> Self {
        let text = abridged(&warnings.join(" "), MAX_WARNING_BYTES)
            .replace(|c| !matches!(c, ' '..='~'), " ");
        if text.is_empty() { self } else { self.with("satchel-warning", text) }
    }

    pub(crate) fn without_content(self) -> Self {
        Self { content: Content::Bytes(Vec::new()), ..self }
    }
}

impl From<Error> for Response {
    fn from(error: Error) -> Self {
        let kind = match error.status {
            400 if error.code.as_str() == MALFORMED => "parse_error",
            400 => "validation_error",
            403 => "forbidden",
            404 => "not_found",
            409 => "conflict",
            503 if error.message == SESSION_CLOSING => "session_closing",
            503 => "unavailable",
            _ => return fault(error),
        };
        let response = Self::failure(error.status, kind, &error);
        if error.status == 503 { response.with("retry-after", "1") } else { response }
    }
}

/// The client gets fixed text, since a store's own words may hold paths or secrets.
fn fault(error: Error) -> Response {
    let (kind, message) = match &error.code {
        Code::Storage => ("upload_storage_error", "A store failed."),
        Code::Unsupported => ("internal_error", "The host has no blob store."),
        code if code.as_str() == START_FAILED => {
            ("upload_start_error", "The upload's processing could not be started.")
        }
        _ => ("internal_error", "The request could not be carried out."),
    };
    let response = Response::failure(500, kind, &Error::new(error.code, message));
    Response { cause: Some(error.message), ..response }
}
