//! What turns a file into Markdown and artifacts.

use crate::options::{Properties, property};
use crate::runtime::{Converter, Watch};
use crate::stores::Folder;
use crate::{Artifact, Outcome, Progress, Result, Role, UploadSource, clock};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

/// A format, an OCR engine or an image describer of the host's own.
///
/// It runs on a thread of its own. If it panics or outlasts the deadline, that file fails and
/// the rest goes on; once the call has ended, its folder refuses every write.
///
/// ```
/// use satchel::{Description, Job, Outcome, Preprocessor, Result, Role, Satchel, builtins};
/// use std::sync::Arc;
///
/// struct Ocr;
///
/// impl Preprocessor for Ocr {
///     fn describe(&self) -> Description {
///         Description::new("ocr", ["image/*"]).roles([Role::Scan])
///     }
///
///     fn process(&self, job: &Job) -> Result<Outcome> {
///         # let recognize = |_: Vec<u8>| String::new();
///         job.answer(&recognize(job.source.bytes()?))
///     }
/// }
///
/// let list = [vec![Arc::new(Ocr) as _], builtins()].concat();
/// let satchel = Satchel::builder().preprocessors(list).build()?;
/// # Ok::<(), satchel::Error>(())
/// ```
pub trait Preprocessor: Send + Sync {
    /// Which files it takes.
    fn describe(&self) -> Description;

    /// Writes into the job's folder. Members and pictures that it lists as artifacts are offered
    /// to the preprocessors in turn.
    fn process(&self, job: &Job) -> Result<Outcome>;
}

/// Which files a [`Preprocessor`] takes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// For messages and the journal.
    pub name: String,
    /// Exact types, `image/*` or `*/*`.
    pub mime_types: Vec<String>,
    /// Empty means all.
    pub roles: Vec<Role>,
}

impl Description {
    /// Takes these types in any role.
    pub fn new(
        name: impl Into<String>,
        mime_types: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let mime_types = mime_types.into_iter().map(Into::into).collect();
        Self { name: name.into(), mime_types, roles: Vec::new() }
    }

    /// Takes only files in these roles: [`Role::Scan`] for pages and not logos, say.
    pub fn roles(self, roles: impl IntoIterator<Item = Role>) -> Self {
        Self { roles: roles.into_iter().collect(), ..self }
    }
}

/// One file before a [`Preprocessor`].
pub struct Job {
    /// The file's bytes.
    pub source: UploadSource,
    /// The sniffed type.
    pub mime_type: String,
    /// Where the Markdown and the artifacts go.
    pub folder: Arc<dyn Folder>,
    pub(crate) context: Properties,
    /// Epoch milliseconds.
    pub(crate) deadline: u64,
    pub(crate) watch: Arc<Watch>,
}

impl Job {
    /// An entry of the context, such as `sessionId`, `uploadId`, `attempt`, `parent`, `pages` or
    /// `password`. `wit/preprocessor.wit` lists them.
    pub fn context(&self, name: &str) -> Option<&str> {
        property(&self.context, name)
    }

    /// The file's name.
    pub fn filename(&self) -> &str {
        self.context("filename").unwrap_or_default()
    }

    /// What the file is to its upload.
    pub fn role(&self) -> Role {
        self.context("role").map_or(Role::Upload, Role::from)
    }

    /// The page that a scan or a picture is from.
    pub fn page(&self) -> Option<u32> {
        self.context("page")?.parse().ok()
    }

    /// Until the deadline.
    pub fn time_left(&self) -> Duration {
        Duration::from_millis(self.deadline.saturating_sub(clock::now()))
    }

    /// Tells how far the work has come. An error means: stop.
    pub fn report(&self, done: u64, total: u64) -> Result<()> {
        self.watch.report(Progress { stage: "converting".into(), done, total })?;
        self.watch.check(Some(self.deadline))
    }

    /// Writes `markdown` as the file's content, and returns the outcome that says so.
    pub fn answer(&self, markdown: &str) -> Result<Outcome> {
        let content =
            Artifact::new("content.md", "text/markdown", Role::Content, markdown.len() as u64);
        self.folder.write(&content.path, markdown.as_bytes())?;
        let mut outcome = Outcome::default();
        outcome.artifacts.push(content);
        Ok(outcome)
    }
}

type List = Vec<Arc<dyn Preprocessor>>;

/// The built-in formats, to end a list of preprocessors with.
pub fn builtins() -> Vec<Arc<dyn Preprocessor>> {
    // If the converter does not load, `Builder::build` says why.
    static LIST: LazyLock<List> =
        LazyLock::new(|| Converter::supervised().and_then(listed).unwrap_or_default());
    LIST.clone()
}

/// The preprocessors of a component that exports `satchel:files/preprocessor`. They run as the
/// built-in ones do: each file in a new instance, under the memory cap and the deadline.
pub fn load_preprocessors(wasm: &[u8]) -> Result<Vec<Arc<dyn Preprocessor>>> {
    listed(Converter::load(wasm)?)
}

fn listed(component: Converter) -> Result<List> {
    let wrap = |(index, description)| {
        Arc::new(Sandboxed { component: component.clone(), index, description }) as _
    };
    Ok(component.describe()?.into_iter().enumerate().map(wrap).collect())
}

struct Sandboxed {
    component: Converter,
    index: usize,
    description: Description,
}

impl Preprocessor for Sandboxed {
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn process(&self, job: &Job) -> Result<Outcome> {
        self.component.process(self.index, job)
    }
}
