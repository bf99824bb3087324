//! A file that is being made: its parts in a scratch folder, and its way into the workspace.

use super::Made;
use crate::Input;
use satchel_host::digest::Fingerprint;
use satchel_host::write_all;
use satchel_io::{Error, Options, Properties, Result, Sink, Source, names::safe_name, setting};
use satchel_library::{Inbox, Scratch, Session};
use satchel_uploads::{Ancestor, UPLOADS, check_file_size};

pub struct NewFile<'a> {
    pub session: &'a Session<'a>,
    pub scratch: Scratch<'a>,
    /// What has gone into the file. It is purged with each of them.
    pub ancestors: Vec<Ancestor>,
    /// How many scratch files it has.
    files: usize,
}

/// Where the file is to go.
pub struct Destination {
    folder: String,
    name: String,
    pub mime_type: &'static str,
    overwrites: bool,
}

impl Destination {
    /// `takes` says which types can be written, and `endings` names them.
    pub fn of(input: &Input, takes: impl Fn(&str) -> bool, endings: &str) -> Result<Self> {
        let path = input.path(&input.required("path")?)?;
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
        let first = path.split('/').next().unwrap_or_default();
        if first.starts_with('.') || safe_name(first).eq_ignore_ascii_case(UPLOADS) {
            return Err(Error::forbidden(format!(
                "{first} is Satchel's own. Choose another path."
            )));
        }
        let wrong = || Error::invalid_argument(format!("\"path\" must end in {endings}."));
        let mime_type = media::from_name(name).filter(|it| takes(it)).ok_or_else(wrong)?;
        input.session.uploads.check_type(mime_type)?;
        Ok(Self {
            folder: folder.into(),
            name: safe_name(name),
            mime_type,
            overwrites: input.flag("overwrite"),
        })
    }
}

impl<'a> NewFile<'a> {
    pub fn new(session: &'a Session) -> Result<Self> {
        Ok(Self { session, scratch: Scratch::new(session)?, ancestors: Vec::new(), files: 0 })
    }

    /// For the workbench.
    pub fn options(&self) -> Result<Properties> {
        let mut options =
            Options { limits: self.session.limits().clone(), ..Options::default() }.to_properties();
        options.extend(
            self.session.settings.get(setting::PAPER)?.map(|paper| ("paper".into(), paper)),
        );
        Ok(options)
    }

    /// Has `write` fill a scratch file, and opens it.
    pub fn fill<T>(
        &mut self,
        write: impl FnOnce(&Self, &mut dyn Sink) -> Result<T>,
    ) -> Result<(Box<dyn Source>, T)> {
        self.files += 1;
        let mut sink = self.scratch.folder.create(&self.files.to_string())?;
        let answer = write(self, &mut *sink)?;
        sink.finish()?;
        Ok((self.scratch.folder.open(&self.files.to_string())?, answer))
    }

    /// Copies the finished file to its destination.
    pub fn save(self, file: &dyn Source, to: Destination, mut remarks: String) -> Result<Made> {
        let (session, size) = (self.session, file.size());
        check_file_size(size, session.limits().uploads.max_file_bytes)?;
        let bytes = Fingerprint::of(file)?;
        let write = |path: &str, sink: &mut dyn Sink| {
            session.uploads.charge(size)?;
            session.uploads.note_made(&bytes, path, &self.ancestors)?;
            write_all(file, sink)
        };
        let mut inbox = Inbox::open(session, &to.folder)?;
        let (path, ()) = if to.overwrites {
            inbox.replace(&to.name, write)?
        } else {
            inbox.add(&to.name, write)?
        };
        if path.rsplit('/').next() != Some(&to.name) {
            remarks += " The path that was asked for is taken, and \"overwrite\" was not set.";
        }
        Ok(Made { path, mime_type: to.mime_type.into(), size, remarks })
    }
}
