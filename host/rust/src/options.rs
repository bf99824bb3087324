//! The choices for one call.

use crate::Progress;
use std::{ops::ControlFlow, sync::Arc, time::Duration};

pub(crate) type Properties = Vec<(String, String)>;
pub(crate) type OnProgress = Arc<dyn Fn(&Progress) -> ControlFlow<()> + Send + Sync>;

pub(crate) const TIMEOUT: &str = "processingTimeoutMs";

/// The value of the last entry called `name`.
pub(crate) fn property<'a>(properties: &'a Properties, name: &str) -> Option<&'a str> {
    properties.iter().rfind(|(known, _)| known == name).map(|(_, value)| value.as_str())
}

/// The choices for one call, or with [`Builder::settings`](crate::Builder::settings) for all.
/// A call ignores those that do not concern it.
///
/// ```
/// let options = satchel::Options::new().pages("1-5,9").limit("maxImages", 20);
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(crate) properties: Properties,
    pub(crate) on_progress: Option<OnProgress>,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Any option, by the name that the WIT gives it.
    pub fn set(mut self, name: &str, value: impl ToString) -> Self {
        self.properties.push((name.into(), value.to_string()));
        self
    }

    /// Only these pages or slides, such as `1-5,9,12-`.
    pub fn pages(self, pages: &str) -> Self {
        self.set("pages", pages)
    }

    /// The password of an encrypted file.
    pub fn password(self, password: &str) -> Self {
        self.set("password", password)
    }

    /// The encoding of a text file, such as `windows-1250`, where detecting it goes wrong.
    pub fn encoding(self, label: &str) -> Self {
        self.set("encoding", label)
    }

    /// Whether text that nobody can see is kept, marked. It is left out by default.
    pub fn keep_hidden_text(self, keep: bool) -> Self {
        self.set("hiddenText", if keep { "keep" } else { "omit" })
    }

    /// Gives the text as it is once all tracked changes are accepted. They are shown by default.
    pub fn accept_revisions(self) -> Self {
        self.set("revisions", "accept")
    }

    /// Gives the text as it was before its tracked changes.
    pub fn reject_revisions(self) -> Self {
        self.set("revisions", "reject")
    }

    /// The pixels along the longer side of a page that is drawn.
    pub fn edge(self, pixels: u32) -> Self {
        self.set("edge", pixels)
    }

    /// Draws only this part of a page: its left, top, right and bottom, each from 0 to 1.
    pub fn region(self, [left, top, right, bottom]: [f64; 4]) -> Self {
        self.set("region", format!("{left},{top},{right},{bottom}"))
    }

    /// The declared type. The bytes decide; this only breaks ties.
    pub fn mime_type(self, mime_type: &str) -> Self {
        self.set("mimeType", mime_type)
    }

    /// Whether embedded images and model-sized copies are written. They are by default.
    pub fn images(self, images: bool) -> Self {
        self.set("images", images)
    }

    /// Whether the Markdown of an archive's members follows in the content, under headings.
    pub fn inline_members(self, inline: bool) -> Self {
        self.set("inlineMembers", inline)
    }

    /// The time that one conversion may take, with all that is inside the file.
    pub fn timeout(self, timeout: Duration) -> Self {
        self.set(TIMEOUT, u64::try_from(timeout.as_millis()).unwrap_or(u64::MAX))
    }

    /// A limit by its name in `docs/reference.md`, such as `maxPages`.
    pub fn limit(self, name: &str, value: u64) -> Self {
        self.set(&format!("limits.{name}"), value)
    }

    /// The tools that are offered, by their names. Unless set, all.
    pub fn tools<'a>(self, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.set("tools", Vec::from_iter(names).join(","))
    }

    /// Adding the same file under the same key gives the same upload.
    pub fn idempotency_key(self, key: &str) -> Self {
        self.set("idempotencyKey", key)
    }

    /// Hears how far the call has come. `Break` ends it with [`Code::Cancelled`](crate::Code).
    pub fn on_progress(
        mut self,
        listener: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.on_progress = Some(Arc::new(listener));
        self
    }
}
