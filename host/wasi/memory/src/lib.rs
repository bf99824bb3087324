//! The imports, with folders in memory only.

use satchel_io::{Error, Folder, Result};
use satchel_wasi_imports::{Disk, Imports, export};

struct NoDisk;

impl Disk for NoDisk {
    fn folder(_: &str) -> Result<Box<dyn Folder>> {
        Err(Error::unsupported("This host has no file system."))
    }
}

type Component = Imports<NoDisk>;
export!(Component);
