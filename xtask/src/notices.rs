//! The licences of Satchel and of the crates that are linked into it.

use crate::build::WASI_ADAPTERS;
use crate::components::{NAMES, Result, TARGET};
use crate::shell::{Run, command, root};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::{fs, path::Path};

const OWN: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];
const FILE_NAMES: [&str; 5] = ["LICENSE", "LICENCE", "COPYING", "NOTICE", "UNLICENSE"];

#[derive(PartialEq)]
pub enum Linked {
    Components,
    /// It embeds the components, and the two for WASI lie beside it.
    CommandLine,
}

pub fn write(folder: &Path, linked: Linked) -> Result<()> {
    let in_wasm = |names: &[&str]| {
        tree(&format!("--package {} --target {TARGET}", names.join(" --package ")))
    };
    let mut crates = in_wasm(&NAMES)?;
    if linked == Linked::CommandLine {
        crates.extend(tree("--package satchel")?);
        crates.extend(in_wasm(&WASI_ADAPTERS)?);
    }
    for name in OWN {
        fs::copy(root().join(name), folder.join(name))?;
    }
    Ok(fs::write(folder.join("THIRD-PARTY-NOTICES.txt"), notices(&crates)?)?)
}

/// Crates as `NAME vVERSION`. Macros and build scripts leave none of their own code behind.
fn tree(selection: &str) -> Result<BTreeSet<String>> {
    let lines =
        command(&format!("cargo tree --edges normal,no-proc-macro --prefix none {selection}"))
            .text()?;
    Ok(lines.lines().map(|line| line.split(' ').take(2).collect::<Vec<_>>().join(" ")).collect())
}

fn notices(crates: &BTreeSet<String>) -> Result<String> {
    let metadata: Value =
        serde_json::from_str(&command("cargo metadata --format-version 1").text()?)?;
    let mut list = String::from("Satchel links these crates.\n\n");
    let mut users_of_text: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in metadata["packages"].as_array().into_iter().flatten() {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        if package["source"].is_null() || !crates.contains(&name) {
            continue;
        }
        writeln!(list, "{name}: {}", field("license"))?;
        let mut texts = Vec::new();
        licence_texts(Path::new(field("manifest_path")).parent().unwrap_or(root()), &mut texts)?;
        for text in texts {
            users_of_text.entry(text).or_default().push(name.clone());
        }
    }
    for (text, users) in users_of_text {
        write!(list, "\n{}\n{}\n\n{text}\n", "=".repeat(80), users.join(", "))?;
    }
    Ok(list)
}

/// Also below the crate's root, where the licences of embedded data lie.
fn licence_texts(folder: &Path, texts: &mut Vec<String>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        if path.is_dir() && !name.starts_with("TEST") {
            licence_texts(&path, texts)?;
        } else if path.is_file() && FILE_NAMES.iter().any(|known| name.contains(known)) {
            texts.push(String::from_utf8_lossy(&fs::read(path)?).trim().replace("\r\n", "\n"));
        }
    }
    Ok(())
}
