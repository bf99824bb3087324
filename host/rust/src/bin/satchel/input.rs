//! A file named on the command line.

use satchel::{Result, UploadSource};
use std::{io, path::Path};

/// The bytes and the name of the file at `path`, where `-` is standard input.
pub fn open(path: &Path) -> Result<(UploadSource, String)> {
    if path == Path::new("-") {
        return Ok((UploadSource::from_reader(io::stdin().lock())?, "stdin".into()));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok((UploadSource::from_path(path)?, name.into()))
}
