//! A file named on the command line, and the flags that say how to read it.

use satchel::{Options, Result, UploadSource};
use std::{io, path::Path};

#[derive(clap::Args)]
pub struct Reading {
    /// Only these pages or slides, such as 1-5,9
    #[arg(long, value_name = "LIST")]
    pub pages: Option<String>,

    /// The password of an encrypted file
    #[arg(long, env = "SATCHEL_PASSWORD", hide_env_values = true)]
    password: Option<String>,
}

impl Reading {
    /// Those that were given of these flags and of `others`, which have their options' names.
    pub fn options(&self, others: &[(&str, &Option<String>)]) -> Options {
        let own = [("pages", &self.pages), ("password", &self.password)];
        let flags = own.iter().chain(others);
        let given = flags.filter_map(|(name, value)| Some((name, value.as_ref()?)));
        given.fold(Options::new(), |options, (name, value)| options.set(name, value))
    }
}

/// The bytes and the name of the file at `path`, where `-` is standard input.
pub fn open(path: &Path) -> Result<(UploadSource, String)> {
    if path == Path::new("-") {
        return Ok((UploadSource::from_reader(io::stdin().lock())?, "stdin".into()));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok((UploadSource::from_path(path)?, name.into()))
}
