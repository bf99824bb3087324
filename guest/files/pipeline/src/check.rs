//! Holds a preprocessor's answer to its contract. Any preprocessor may have been misled by a file.

use satchel_host::Batch;
use satchel_io::{Artifact, Code, Error, Folder, Outcome, Result, names};
use std::collections::BTreeMap;

/// Of a description or a warning, so that lists of them fit into the journal's events.
const MAX_REMARK_BYTES: usize = 1000;
/// Of an artifact's path, for the same reason.
const MAX_PATH_BYTES: usize = 3000;
/// Up to so many files are opened one by one. More are asked for in one call.
const FEW_FILES: usize = 4;
/// The most files whose sizes are asked for in one call.
const MANY_FILES: usize = 1000;

/// The sizes of files, by path.
pub type Sizes = BTreeMap<String, u64>;

/// Refuses paths that leave the folder and insertions that fit no content, and corrects sizes.
/// `known` has the files that the pipeline wrote itself.
pub fn check(
    batch: &dyn Batch,
    outcome: &mut Outcome,
    folder: &dyn Folder,
    reserved: &[&str],
    mut known: Sizes,
) -> Result<()> {
    let paths = outcome.artifacts.iter().map(|artifact| &artifact.path);
    let unknown =
        paths.filter(|path| !known.contains_key(*path) && names::check_path(path).is_ok());
    // Asking for no bytes of a file gives its size alone.
    let unknown: Vec<_> = unknown.map(|path| (path.clone(), 0)).collect();
    for wanted in unknown.chunks(MANY_FILES).filter(|wanted| wanted.len() > FEW_FILES) {
        let found = wanted.iter().zip(batch.read_files(folder, wanted)?);
        known.extend(found.filter_map(|((path, _), found)| Some((path.clone(), found.ok()?.0))));
    }
    for artifact in &mut outcome.artifacts {
        check_artifact(artifact, folder, reserved, &known)?;
    }
    for warning in std::mem::take(&mut outcome.warnings) {
        outcome.warn(&warning.code, remark(&warning.message));
    }
    check_insertions(outcome)
}

/// `text` as one line of bounded length.
pub fn remark(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(MAX_REMARK_BYTES)];
    let line = start.split_whitespace().collect::<Vec<_>>().join(" ");
    if start.len() < text.len() { line + "…" } else { line }
}

fn check_artifact(
    artifact: &mut Artifact,
    folder: &dyn Folder,
    reserved: &[&str],
    known: &Sizes,
) -> Result<()> {
    let path = &artifact.path;
    names::check_path(path)?;
    if path.len() > MAX_PATH_BYTES || reserved.iter().any(|name| name.eq_ignore_ascii_case(path)) {
        return Err(Error::forbidden(format!("An artifact cannot be called {:?}.", remark(path))));
    }
    // Opening is what shows a symbolic link that leads out of the folder.
    let size = match known.get(path) {
        Some(size) => Ok(*size),
        None => folder.open(path).map(|file| file.size()),
    };
    match size {
        Ok(size) => artifact.size = size,
        Err(error) if error.code != Code::NotFound => return Err(error),
        Err(_) if artifact.blob_ref.is_some() => {}
        Err(_) => return Err(broken(&format!("lists {path:?}, which it did not write"))),
    }
    artifact.mime_type = media::essence(&artifact.mime_type).unwrap_or(media::BINARY.into());
    artifact.description = artifact.description.as_deref().map(remark);
    Ok(())
}

fn check_insertions(outcome: &Outcome) -> Result<()> {
    let size = outcome.content().map(|content| content.size);
    let mut reached = 0;
    for insertion in &outcome.insertions {
        let is_ordered = insertion.offset >= reached;
        reached = insertion.offset.saturating_add(insertion.placeholder);
        let is_known = (insertion.artifact as usize) < outcome.artifacts.len();
        if !(is_ordered && is_known && size.is_some_and(|size| reached <= size)) {
            return Err(broken("lists an insertion that does not fit its content"));
        }
    }
    Ok(())
}

fn broken(fault: &str) -> Error {
    Error::crashed(format!("The preprocessor {fault}."))
}
