//! What a preprocessor is told, and its form on the wire: a list of named strings.

use crate::{Error, Limits, PageSet, Result, role};
use std::str::FromStr;

/// Named strings. Unknown names are ignored, so that the list can grow; a later entry wins.
pub type Properties = Vec<(String, String)>;

const LIMIT_PREFIX: &str = "limits.";

/// The caller's choices for one conversion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// Only these pages or slides.
    pub pages: Option<PageSet>,
    pub password: Option<String>,
    /// Whether embedded images and model-sized copies are written.
    pub images: bool,
    /// Whether the images of scanned pages are written.
    pub scans: bool,
    pub limits: Limits,
}

impl Default for Options {
    fn default() -> Self {
        Self { pages: None, password: None, images: true, scans: true, limits: Limits::default() }
    }
}

impl Options {
    pub fn from_properties(properties: &[(String, String)]) -> Result<Self> {
        let mut options = Self::default();
        options.apply(properties)?;
        Ok(options)
    }

    pub fn apply(&mut self, properties: &[(String, String)]) -> Result<()> {
        for (name, value) in properties {
            match name.as_str() {
                "pages" => self.pages = Some(value.parse()?),
                "password" => self.password = Some(value.clone()),
                "images" => self.images = parse(name, value)?,
                "scans" => self.scans = parse(name, value)?,
                _ => {
                    if let Some(limit) = name.strip_prefix(LIMIT_PREFIX) {
                        self.limits.set(limit, parse(name, value)?)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Limits that have their default value are left out.
    pub fn to_properties(&self) -> Properties {
        let mut properties = present([
            ("pages", self.pages.as_ref().map(PageSet::to_string)),
            ("password", self.password.clone()),
            ("images", Some(self.images.to_string())),
            ("scans", Some(self.scans.to_string())),
        ]);
        let limits = self.limits.values().into_iter().zip(Limits::default().values());
        properties.extend(
            limits
                .filter(|(limit, default)| limit != default)
                .map(|((name, value), _)| (format!("{LIMIT_PREFIX}{name}"), value.to_string())),
        );
        properties
    }
}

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

fn parse<T: FromStr>(name: &str, value: &str) -> Result<T> {
    value.parse().map_err(|_| Error::invalid_argument(format!("{value:?} is not a valid {name}.")))
}

/// The value of the last entry called `name`.
pub fn property<T: FromStr>(properties: &[(String, String)], name: &str) -> Result<Option<T>> {
    let entry = properties.iter().rfind(|(known, _)| known == name);
    entry.map(|(_, value)| parse(name, value)).transpose()
}
