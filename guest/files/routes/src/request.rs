//! A request's head, the options that a client may set, and the errors for one that is unfit.

use percent_encoding::percent_decode_str;
use satchel_io::{Chooser, Code, Error, Options, Properties, Result};

/// What a client may say of an upload, beside the options of its conversion.
const UPLOAD_OPTIONS: [&str; 2] = ["messageId", "partSize"];

/// The code of the error for a body that is not the JSON or the form that it should be.
pub const MALFORMED: &str = "malformed";

/// `wit/routes.wit` describes the fields.
#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub target: String,
    pub headers: Properties,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        let header = self.headers.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        header.map(|(_, value)| value.trim())
    }

    /// The path's segments, each decoded.
    pub(crate) fn segments(&self) -> Vec<String> {
        let path = self.target.split('?').next().unwrap_or_default();
        let path = path.strip_suffix('/').unwrap_or(path);
        path.split('/').skip(1).map(decode).collect()
    }

    /// A name without a value counts as `true`.
    pub fn query(&self) -> Properties {
        let query = self.target.split_once('?').unwrap_or_default().1.replace('+', " ");
        let pairs = query.split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "true")));
        pairs.map(|(name, value)| (decode(name), decode(value))).collect()
    }

    /// The options in the query and then in `fields`, and the idempotency key.
    pub fn options(&self, fields: &[(String, String)]) -> Properties {
        let mut options = [&self.query(), fields].concat();
        // A form sends the inputs that were left blank too.
        options.retain(|(_, value)| !value.is_empty());
        options.retain(|(name, _)| {
            UPLOAD_OPTIONS.contains(&&**name) || Options::chooser(name) == Some(Chooser::Client)
        });
        let key = self.header("idempotency-key");
        options.extend(key.map(|key| ("idempotencyKey".into(), key.into())));
        options
    }
}

pub fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

pub fn malformed(message: impl Into<String>) -> Error {
    Error { status: 400, ..Error::new(Code::parse(MALFORMED), message) }
}

pub fn too_long() -> Error {
    Error::too_large("The request holds too much besides a file (maxRequestBytes).")
}

pub fn required<T>(name: &str, value: Option<T>) -> Result<T> {
    value.ok_or_else(|| Error::invalid_argument(format!("{name} is required.")))
}
