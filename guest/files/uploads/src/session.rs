//! A handle on one session: its settings, its folder, and what the present call has done so far.

use crate::check_id;
use crate::journal::Home;
use crate::lifecycle::Footprint;
use satchel_host::{Host, Owner};
use satchel_io::{
    Code, Error, Folder, Limits, Options, Properties, Result, Source, property, setting,
};
use std::cell::{Cell, RefCell};

/// The folder, in a session's, that holds one folder for each upload.
pub const UPLOADS: &str = "uploads";
/// The folder of a session's stored PDFs and texts, each under its hash.
pub const DOCUMENTS: &str = ".documents";
/// The same for images.
pub const IMAGES: &str = ".images";
/// The folder of the cut and shrunk copies for a model: an upload's in its own folder, and those
/// of all stored documents in the session's. Each is made again when it is missed.
pub const MODEL_COPIES: &str = ".model";
/// Where files land that are meant for the agent's own tools.
pub const INBOX: &str = "files";

/// The uploads of one session. `wit/uploads.wit` states each operation's contract and options.
pub struct Session<'a> {
    pub(crate) host: Host<'a>,
    pub(crate) id: String,
    pub(crate) settings: Properties,
    limits: Limits,
    /// What the call has relied on and written. See [`Self::atomically`].
    pub(crate) footprint: RefCell<Footprint>,
    /// How long the call has waited for stores that were down.
    pub(crate) paused_ms: Cell<u64>,
    /// Tells this process from the others that share its stores. None if it has them to itself.
    pub(crate) host_id: Option<String>,
    /// The blobs that the call's run has written, or is about to.
    pub(crate) run_blobs: RefCell<Vec<String>>,
}

impl<'a> Session<'a> {
    /// For a caller's call. It reads no store, unless the host lets uploads or sessions expire.
    pub fn new(host: Host<'a>, id: &str) -> Result<Self> {
        let session = Self::in_background(host, id)?;
        session.note_activity()?;
        Ok(session)
    }

    /// For work that nobody asked for, and that keeps no session from expiring.
    pub(crate) fn in_background(host: Host<'a>, id: &str) -> Result<Self> {
        check_id("session", id)?;
        let settings = host.control.settings();
        let limits = limits_of(&settings)?;
        Ok(Self {
            host,
            id: id.into(),
            host_id: host_id(&settings)?,
            run_blobs: RefCell::default(),
            settings,
            limits,
            footprint: RefCell::default(),
            paused_ms: Cell::new(0),
        })
    }

    /// The limits as the host has set them.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Whether the host has no worker, and leaves each upload to the first call that needs it.
    pub fn converts_on_use(&self) -> bool {
        property(&self.settings, setting::CONVERT_ON_USE) == Ok(Some(true))
    }

    /// The session's root in the workspace.
    pub fn folder(&self) -> Result<Box<dyn Folder>> {
        self.host.workspace.session_folder(&self.id)
    }

    /// A path below that root, as the agent sees it.
    pub fn agent_path(&self, path: &str) -> String {
        match &*self.host.workspace.session_path(&self.id) {
            "" => path.into(),
            root => format!("{}/{path}", root.trim_end_matches('/')),
        }
    }

    pub(crate) fn upload_folder(&self, home: Home) -> Result<Box<dyn Folder>> {
        self.folder()?.folder(&home.path())
    }

    pub(crate) fn open_if_there(&self, path: &str) -> Result<Option<Box<dyn Source>>> {
        unless(&[Code::NotFound, Code::Forbidden], self.folder()?.open(path))
    }

    pub(crate) fn now(&self) -> u64 {
        self.host.control.now()
    }

    pub(crate) fn owner(&self, upload_id: &str) -> Owner {
        Owner { session_id: self.id.clone(), upload_id: upload_id.into() }
    }

    /// A caller's options, over the host's settings.
    pub(crate) fn over_settings(&self, options: &[(String, String)]) -> Properties {
        [&self.settings, options].concat()
    }
}

/// A wrong setting is the host's fault, not the caller's.
pub(crate) fn limits_of(settings: &[(String, String)]) -> Result<Limits> {
    Ok(Options::from_properties(settings).map_err(|error| Error { status: 500, ..error })?.limits)
}

pub(crate) fn host_id(settings: &[(String, String)]) -> Result<Option<String>> {
    property(settings, setting::HOST_ID)
}

pub(crate) fn no_such_upload(upload_id: &str) -> Error {
    Error::not_found(format!("There is no upload {upload_id}."))
}

/// Turns an error with one of these codes into `None`, and passes any other on.
pub(crate) fn unless<T>(codes: &[Code], result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if codes.contains(&error.code) => Ok(None),
        other => other.map(Some),
    }
}
