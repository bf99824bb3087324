//! A tool's arguments, read as leniently as models write them.

use satchel_io::{Error, PageSet, Region, Result, names::check_path};
use satchel_library::Session;
use serde_json::{Map, Value};
use std::cell::Cell;

pub(crate) struct Input<'a> {
    pub session: &'a Session<'a>,
    arguments: Map<String, Value>,
    /// What the answer adds if several uploads have the name that was given.
    pub same_name_note: Cell<String>,
}

impl<'a> Input<'a> {
    pub fn parse(session: &'a Session, json: &str) -> Result<Self> {
        let malformed = |_| Error::invalid_argument("The input is not a JSON object.");
        let arguments = serde_json::from_str(json).map_err(malformed)?;
        Ok(Self { session, arguments, same_name_note: Cell::default() })
    }

    /// For an object among the arguments.
    pub fn with(&self, arguments: Map<String, Value>) -> Self {
        Self { session: self.session, arguments, same_name_note: Cell::default() }
    }

    /// A list or an object, which models also write as a string of JSON.
    pub fn json(&self, name: &str) -> Option<Value> {
        match self.arguments.get(name)? {
            Value::Null => None,
            Value::String(text) if text.trim().is_empty() => None,
            given @ Value::String(text) => {
                Some(serde_json::from_str(text).unwrap_or(given.clone()))
            }
            given => Some(given.clone()),
        }
    }

    pub fn flag(&self, name: &str) -> bool {
        self.json(name) == Some(Value::Bool(true))
    }

    /// Models also write a list of numbers.
    pub fn pages_in_order(&self) -> Result<Option<String>> {
        match self.arguments.get("pages") {
            Some(list @ Value::Array(_)) => Ok(Some(list.to_string().replace(['[', ']', '"'], ""))),
            _ => self.text("pages"),
        }
    }

    /// Models fill what they do not need with null or an empty string, and mix up 7 and "7".
    pub fn text(&self, name: &str) -> Result<Option<String>> {
        match self.arguments.get(name) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => {
                Ok(Some(text.clone()).filter(|text| !text.trim().is_empty()))
            }
            Some(Value::Number(number)) => Ok(Some(number.to_string())),
            Some(_) => Err(Error::invalid_argument(format!("\"{name}\" must be a string."))),
        }
    }

    pub fn required(&self, name: &str) -> Result<String> {
        self.text(name)?.ok_or_else(|| Error::invalid_argument(format!("\"{name}\" is required.")))
    }

    pub fn ranges(&self, name: &str) -> Result<Option<PageSet>> {
        let malformed = |_| Error::invalid_argument(format!("\"{name}\" must be like 7 or 1-5,9."));
        self.text(name)?.map(|text| text.parse().map_err(malformed)).transpose()
    }

    /// Models also write a list, or an object with the four sides.
    pub fn region(&self) -> Result<Option<Region>> {
        let text = match self.arguments.get("region") {
            Some(list @ Value::Array(_)) => Some(list.to_string()),
            Some(sides @ Value::Object(_)) => Some(
                ["left", "top", "right", "bottom"].map(|side| sides[side].to_string()).join(","),
            ),
            _ => self.text("region")?,
        };
        text.map(|text| text.parse()).transpose()
    }

    pub fn cursor(&self) -> Result<u64> {
        let malformed = |_| Error::invalid_argument("\"cursor\" must come from an earlier answer.");
        self.text("cursor")?.map_or(Ok(0), |text| text.parse().map_err(malformed))
    }

    /// A path relative to the session's root. One that the agent sees as absolute is taken too.
    pub fn path(&self, given: &str) -> Result<String> {
        let root = self.session.host.workspace.session_path(self.session.id);
        let under_root =
            given.strip_prefix(root.trim_end_matches('/')).filter(|_| !root.is_empty());
        let path = under_root.and_then(|rest| rest.strip_prefix('/')).unwrap_or(given);
        let path = path.trim_start_matches("./");
        check_path(path)?;
        Ok(path.into())
    }
}
