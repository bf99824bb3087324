//! A folder on disk. The agent may write there, so no symbolic link is ever followed.

use super::paths::{join, join_file, leaves_folder, no_such_file, random_name, unusable_folder};
use super::session_folders::SessionFolders;
use super::{Entry, Folder, Sink, Workspace};
use crate::{Code, Error, Result, UploadSource};
use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, File, OpenOptions};
use parking_lot::RwLock;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where a store's unfinished files wait. No session id can be this name.
const STAGING: &str = ".staging";

struct Root {
    dir: Dir,
    path: PathBuf,
    staging: Dir,
    is_durable: bool,
    /// For a store, whose first level is the sessions.
    sessions: Option<SessionFolders>,
    /// Held to write into folders, and exclusively to remove empty ones.
    structure: RwLock<()>,
}

/// A folder on disk that no path and no symbolic link can leave. As a [`Workspace`], it holds one
/// subfolder for each session.
#[derive(Clone)]
pub struct DiskFolder {
    root: Arc<Root>,
    prefix: String,
    drops_empty_folders: bool,
}

impl DiskFolder {
    /// A folder for a conversion's output, made if it is missing. Files are not synced to disk.
    pub fn output(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_root(path.as_ref(), false)
    }

    /// A folder for a store, made if it is missing. Each file is synced before it appears, and
    /// those that a crash cut off are removed now, so no other process may be using it.
    pub fn store(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_root(path.as_ref(), true)
    }

    /// From now on a folder goes with its last file. Not for a workspace, whose folders may be
    /// the agent's.
    pub(super) fn without_empty_folders(self) -> Self {
        Self { drops_empty_folders: true, ..self }
    }

    fn open_root(path: &Path, is_durable: bool) -> Result<Self> {
        let open = || {
            std::fs::create_dir_all(path)?;
            let dir = Dir::open_ambient_dir(path, cap_std::ambient_authority())?;
            let staging = if is_durable {
                remove_entry(&dir, STAGING)?;
                dir.create_dir(STAGING)?;
                dir.open_dir_nofollow(STAGING)?
            } else {
                dir.try_clone()?
            };
            let path = std::path::absolute(path)?;
            let sessions = is_durable.then(|| SessionFolders::read(&dir)).transpose()?;
            let structure = RwLock::default();
            io::Result::Ok(Root { dir, path, staging, is_durable, sessions, structure })
        };
        let root = open().map_err(|error| unusable_folder(path, error))?;
        Ok(Self { root: Arc::new(root), prefix: String::new(), drops_empty_folders: false })
    }

    /// A checked path from the root, as it is on disk.
    fn on_disk(&self, path: String) -> Result<String> {
        let (first, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
        let is_id = first.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        match &self.root.sessions {
            Some(sessions) if self.prefix.is_empty() && is_id && !first.is_empty() => {
                Ok(sessions.name_of(&self.root.dir, first)? + rest)
            }
            _ => Ok(path),
        }
    }

    fn drop_empty_folders(&self, mut path: &str) -> Result<()> {
        let _exclusive = self.root.structure.write();
        while !path.is_empty() {
            let (parent, name) = split(path);
            if self.root.find(parent)?.is_none_or(|dir| dir.remove_dir(name).is_err()) {
                break;
            }
            path = parent;
        }
        Ok(())
    }
}

impl Root {
    /// The folder at `path`, if there is one.
    fn find(&self, path: &str) -> Result<Option<Dir>> {
        let mut dir = self.dir.try_clone()?;
        for name in path.split_terminator('/') {
            match child(&dir, name)? {
                Some(inner) => dir = inner,
                None => return Ok(None),
            }
        }
        Ok(Some(dir))
    }

    fn make(&self, path: &str) -> Result<Dir> {
        let mut dir = self.dir.try_clone()?;
        for name in path.split_terminator('/') {
            match dir.create_dir(name) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                made => made.and_then(|()| self.sync(&dir))?,
            }
            let blocked = || Error::new(Code::Conflict, format!("{name} is a file, not a folder."));
            dir = child(&dir, name)?.ok_or_else(blocked)?;
        }
        Ok(dir)
    }

