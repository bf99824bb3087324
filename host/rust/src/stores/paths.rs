//! Paths and names in the stores that come with Satchel, and the errors that they share.

use super::Owner;
use crate::{Code, Error, Result};
use std::{io, path::Path};

/// `path` below `prefix`, where either may be empty.
pub fn join(prefix: &str, path: &str) -> Result<String> {
    // A colon would name a drive or a stream on Windows.
    let is_odd = |c| matches!(c, '\0' | '\\') || (cfg!(windows) && c == ':');
    if path.is_empty() {
        return Ok(prefix.into());
    }
    if path.contains(is_odd) || path.split('/').any(|part| matches!(part, "" | "." | "..")) {
        return Err(leaves_folder(path));
    }
    Ok(if prefix.is_empty() { path.into() } else { format!("{prefix}/{path}") })
}

/// As [`join`], for a path that must name a file.
pub fn join_file(prefix: &str, path: &str) -> Result<String> {
    if path.is_empty() { Err(leaves_folder(path)) } else { join(prefix, path) }
}

pub fn new_blob_ref(owner: &Owner) -> Result<String> {
    Ok(format!("{}/{}", owner.session_id, random_name()?))
}

/// A blob belongs to the session that the first segment of its ref names.
pub fn owned<'a>(owner: &Owner, blob_ref: &'a str) -> Result<&'a str> {
    match blob_ref.split_once('/') {
        Some((session, name)) if session == owner.session_id && join_file("", name).is_ok() => {
            Ok(blob_ref)
        }
        _ => Err(Error::new(Code::Forbidden, "The blob does not belong to this session.")),
    }
}

pub fn leaves_folder(path: &str) -> Error {
    Error::new(Code::Forbidden, format!("The path {path:?} does not stay in its folder."))
}

pub fn no_such_file(path: &str) -> Error {
    Error::new(Code::NotFound, format!("There is no file {path}."))
}

pub fn random_name() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| Error::new(Code::Storage, error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

pub fn unusable_folder(path: &Path, error: io::Error) -> Error {
    Error::new(Code::Storage, format!("Cannot use the folder {}: {error}.", path.display()))
}
