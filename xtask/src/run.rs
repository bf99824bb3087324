//! `cargo xtask run`.
//!
//! A newcomer's first command converts one file, and most of the components are of no use to that.
//! So until all have been built, `convert` gets a command line that embeds none. It calls
//! `cargo xtask component NAME` for each one that it turns out to need.

use crate::build::{self, BUILD_CLI, guest_target};
use crate::components::{BUILDER, NAMES, Result};
use crate::shell::{Run, beside, command, root};
use crate::tools;
use std::collections::BTreeSet;
use std::env;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

/// Every conversion uses these.
const ALWAYS_USED: [&str; 2] = ["converter", "files"];

pub fn run(arguments: &[String]) -> Result<ExitCode> {
    let has_all = NAMES.iter().all(|name| build::component(name).exists());
    if has_all || needs_all(arguments) { build::cli() } else { cli_without_components() }?;
    let status = Command::new(build::cli_path()).args(arguments).status()?;
    Ok(ExitCode::from(status.code().map_or(1, |code| code as u8)))
}

/// OCR and the other commands have deadlines that are too short to build a component in.
fn needs_all(arguments: &[String]) -> bool {
    let converts = arguments.first().is_some_and(|first| first == "convert");
    !converts || arguments.iter().any(|argument| argument.starts_with("--ocr"))
}

fn cli_without_components() -> Result<()> {
    let mut cli = command(BUILD_CLI);
    cli.env(BUILDER, env::current_exe()?);
    // Only wasmtime's speed counts here, and optimising the servers' libraries takes minutes.
    for package in packages_of("satchel")?.difference(&packages_of("wasmtime")?) {
        cli.args(["--config", &format!("profile.release.package.'{package}'.opt-level=0")]);
    }
    let (cli, components) = beside(
        || cli.run(),
        || ALWAYS_USED.iter().try_for_each(|name| build_alone(name).map(drop)),
    );
    cli.and(components)
}

/// A package and all that it depends on, each as `NAME@VERSION`.
fn packages_of(package: &str) -> Result<BTreeSet<String>> {
    let tree = command("cargo tree --prefix none --edges no-dev --package").arg(package).text()?;
    let spec = |line: &str| {
        let (name, rest) = line.split_once(" v")?;
        Some(format!("{name}@{}", rest.split(' ').next()?))
    };
    Ok(tree.lines().filter_map(spec).collect())
}

/// `cargo xtask component NAME`: builds it, and prints its path.
pub fn component(arguments: &[String]) -> Result<()> {
    match arguments {
        [name] if NAMES.contains(&&**name) => println!("{}", build_alone(name)?.display()),
        _ => return Err(format!("Name one of these: {}.", NAMES.join(", ")).into()),
    }
    Ok(())
}

/// Not into `target/components`, whose components are always built together.
fn build_alone(name: &str) -> Result<PathBuf> {
    let out = guest_target().join("alone");
    tools::wasm_toolchain()?.build(root(), &guest_target(), &out, &[name])?;
    Ok(out.join(format!("{name}.wasm")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_conversion_does_without_the_other_components() {
        let needs = |line: &str| needs_all(&line.split(' ').map(String::from).collect::<Vec<_>>());
        assert!(!needs("convert samples/report.pdf --pages 1"));
        assert!(needs("convert scan.pdf --ocr=models"));
        assert!(needs("render samples/report.pdf --out pages"));
    }
}
