//! Builds the components, the command line and the npm package.

use crate::components::{NAMES, Result};
use crate::shell::{Run, command, root, target};
use crate::{compose, tools};
use std::env;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

pub const WASI_ADAPTERS: [&str; 4] = ["wasi-cli", "wasi-disk", "wasi-http", "wasi-memory"];

pub fn components_folder() -> PathBuf {
    target().join("components")
}

pub fn component(name: &str) -> PathBuf {
    components_folder().join(format!("{name}.wasm"))
}

/// In a folder apart from the host's, so that the two builds do not wait for each other.
fn components() -> Result<()> {
    // The example and the tests' preprocessor too: built alone, they would rebuild the macros.
    let packages = [&NAMES[..], &WASI_ADAPTERS, &["subtitles", "unruly"]].concat();
    tools::wasm_toolchain()?.build(root(), &target().join("guest"), &components_folder(), &packages)
}

pub fn cli_path() -> PathBuf {
    target().join(format!("release/satchel{}", env::consts::EXE_SUFFIX))
}

fn cli() -> Result<()> {
    components()?;
    command("cargo build --release --package satchel").run()
}

/// The command line, the components and their compositions.
pub fn product() -> Result<()> {
    cli()?;
    compose::all()
}

pub fn run(arguments: &[String]) -> Result<ExitCode> {
    cli()?;
    let status = Command::new(cli_path()).args(arguments).status()?;
    Ok(ExitCode::from(status.code().map_or(1, |code| code as u8)))
}

pub fn npm_package() -> Result<()> {
    tools::node_modules()?;
    command("npm run build").run_aside()
}
