//! Builds the components, the command line and the npm package.

use crate::components::{NAMES, Result};
use crate::shell::{Run, command, root, target};
use crate::{compose, tools};
use std::env;
use std::path::PathBuf;

pub const BUILD_CLI: &str = "cargo build --release --package satchel";
pub const WASI_ADAPTERS: [&str; 4] = ["wasi-cli", "wasi-disk", "wasi-http", "wasi-memory"];

pub fn components_folder() -> PathBuf {
    target().join("components")
}

pub fn component(name: &str) -> PathBuf {
    components_folder().join(format!("{name}.wasm"))
}

/// Apart from the host's, so that the two builds do not wait for each other.
pub fn guest_target() -> PathBuf {
    target().join("guest")
}

fn components() -> Result<()> {
    // The example and the tests' preprocessor too: built alone, they would rebuild the macros.
    let packages = [&NAMES[..], &WASI_ADAPTERS, &["subtitles", "unruly"]].concat();
    tools::wasm_toolchain()?.build(root(), &guest_target(), &components_folder(), &packages)
}

pub fn cli_path() -> PathBuf {
    target().join(format!("release/satchel{}", env::consts::EXE_SUFFIX))
}

pub fn cli() -> Result<()> {
    components()?;
    command(BUILD_CLI).run()
}

/// The command line, the components and their compositions.
pub fn product() -> Result<()> {
    cli()?;
    compose::all()
}

pub fn npm_package() -> Result<()> {
    tools::node_modules()?;
    command("npm run build").run_aside()
}
