//! `cargo xtask test` and `cargo xtask bench`.

use crate::components::Result;
use crate::shell::{Run, beside, command, target};
use crate::{build, lint, models, packages, tools};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

type Part = (&'static str, fn() -> Result<()>);

const PARTS: [Part; 5] = [
    ("guest", guest),
    ("lint", lint::all_but_host),
    ("host", host),
    ("js", js),
    ("package", packages::check),
];
/// Only when named: each builds much a second time.
const SLOW_PARTS: [Part; 2] =
    [("git-install", packages::check_git_install), ("first-run", packages::check_first_run)];

pub fn run(names: &[String]) -> Result<()> {
    let named = |name: &String| {
        let part = PARTS.into_iter().chain(SLOW_PARTS).find(|(known, _)| known == name);
        part.ok_or_else(|| format!("There is no part called {name}.").into())
    };
    let parts = if names.is_empty() {
        PARTS.into()
    } else {
        names.iter().map(named).collect::<Result<Vec<_>>>()?
    };
    // Two parts need nothing built, and so run beside the build.
    let is = |wanted| move |(name, _): &Part| *name == wanted;
    let (mut early, rest): (Vec<_>, Vec<_>) =
        parts.into_iter().partition(|part| is("guest")(part) || is("lint")(part));
    if rest.iter().any(is("js")) {
        early.push(("install", || {
            [
                tools::node_modules,
                tools::chromium,
                tools::langgraph,
                tools::writers,
                tools::servers_and_runtimes,
                tools::wasmtime,
                models::fetch,
            ]
            .iter()
            .try_for_each(|install| install())
        }));
    }
    let build = || if rest.is_empty() { Ok(()) } else { build_for_tests() };
    let (mut failed, built) = beside(|| failures(&early), build);
    built?;
    let (js, rust): (Vec<_>, Vec<_>) = rest.into_iter().partition(is("js"));
    let (js, rust) = beside(|| failures(&js), || failures(&rust));
    failed.extend([js, rust].concat());
    if failed.is_empty() { Ok(()) } else { Err(format!("Failed: {}.", failed.join(", ")).into()) }
}

fn build_for_tests() -> Result<()> {
    build::product()?;
    fs::copy(build::cli_path(), tested_cli())?;
    Ok(())
}

/// A copy, since cargo replaces its own while tests that run it are under way.
fn tested_cli() -> PathBuf {
    build::components_folder().join(build::cli_path().file_name().unwrap_or_default())
}

/// Runs every part, so that one run tells of all faults.
fn failures(parts: &[Part]) -> Vec<&'static str> {
    let fails = |(name, check): &&Part| {
        let started = Instant::now();
        let error = check().err();
        let verdict = error.as_ref().map_or("ok".into(), ToString::to_string);
        println!("== {name}: {verdict} ({} s)", started.elapsed().as_secs());
        error.is_some()
    };
    parts.iter().filter(fails).map(|(name, _)| *name).collect()
}

/// The rules and the parsers, natively. The components only link for wasm.
fn guest() -> Result<()> {
    let excluded = [
        "satchel",
        "xtask",
        "converter",
        "extras",
        "files",
        "ocr",
        "renderer",
        "workbench",
        "subtitles",
        "unruly",
        "wasi-*",
        "satchel-wasi-*",
    ];
    let mut test = command("cargo test --workspace --no-fail-fast");
    test.args(excluded.iter().flat_map(|package| ["--exclude", package])).run()
}

/// In release, which shares its build of wasmtime with the command line.
fn host() -> Result<()> {
    command("cargo test --package xtask").run()?;
    lint::host()?;
    with_product(command("cargo test --release --package satchel --no-fail-fast")).run()
}

fn js() -> Result<()> {
    build::npm_package()?;
    command("npm run check").run()?;
    with_product(command("npm test")).run()
}

pub fn bench(arguments: &[String]) -> Result<()> {
    build_for_tests()?;
    build::npm_package()?;
    models::fetch()?;
    with_product(command("node bench/run.js")).args(arguments).run()
}

pub fn with_product(mut command: Command) -> Command {
    command.env("SATCHEL_MODELS", models::folder());
    command.env("SATCHEL_CLI", tested_cli());
    command.env("SATCHEL_CACHE_DIR", target().join("compiled"));
    command
}
