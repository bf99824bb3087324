//! Finds or builds the components, which the crate embeds.

mod components;

use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    if let Err(error) = embed() {
        println!("cargo::error={error}");
    }
}

fn embed() -> components::Result<()> {
    println!("cargo::rerun-if-env-changed={}", components::BUILDER);
    let is_built_on_use = env::var_os(components::BUILDER).is_some();
    let folder = if is_built_on_use { placeholders()? } else { locate()? };
    for name in components::NAMES {
        let path = folder.join(format!("{name}.wasm"));
        let bytes = fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        // The key of the compiled code in the cache, so that start-up need not hash megabytes.
        let mut digest = DefaultHasher::new();
        digest.write(&bytes);
        let name = name.to_uppercase();
        println!("cargo::rustc-env={name}_WASM={}", path.display());
        println!("cargo::rustc-env={name}_DIGEST={:016x}", digest.finish());
    }
    Ok(())
}

/// Empty files in place of the components, for `cargo xtask run`.
fn placeholders() -> components::Result<PathBuf> {
    let out = PathBuf::from(env::var("OUT_DIR")?).join("placeholders");
    fs::create_dir_all(&out)?;
    components::NAMES
        .iter()
        .try_for_each(|name| fs::write(out.join(format!("{name}.wasm")), ""))?;
    Ok(out)
}

/// Built ones if `SATCHEL_COMPONENTS` names them or the package carries them; else the sources.
fn locate() -> components::Result<PathBuf> {
    println!("cargo::rerun-if-env-changed=SATCHEL_COMPONENTS");
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let is_packaged = package.join("Cargo.toml.orig").exists();
    let carried = is_packaged.then(|| package.join("carried"));
    if let Some(folder) = env::var_os("SATCHEL_COMPONENTS").map(PathBuf::from).or(carried) {
        components::NAMES.iter().for_each(|name| watch(&folder.join(format!("{name}.wasm"))));
        return Ok(folder);
    }
    println!("cargo::rerun-if-env-changed={}", components::WITHOUT_HEIC);
    let root = package.join("../..");
    ["guest", "wit", "Cargo.toml", "Cargo.lock"].iter().for_each(|part| watch(&root.join(part)));
    let toolchain = components::Toolchain::find(&root).ok_or(components::MISSING_TARGET)?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    toolchain.build(&root, &out.join("target"), &out, &components::NAMES)?;
    Ok(out)
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}
