//! What a preprocessor is told of the file before it.

use crate::options::parse;
use crate::{Options, Place, Properties, Result, role};

/// Which file a preprocessor has before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Context {
    pub session_id: Option<String>,
    pub upload_id: Option<String>,
    pub filename: String,
    /// The run's number, from 1.
    pub attempt: u32,
    /// [`role::UPLOAD`], or the role of the artifact.
    pub role: String,
    pub page: Option<u32>,
    pub place: Option<Place>,
    /// Whether the preprocessor may answer with [`UNFINISHED`](crate::flag::UNFINISHED).
    pub may_pause: bool,
    /// Whether it may answer with [`PACKED`](crate::flag::PACKED).
    pub may_pack: bool,
    /// The name of the file that the artifact came out of.
    pub parent: Option<String>,
    /// Epoch milliseconds at which the host ends the call with `timeout`.
    pub deadline: Option<u64>,
    pub options: Options,
}

impl Context {
    pub fn new(filename: impl Into<String>, options: Options) -> Self {
        Self {
            session_id: None,
            upload_id: None,
            filename: filename.into(),
            attempt: 1,
            role: role::UPLOAD.into(),
            page: None,
            place: None,
            may_pause: false,
            may_pack: false,
            parent: None,
            deadline: None,
            options,
        }
    }

    pub fn from_properties(properties: &[(String, String)]) -> Result<Self> {
        let mut context = Self::new("", Options::from_properties(properties)?);
        for (name, value) in properties {
            match name.as_str() {
                "sessionId" => context.session_id = Some(value.clone()),
                "uploadId" => context.upload_id = Some(value.clone()),
                "filename" => context.filename = value.clone(),
                "attempt" => context.attempt = parse(name, value)?,
                "role" => context.role = value.clone(),
                "page" => context.page = Some(parse(name, value)?),
                "place" => context.place = Some(value.parse()?),
                "mayPause" => context.may_pause = parse(name, value)?,
                "mayPack" => context.may_pack = parse(name, value)?,
                "parent" => context.parent = Some(value.clone()),
                "deadline" => context.deadline = Some(parse(name, value)?),
                _ => {}
            }
        }
        Ok(context)
    }

    pub fn to_properties(&self) -> Properties {
        let mut properties = present([
            ("sessionId", self.session_id.clone()),
            ("uploadId", self.upload_id.clone()),
            ("filename", Some(self.filename.clone())),
            ("attempt", Some(self.attempt.to_string())),
            ("role", Some(self.role.clone())),
            ("page", self.page.map(|page| page.to_string())),
            ("place", self.place.map(|place| place.to_string())),
            ("mayPause", self.may_pause.then(|| true.to_string())),
            ("mayPack", self.may_pack.then(|| true.to_string())),
            ("parent", self.parent.clone()),
            ("deadline", self.deadline.map(|at| at.to_string())),
        ]);
        properties.extend(self.options.to_properties());
        properties
    }
}

fn present<const N: usize>(entries: [(&str, Option<String>); N]) -> Properties {
    entries.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}
