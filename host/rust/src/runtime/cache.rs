//! The cache of compiled code: compiling takes seconds, loading milliseconds.

use crate::Result;
use std::env;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use wasmtime::{Engine, component::Component};

/// Enough for a few versions of Satchel and of third parties' components.
const KEPT_ENTRIES: usize = 20;
const EXTENSION: &str = "cwasm";

/// Compiles, unless the cache has the code. A cache that cannot be used only costs time.
pub fn load(
    engine: &Engine,
    digest: &str,
    compile: impl FnOnce() -> Result<Component>,
) -> Result<Component> {
    let Some(folder) = cache_folder() else { return compile() };
    let mut settings = DefaultHasher::new();
    engine.precompile_compatibility_hash().hash(&mut settings);
    let entry = folder.join(format!("{digest}-{:016x}.{EXTENSION}", settings.finish()));
    // SAFETY: the folder is the user's own, and an entry appears whole and never changes.
    let cached = || unsafe { Component::deserialize_file(engine, &entry) };
    if let Ok(component) = cached() {
        return Ok(component);
    }
    // Processes that start together compile once.
    let _turn = take_turn(&folder);
    if let Ok(component) = cached() {
        return Ok(component);
    }
    let component = compile()?;
    if let Err(error) = keep(&component, &folder, &entry) {
        tracing::warn!("Compiled code was not cached in {}: {error}", folder.display());
    }
    // The mapped file needs less memory than the compiler's output.
    Ok(cached().unwrap_or(component))
}

/// `SATCHEL_CACHE_DIR`, where an empty value turns the cache off, or the user's cache folder.
fn cache_folder() -> Option<PathBuf> {
    match env::var_os("SATCHEL_CACHE_DIR") {
        Some(folder) => (!folder.is_empty()).then(|| folder.into()),
        None => {
            let named = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().filter_map(env::var_os);
            let named = named.map(PathBuf::from).find(|folder| folder.is_absolute());
            Some(named.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("satchel"))
        }
    }
}

fn take_turn(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join("lock"))?;
    file.lock().map(|()| file)
}

fn keep(component: &Component, folder: &Path, entry: &Path) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&component.serialize().map_err(io::Error::other)?)?;
    file.as_file().sync_data()?;
    file.persist(entry)?;

    let paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let mut entries: Vec<_> = paths.filter(|path| path.extension() == entry.extension()).collect();
    entries.sort_by_cached_key(|path| path.metadata().and_then(|about| about.modified()).ok());
    entries.iter().rev().skip(KEPT_ENTRIES).try_for_each(fs::remove_file)
}
