//! The formatters, linters and documentation checks, but for those of JavaScript.

use crate::build::guest_target;
use crate::components::Result;
use crate::shell::{Run, command, root, target};
use crate::tools;
use std::path::Path;
use std::process::Command;

/// The crates that never run as wasm.
const NATIVE_ONLY: [&str; 3] = ["satchel", "satchel-scenarios", "xtask"];

pub fn all_but_host() -> Result<()> {
    command("cargo fmt --all --check").run()?;
    tools::ruff()?;
    command("ruff format --check").run()?;
    command("ruff check").run()?;
    command("cargo clippy --workspace --exclude satchel --all-targets -- -D warnings").run()?;
    ["fuzz", "bench/floor"].into_iter().try_for_each(outside_workspace)?;
    tools::cargo_deny()?;
    command("cargo-deny check licenses sources --hide-inclusion-graph").run()?;
    as_wasm()
}

/// In release, which shares its build of wasmtime with the command line.
pub fn host() -> Result<()> {
    // Clippy wraps a quick build, since `cargo clippy` would take minutes over the dependencies.
    let mut clippy = command("cargo build --release --package satchel --all-targets");
    clippy.args(["--config", "profile.release.package.satchel.opt-level=0"]);
    with_clippy(&mut clippy, Path::new("clippy-driver")).run()?;
    command("cargo doc --release --package satchel --no-deps")
        .env("RUSTDOCFLAGS", "-Dwarnings")
        .run()
}

/// Some code exists only for that target. The two steps share their check of the dependencies.
fn as_wasm() -> Result<()> {
    let toolchain = tools::wasm_toolchain()?;
    let cargo = |subcommand| {
        let mut cargo = toolchain.cargo(subcommand, root(), &guest_target());
        cargo.arg("--workspace").args(NATIVE_ONLY.iter().flat_map(|name| ["--exclude", name]));
        with_clippy(&mut cargo, &toolchain.rustc.with_file_name("clippy-driver"));
        cargo
    };
    cargo("check").run()?;
    let mut doc = cargo("doc");
    doc.args(["--no-deps", "--document-private-items"]);
    doc.env("RUSTDOC", toolchain.rustc.with_file_name("rustdoc"));
    doc.env("RUSTDOCFLAGS", "-Dwarnings -Ctarget-feature=+simd128").run()
}

fn with_clippy<'a>(cargo: &'a mut Command, driver: &Path) -> &'a mut Command {
    cargo.env("RUSTC_WORKSPACE_WRAPPER", driver).env("CLIPPY_ARGS", "-Dwarnings")
}

fn outside_workspace(folder: &str) -> Result<()> {
    command(&format!("cargo fmt --manifest-path {folder}/Cargo.toml --check")).run()?;
    let mut clippy = command(&format!("cargo clippy --manifest-path {folder}/Cargo.toml"));
    clippy.arg("--target-dir").arg(target()).args(["--", "-D", "warnings"]);
    // Naming a libFuzzer spares building one.
    clippy.env("CUSTOM_LIBFUZZER_PATH", "/dev/null").run()
}
