//! A handle on one session, and the ways to read and change its uploads' logs.

use crate::check_id;
use crate::ids::is_id;
use crate::journal::{Event, Home, Phase, Record, TypedLog};
use crate::lifecycle::Footprint;
use satchel_host::{Host, LogId, Owner};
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
const NAMES_PER_CALL: u32 = 256;

/// The uploads of one session. `wit/uploads.wit` states each operation's contract and options.
pub struct Session<'a> {
    pub(crate) host: Host<'a>,
    pub(crate) id: String,
    pub(crate) settings: Properties,
    limits: Limits,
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

    pub(crate) fn log<E>(&self, name: &str) -> TypedLog<'a, E> {
        TypedLog::new(self.host.journal, LogId { session_id: self.id.clone(), name: name.into() })
    }

    /// The upload in whatever phase, if it has a log.
    pub(crate) fn load(&self, upload_id: &str) -> Result<Option<Record>> {
        let (version, events) = self.log(upload_id).read()?;
        Ok(Record::replay(upload_id, version, events))
    }

    /// The same for an id that a caller gave, which may name an upload that roj left.
    pub(crate) fn find(&self, upload_id: &str) -> Result<Record> {
        check_id("upload", upload_id)?;
        if let Some(record) = self.load(upload_id)? {
            return Ok(record);
        }
        self.state()?;
        self.load(upload_id)?.ok_or_else(|| no_such_upload(upload_id))
    }

    /// Visits the session's logs that carry `tag`, or all, by name.
    pub(crate) fn for_each_log(
        &self,
        tag: Option<&str>,
        mut visit: impl FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        let mut after = String::new();
        loop {
            let mut names = self.host.journal.names(&self.id, tag, &after, NAMES_PER_CALL)?;
            names.iter().try_for_each(|name| visit(name))?;
            match names.pop() {
                Some(last) if names.len() + 1 == NAMES_PER_CALL as usize => after = last,
                _ => return Ok(()),
            }
        }
    }

    pub(crate) fn remove_logs(&self, tag: &str) -> Result<()> {
        self.for_each_log(Some(tag), |name| self.log::<()>(name).remove())
    }

    /// Visits the session's uploads, in whatever phase.
    pub(crate) fn for_each_upload(
        &self,
        mut visit: impl FnMut(&Record) -> Result<()>,
    ) -> Result<()> {
        self.for_each_log(None, |name| match is_id(name) {
            true => self.load(name)?.iter().try_for_each(&mut visit),
            false => Ok(()),
        })
    }

    /// The same for work that one damaged log must not stop.
    pub(crate) fn for_each_sound_upload(
        &self,
        mut visit: impl FnMut(&Record) -> Result<()>,
    ) -> Result<()> {
        self.for_each_log(None, |name| {
            let log = if is_id(name) { self.log(name).read_if_sound()? } else { None };
            let record = log.and_then(|(version, events)| Record::replay(name, version, events));
            record.iter().try_for_each(&mut visit)
        })
    }

    /// Starts an upload's log. Answers none if it has one.
    pub(crate) fn create(&self, upload_id: &str, events: Vec<Event>) -> Result<Option<Record>> {
        let Some(record) = Record::replay(upload_id, 1, events) else { return Ok(None) };
        let log = self.log(upload_id);
        Ok(log.append(0, &record.events, record.tag(), record.due_at())?.then_some(record))
    }

    /// Records the events that `decide` finds for the upload's present state, and returns the
    /// state after them. `decide` is asked again if another call came between.
    pub(crate) fn update(
        &self,
        upload_id: &str,
        decide: impl Fn(&Record) -> Result<Vec<Event>>,
    ) -> Result<Record> {
        loop {
            let before = self.load(upload_id)?.ok_or_else(|| no_such_upload(upload_id))?;
            let events = decide(&before)?;
            if events.is_empty() {
                return Ok(before);
            }
            let after = before.with(&events);
            // Before, in case this call is cut off, and after, in case another wrote it meanwhile.
            let ends_ready = before.phase == Phase::Ready && after.phase != Phase::Ready;
            let forget_recent = || if ends_ready { self.forget_recent() } else { Ok(()) };
            forget_recent()?;
            // `meta.json` goes first, so that whoever sees the new status finds it there too.
            let changes_meta = events.iter().any(Event::changes_meta);
            if changes_meta {
                self.write_meta(&after);
            }
            let (log, tag, due_at) = (self.log(upload_id), after.tag(), after.due_at());
            let written = if after.events.len() == before.events.len() + events.len() {
                log.append(before.version, &events, tag, due_at)
            } else {
                log.replace(before.version, &after.events, tag, due_at)
            };
            if written == Ok(true) {
                return forget_recent().map(|()| after);
            }
            if changes_meta {
                self.restore_meta(after.home())?;
            }
            written?;
        }
    }

    /// Changes when the upload is next looked at, unless its log has moved on.
    pub(crate) fn reschedule(&self, record: &Record, due_at: Option<u64>) -> Result<bool> {
        self.log::<Event>(&record.id).append(record.version, &[], record.tag(), due_at)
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

/// Turns an error with one of these codes into `None`.
pub(crate) fn unless<T>(codes: &[Code], result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if codes.contains(&error.code) => Ok(None),
        other => other.map(Some),
    }
}
