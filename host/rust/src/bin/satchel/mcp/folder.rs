//! Keeps a session's uploads in step with a folder's files.

use super::stores::UserFolder;
use parking_lot::Mutex;
use satchel::{Code, Error, FileInfo, Options, Result, Session};
use std::collections::BTreeMap;
use std::{fs, time::SystemTime};

/// Each call looks at every file, and the first notes each in the journal.
const MAX_FILES: usize = 20_000;
/// Nobody means these when they share a project.
const SKIPPED_FOLDERS: [&str; 2] = ["node_modules", "__pycache__"];
const NAMED_GAPS: usize = 10;

/// Tells that a file has changed.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
    /// Where a copy keeps the time of its original, this one still moves.
    changed: (i64, i64),
}

impl Stamp {
    fn of(about: &fs::Metadata) -> Self {
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            (about.ctime(), about.ctime_nsec())
        };
        #[cfg(not(unix))]
        let changed = (0, 0);
        Self { size: about.len(), modified: about.modified().ok(), changed }
    }
}

/// What a look at the folder has found, by path.
#[derive(Default)]
struct Survey {
    files: BTreeMap<String, Stamp>,
    unreadable: Vec<String>,
}

#[derive(Default)]
struct Known {
    /// By path. A file that could not be read has no upload.
    files: BTreeMap<String, (Stamp, Option<String>)>,
    versions: u64,
}

pub struct ServedFolder {
    folder: UserFolder,
    known: Mutex<Known>,
}

impl ServedFolder {
    /// Refuses a folder with too many files.
    pub fn new(folder: UserFolder) -> Result<Self> {
        let served = Self { folder, known: Mutex::default() };
        served.survey().map(|_| served)
    }

    pub fn instructions(&self) -> String {
        format!(
            "The uploads are the files in the folder {}. Name one by its path there, such as \
             reports/2026.pdf. Files that you make land in that folder.",
            self.folder.root.display()
        )
    }

    /// Returns a sentence on what is left out, if anything is.
    pub fn refresh(&self, session: &Session) -> Result<Option<String>> {
        let (mut known, uploads) = (self.known.lock(), session.uploads());
        let Survey { files, mut unreadable } = self.survey()?;
        let stale = known.files.extract_if(.., |path, (stamp, _)| files.get(path) != Some(stamp));
        stale.filter_map(|(_, (_, id))| id).try_for_each(|id| uploads.remove(&id))?;
        for (path, stamp) in files {
            if !known.files.contains_key(&path) {
                known.versions += 1;
                let (parent, name) = path.rsplit_once('/').unwrap_or(("", &path));
                let (file, options) =
                    (FileInfo::new(name).size(stamp.size), Options::new().set("foundIn", parent));
                let upload =
                    uploads.register_stored(file, &format!("{}/{path}", known.versions), &options);
                let upload =
                    upload.inspect_err(|error| tracing::warn!("{path:?} is left out: {error}"));
                known.files.insert(path, (stamp, upload.ok().map(|upload| upload.id)));
            }
        }
        let refused = known.files.iter().filter(|(_, (_, id))| id.is_none());
        unreadable.extend(refused.map(|(path, _)| path.clone()));
        let (count, named) = (unreadable.len(), &unreadable[..unreadable.len().min(NAMED_GAPS)]);
        Ok((count > 0).then(|| {
            format!("[Left out, since they cannot be opened: {count}, among them {named:?}.]")
        }))
    }

    /// Follows no link, and passes hidden files over.
    fn survey(&self) -> Result<Survey> {
        let (mut survey, mut folders, mut seen) = (Survey::default(), vec![String::new()], 0);
        while let Some(folder) = folders.pop() {
            let Ok(entries) = fs::read_dir(self.folder.root.join(&folder)) else {
                survey.unreadable.push(folder);
                continue;
            };
            for entry in entries.flatten() {
                let name = entry.file_name().to_string_lossy().into_owned();
                if name.starts_with('.') || SKIPPED_FOLDERS.contains(&&*name) {
                    continue;
                }
                match entry.metadata() {
                    Ok(about) if about.is_dir() => folders.push(format!("{folder}{name}/")),
                    Ok(about) if about.is_file() => {
                        survey.files.insert(format!("{folder}{name}"), Stamp::of(&about));
                    }
                    _ => survey.unreadable.push(format!("{folder}{name}")),
                }
                seen += 1;
                if seen > MAX_FILES {
                    let message = format!(
                        "The folder holds more than {MAX_FILES} files and folders. Serve a smaller one."
                    );
                    return Err(Error::new(Code::LimitExceeded, message));
                }
            }
        }
        Ok(survey)
    }
}
