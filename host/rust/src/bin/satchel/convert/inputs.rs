//! The files that a command's paths name, each with a folder of its own under `--out`.

use satchel::{Code, Error, Result};
use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub struct Input {
    pub path: PathBuf,
    pub out: Option<PathBuf>,
    /// Why this folder could not be listed.
    pub fault: Option<Error>,
}

/// In the order given, and by name inside a folder. All are found before any is written to.
pub fn find(paths: &[PathBuf], out: Option<&Path>) -> Result<Vec<Input>> {
    let folders = paths.iter().filter(|path| is_folder(path));
    let mut search = Search {
        out: out.and_then(|out| out.canonicalize().ok()),
        folders: folders.filter_map(|folder| folder.canonicalize().ok()).collect(),
        stdout: stdout_identity(),
        taken: HashSet::new(),
        found: Vec::new(),
    };
    if search.out.as_ref().is_some_and(|out| search.folders.contains(out)) {
        let message =
            "--out names a folder that is to be converted. Choose another, or one inside.";
        return Err(Error::new(Code::InvalidArgument, message));
    }
    for path in paths {
        let name = if path == "-" { Some("stdin".as_ref()) } else { path.file_name() };
        let own = out.map(|out| match paths {
            [_] => out.into(),
            _ => search.claim(out, name.unwrap_or("folder".as_ref())),
        });
        search.add(path.clone(), own, is_folder(path));
    }
    Ok(search.found)
}

pub fn is_folder(path: &Path) -> bool {
    path != "-" && path.is_dir()
}

struct Search {
    /// Canonical, as are the `folders` that were named.
    out: Option<PathBuf>,
    folders: Vec<PathBuf>,
    stdout: Option<(u64, u64)>,
    /// In lower case, since many disks do not tell cases apart.
    taken: HashSet<String>,
    found: Vec<Input>,
}

impl Search {
    fn add(&mut self, path: PathBuf, out: Option<PathBuf>, is_folder: bool) {
        if !is_folder {
            return self.found.push(Input { path, out, fault: None });
        }
        let mut entries = match fs::read_dir(&path)
            .and_then(Iterator::collect::<io::Result<Vec<_>>>)
        {
            Ok(entries) => entries,
            Err(error) => return self.found.push(Input { path, out, fault: Some(error.into()) }),
        };
        entries.sort_by_key(fs::DirEntry::file_name);
        // An entry holds its folder open.
        let entries: Vec<_> =
            entries.into_iter().map(|it| (it.file_name(), it.file_type())).collect();
        for (name, kind) in entries {
            // A link to a folder is none, so no link can lead in a circle.
            let (inner, is_folder) = (path.join(&name), kind.is_ok_and(|kind| kind.is_dir()));
            if !name.as_encoded_bytes().starts_with(b".") && self.is_wanted(&inner, is_folder) {
                let own = out.as_ref().map(|out| self.claim(out, &name));
                self.add(inner, own, is_folder);
            }
        }
    }

    /// Not the command's own output, nor a pipe or a device. What cannot be looked at fails in turn.
    fn is_wanted(&self, path: &Path, is_folder: bool) -> bool {
        if is_folder {
            return self.out.is_none() || path.canonicalize().ok() != self.out;
        }
        let is_stdout =
            |about: &fs::Metadata| self.stdout.is_some() && identity(about) == self.stdout;
        path.metadata().ok().is_none_or(|about| about.is_file() && !is_stdout(&about))
    }

    /// `name` in `parent`, with a number if another input has that, or a file, or it is an input.
    fn claim(&mut self, parent: &Path, name: &OsStr) -> PathBuf {
        let (mut path, mut number) = (parent.join(name), 1);
        while path.symlink_metadata().is_ok_and(|about| !about.is_dir())
            || path.canonicalize().is_ok_and(|path| self.folders.contains(&path))
            || !self.taken.insert(path.to_string_lossy().to_lowercase())
        {
            number += 1;
            path = parent.join([name, format!("-{number}").as_ref()].join(OsStr::new("")));
        }
        path
    }
}

#[cfg(unix)]
fn identity(about: &fs::Metadata) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    Some((about.dev(), about.ino()))
}

#[cfg(unix)]
fn stdout_identity() -> Option<(u64, u64)> {
    use std::os::fd::AsFd;
    identity(&fs::File::from(io::stdout().as_fd().try_clone_to_owned().ok()?).metadata().ok()?)
}

#[cfg(not(unix))]
fn identity(_: &fs::Metadata) -> Option<(u64, u64)> {
    None
}

#[cfg(not(unix))]
fn stdout_identity() -> Option<(u64, u64)> {
    None
}
