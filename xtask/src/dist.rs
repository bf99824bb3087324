//! `cargo xtask dist`.

use crate::components::{NAMES, Result};
use crate::shell::{Run, command, fresh_folder, root};
use crate::{build, notices, packages};
use std::{env, fs};

pub fn write() -> Result<()> {
    build::product()?;
    let dist = fresh_folder(root().join("dist"))?;
    fs::copy(build::cli_path(), dist.join(format!("satchel{}", env::consts::EXE_SUFFIX)))?;
    for name in NAMES.into_iter().chain(["satchel", "satchel-cli", "satchel-http"]) {
        fs::copy(build::component(name), dist.join(format!("{name}.wasm")))?;
    }
    notices::write(&dist, notices::Linked::CommandLine)?;
    packages::pack_crate(&dist)?;

    build::npm_package()?;
    notices::write(&root().join("host/js"), notices::Linked::Components)?;
    command("npm pack --silent --workspace satchel-wasm --pack-destination")
        .arg(&dist)
        .run_aside()?;

    let mut written: Vec<_> = fs::read_dir(&dist)?.collect::<std::io::Result<_>>()?;
    written.sort_by_key(fs::DirEntry::file_name);
    for entry in written {
        println!("dist/{:<28} {:>10} bytes", entry.file_name().display(), entry.metadata()?.len());
    }
    Ok(())
}
