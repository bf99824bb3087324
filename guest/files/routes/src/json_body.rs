//! A request's body that is one JSON object.

use crate::request::{malformed, required, too_long};
use satchel_host::Body;
use satchel_io::{Error, Properties, Result};
use satchel_uploads::FileInfo;
use serde_json::{Map, Value};

pub struct JsonBody(Map<String, Value>);

impl JsonBody {
    /// An empty body counts as an empty object.
    pub fn read(body: &dyn Body, max_bytes: u64) -> Result<Self> {
        let mut bytes = Vec::new();
        loop {
            match body.next(body.chunk_bytes())? {
                chunk if chunk.is_empty() => break,
                chunk if (bytes.len() + chunk.len()) as u64 > max_bytes => return Err(too_long()),
                chunk => bytes.extend(chunk),
            }
        }
        if bytes.is_empty() {
            return Ok(Self(Map::new()));
        }
        let object = serde_json::from_slice(&bytes);
        object.map(Self).map_err(|_| malformed("The body is not a JSON object."))
    }

    /// The fields that are set, as a form would send them.
    pub fn properties(&self) -> Properties {
        let as_text = |(name, value): (&String, &Value)| match value {
            Value::Null => None,
            Value::String(text) => Some((name.clone(), text.clone())),
            other => Some((name.clone(), other.to_string())),
        };
        self.0.iter().filter_map(as_text).collect()
    }

    pub fn into_json(self) -> String {
        Value::Object(self.0).to_string()
    }

    pub fn file(&self) -> Result<FileInfo> {
        Ok(FileInfo {
            filename: self.text("filename")?,
            mime_type: self.optional_text("mimeType")?,
            size: self.field("size", "a whole number of bytes", Value::as_u64)?,
            sha256: self.optional_text("sha256")?,
        })
    }

    pub fn ids(&self, name: &str) -> Result<Vec<String>> {
        let texts = |list: &Value| {
            list.as_array()?.iter().map(|id| id.as_str().map(String::from)).collect()
        };
        required(name, self.field(name, "a list of ids", texts)?)
    }

    pub fn text(&self, name: &str) -> Result<String> {
        required(name, self.optional_text(name)?)
    }

    fn optional_text(&self, name: &str) -> Result<Option<String>> {
        self.field(name, "a string", |value| value.as_str().map(String::from))
    }

    fn field<T>(&self, name: &str, kind: &str, read: fn(&Value) -> Option<T>) -> Result<Option<T>> {
        let wrong = || Error::invalid_argument(format!("{name} must be {kind}."));
        let value = self.0.get(name).filter(|value| !value.is_null());
        value.map(|value| read(value).ok_or_else(wrong)).transpose()
    }
}
