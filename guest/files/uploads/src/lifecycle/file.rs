//! What a caller says of a file and of how to convert it, and when that is refused.

use crate::journal::{Event, Opened};
use crate::{MODEL_COPIES, Session};
use satchel_host::digest;
use satchel_io::names::{self, Names};
use satchel_io::{Chooser, Error, Options, Properties, Result, Source, property, setting};
use satchel_pipeline::{CONVERTED, accepts};
use unicode_normalization::UnicodeNormalization;

/// What is written beside the original, which therefore gets another name.
const TAKEN_NAMES: [&str; 10] = [
    names::META,
    names::CONTENT,
    names::INDEX,
    CONVERTED,
    MODEL_COPIES,
    "images",
    "scans",
    "members",
    "data",
    "sheets",
];
/// Of an option or a message id. They all go into the journal.
const MAX_VALUE_BYTES: usize = 2048;
/// The longest key that R2 and S3 take.
const MAX_BLOB_REF_BYTES: usize = 1024;

/// What the caller says of a file. The bytes decide its type; size and hash are checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileInfo {
    pub filename: String,
    pub mime_type: Option<String>,
    pub size: Option<u64>,
    /// 64 lower-case hex digits.
    pub sha256: Option<String>,
}

impl FileInfo {
    pub(super) fn required_size(&self) -> Result<u64> {
        self.size.ok_or_else(|| Error::invalid_argument("The file's size is required."))
    }
}

impl Session<'_> {
    /// Checks what can be checked before a byte is read, and makes the first event's content.
    pub(super) fn describe(&self, file: &FileInfo, options: &[(String, String)]) -> Result<Opened> {
        check_value("file name", &file.filename)?;
        if !file.sha256.as_deref().is_none_or(digest::is_hash) {
            return Err(Error::invalid_argument("sha256 must be 64 lower-case hex digits."));
        }
        check_file_size(file.size.unwrap_or_default(), self.max_file_bytes(options)?)?;
        let mut names = Names::default();
        TAKEN_NAMES.iter().for_each(|name| names.reserve(name));
        let key =
            property::<String>(options, setting::IDEMPOTENCY_KEY)?.filter(|key| !key.is_empty());
        Ok(Opened {
            at: self.now(),
            expires_at: self.expiry(),
            filename: shown_name(&file.filename),
            original_name: names.claim(&file.filename),
            mime_type: file.mime_type.as_deref().and_then(media::essence),
            size: file.size,
            sha256: file.sha256.clone(),
            blob_ref: None,
            key_hash: key.map(|key| digest::of_text(&key)),
            found_in: property(options, setting::FOUND_IN)?,
        })
    }

    pub(super) fn max_file_bytes(&self, options: &[(String, String)]) -> Result<u64> {
        Ok(Options::from_properties(&self.over_settings(options))?.limits.uploads.max_file_bytes)
    }

    /// When what a call leaves unfinished now is dropped.
    pub(super) fn expiry(&self) -> u64 {
        self.now().saturating_add(self.limits().uploads.abandon_after_ms)
    }

    /// The host's `allowedTypes`; none if it takes all.
    pub fn allowed_types(&self) -> Option<Vec<String>> {
        let list = property::<String>(&self.settings, setting::ALLOWED_TYPES).ok()??;
        Some(list.split(',').map(|pattern| pattern.trim().into()).collect())
    }

    /// The type of the bytes, unless the host's `allowedTypes` refuse it.
    pub(super) fn allowed_type(&self, source: &dyn Source, file: &Opened) -> Result<String> {
        let mime_type = media::sniff(source, &file.filename, file.mime_type.as_deref())?;
        self.check_type(&mime_type).map(|()| mime_type)
    }

    /// Refuses a type that is not among the host's `allowedTypes`.
    pub fn check_type(&self, mime_type: &str) -> Result<()> {
        if self.allowed_types().is_some_and(|all| !all.iter().any(|one| accepts(one, mime_type))) {
            return Err(Error::unsupported(format!("Files of type {mime_type} are not accepted.")));
        }
        Ok(())
    }
}

/// The events that keep a caller's options for the run.
pub(super) fn configure(options: &[(String, String)]) -> Result<Vec<Event>> {
    Options::from_properties(options)?;
    let (mut kept, mut events) = (Properties::new(), Vec::new());
    for (name, value) in options.iter().cloned() {
        if name == "password" {
            if !value.is_empty() {
                check_value(&name, &value)?;
                events.push(Event::Unlocked { password: value });
            }
        } else if matches!(Options::chooser(&name), Some(Chooser::Client | Chooser::Host)) {
            check_value(&name, &value)?;
            kept.retain(|(earlier, _)| *earlier != name);
            kept.push((name, value));
        }
    }
    events.extend((!kept.is_empty()).then_some(Event::Configured { options: kept }));
    Ok(events)
}

/// The same for a new upload, which may be used from the start.
pub(super) fn configure_new(options: &[(String, String)]) -> Result<Vec<Event>> {
    let mut events = configure(options)?;
    if let Some(message_id) = property::<String>(options, setting::MESSAGE_ID)? {
        check_value("message id", &message_id)?;
        events.push(Event::Used { message_id });
    }
    Ok(events)
}

pub(super) fn check_value(what: &str, value: &str) -> Result<()> {
    if value.is_empty() || value.len() > MAX_VALUE_BYTES {
        let message = format!("The {what} must have 1 to {MAX_VALUE_BYTES} bytes.");
        return Err(Error::invalid_argument(message));
    }
    Ok(())
}

/// A ref is a path, perhaps after a scheme or a root. A store might read `a/./b` as `a/b`, and
/// then two uploads would hold one blob without knowing it.
pub(super) fn check_blob_ref(blob_ref: &str) -> Result<()> {
    if blob_ref.is_empty() || blob_ref.len() > MAX_BLOB_REF_BYTES {
        let message = format!("The blob ref must have 1 to {MAX_BLOB_REF_BYTES} bytes.");
        return Err(Error::invalid_argument(message));
    }
    let scheme = blob_ref.split_once("://").filter(|(scheme, _)| !scheme.contains('/'));
    let path = scheme.map_or(blob_ref, |(_, path)| path);
    names::check_path(path.strip_prefix('/').unwrap_or(path))
}

/// Refuses a file of more than `max` bytes, which is the limit `maxFileBytes`.
pub fn check_file_size(size: u64, max: u64) -> Result<()> {
    if size > max {
        let message = format!("The file has more than {max} bytes (maxFileBytes).");
        return Err(Error::too_large(message));
    }
    Ok(())
}

/// The name that people and models are shown. It keeps the characters that only a file system would
/// refuse, such as `:` and `?`. A name that is unsafe in any other way is made safe altogether.
fn shown_name(name: &str) -> String {
    let name: String = name.nfc().collect();
    let without_those = name.replace(['<', '>', ':', '"', '|', '?', '*'], "_");

    if names::safe_name(&without_those) == without_those { name } else { names::safe_name(&name) }
}