    /// Makes a change to a folder's entries durable. Only Unix needs and allows this.
    fn sync(&self, dir: &Dir) -> io::Result<()> {
        if self.is_durable && cfg!(unix) { dir.open(".")?.sync_all() } else { Ok(()) }
    }
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Tells a missing entry and a link from a failing disk.
fn found<T>(dir: &Dir, name: &str, opened: io::Result<T>) -> Result<Option<T>> {
    use ErrorKind::{InvalidFilename, NotADirectory, NotFound};
    match opened {
        Ok(entry) => Ok(Some(entry)),
        Err(_) if dir.symlink_metadata(name).is_ok_and(|entry| entry.is_symlink()) => {
            Err(leaves_folder(name))
        }
        Err(error) if matches!(error.kind(), NotFound | NotADirectory | InvalidFilename) => {
            Ok(None)
        }
        Err(error) => Err(error.into()),
    }
}

fn child(dir: &Dir, name: &str) -> Result<Option<Dir>> {
    found(dir, name, dir.open_dir_nofollow(name))
}

/// Removes a link itself, never what it points to.
fn remove_entry(dir: &Dir, name: &str) -> io::Result<()> {
    let removed = dir.symlink_metadata(name).and_then(|entry| match entry.is_dir() {
        true => dir.remove_dir_all(name),
        false => dir.remove_file_or_symlink(name),
    });
    removed.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

impl Folder for DiskFolder {
    fn open(&self, path: &str) -> Result<UploadSource> {
        let full = self.on_disk(join_file(&self.prefix, path)?)?;
        let (parent, name) = split(&full);
        let dir = self.root.find(parent)?.ok_or_else(|| no_such_file(path))?;
        // Without `nonblock`, a named pipe would hold the call for ever.
        let mut options = OpenOptions::new();
        options.read(true).follow(FollowSymlinks::No).nonblock(true);
        match found(&dir, name, dir.open_with(name, &options))? {
            Some(file) if file.metadata()?.is_file() => {
                Ok(UploadSource::from_file(file.into_std(), Some(self.root.path.join(&full)))?)
            }
            _ => Err(no_such_file(path)),
        }
    }

    fn create(&self, path: &str) -> Result<Box<dyn Sink>> {
        let path = self.on_disk(join_file(&self.prefix, path)?)?;
        // A link on the way is refused now, and not only after all is written.
        self.root.find(split(&path).0)?;
        let staged = format!(".{}.tmp", random_name()?);
        let file = self
            .root
            .staging
            .open_with(&staged, OpenOptions::new().write(true).create_new(true))?;
        Ok(Box::new(DiskSink { root: Arc::clone(&self.root), path, staged, file }))
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>> {
        let path = self.on_disk(join(&self.prefix, path)?)?;
        let Some(dir) = self.root.find(&path)? else { return Ok(Vec::new()) };
        let mut entries = Vec::new();
        for entry in dir.entries()? {
            let entry = entry?;
            let (Ok(name), Ok(about)) = (entry.file_name().into_string(), entry.metadata()) else {
                continue;
            };
            if !(path.is_empty() && name == STAGING) {
                let size = if about.is_file() { about.len() } else { 0 };
                entries.push(Entry { name, is_folder: about.is_dir(), size });
            }
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    fn remove(&self, path: &str) -> Result<()> {
        let path = self.on_disk(join(&self.prefix, path)?)?;
        if path.is_empty() {
            return self.list("")?.iter().try_for_each(|entry| self.remove(&entry.name));
        }
        let (parent, name) = split(&path);
        if let Some(dir) = self.root.find(parent)? {
            remove_entry(&dir, name)?;
            self.root.sync(&dir)?;
        }
        if self.drops_empty_folders { self.drop_empty_folders(parent) } else { Ok(()) }
    }

    fn subfolder(&self, path: &str) -> Result<Arc<dyn Folder>> {
        Ok(Arc::new(Self { prefix: self.on_disk(join(&self.prefix, path)?)?, ..self.clone() }))
    }

    fn parallel_calls(&self) -> usize {
        // Files that are synced together share the wait for the disk.
        if self.root.is_durable { 16 } else { 2 }
    }
}

impl Workspace for DiskFolder {
    fn session_folder(&self, session_id: &str) -> Result<Arc<dyn Folder>> {
        self.subfolder(session_id)
    }

    fn session_path(&self, session_id: &str) -> String {
        let name = self.on_disk(session_id.into()).unwrap_or_else(|_| session_id.into());
        self.root.path.join(&self.prefix).join(name).to_string_lossy().into_owned()
    }
}

struct DiskSink {
    root: Arc<Root>,
    path: String,
    staged: String,
    file: File,
}

impl Sink for DiskSink {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(self.file.write_all(bytes)?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        if self.root.is_durable {
            self.file.sync_data()?;
        }
        let (parent, name) = split(&self.path);
        let _shared = self.root.structure.read();
        let dir = self.root.make(parent)?;
        self.root.staging.rename(&self.staged, &dir, name)?;
        Ok(self.root.sync(&dir)?)
    }
}

impl Drop for DiskSink {
    fn drop(&mut self) {
        // After `finish` there is nothing to remove.
        self.root.staging.remove_file(&self.staged).ok();
    }
}
