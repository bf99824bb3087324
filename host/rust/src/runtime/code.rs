//! The engine, and the cache of compiled code: compiling takes seconds, loading milliseconds.

use super::unloadable;
use crate::Result;
use sha2::{Digest, Sha256};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{borrow::Cow, env, sync::LazyLock, thread, time::Duration};
use wasmtime::{Config, Engine, component::Component};

/// How often running code looks at its deadline.
const TICK: Duration = Duration::from_millis(50);
/// The native stack that a guest may use. Threads that run guests have twice this or more.
const GUEST_STACK_BYTES: usize = 1 << 20;
/// Enough for a few versions of Satchel and of third parties' components.
const KEPT_ENTRIES: usize = 20;
const EXTENSION: &str = "cwasm";

static ENGINE: LazyLock<Result<Engine>> = LazyLock::new(|| {
    let engine = new_engine(true)?;
    let ticking = engine.clone();
    thread::Builder::new().name("satchel-clock".into()).spawn(move || {
        loop {
            thread::sleep(TICK);
            ticking.increment_epoch();
        }
    })?;
    Ok(engine)
});

fn new_engine(is_interruptible: bool) -> Result<Engine> {
    let mut config = Config::new();
    config.epoch_interruption(is_interruptible).max_wasm_stack(GUEST_STACK_BYTES);
    // Nothing unwinds through a guest, and registering the tables would slow each start.
    config.native_unwind_info(cfg!(windows)).generate_address_map(false);
    Engine::new(&config).map_err(unloadable)
}

/// A component's bytes, and the name of its compiled code.
pub struct Wasm<'a> {
    bytes: &'a [u8],
    digest: Cow<'static, str>,
}

pub const CONVERTER: Wasm = Wasm {
    bytes: include_bytes!(env!("CONVERTER_WASM")),
    digest: Cow::Borrowed(env!("CONVERTER_DIGEST")),
};
pub const EXTRAS: Wasm = Wasm {
    bytes: include_bytes!(env!("EXTRAS_WASM")),
    digest: Cow::Borrowed(env!("EXTRAS_DIGEST")),
};

pub const FILES: Wasm =
    Wasm { bytes: include_bytes!(env!("FILES_WASM")), digest: Cow::Borrowed(env!("FILES_DIGEST")) };

pub const OCR: Wasm =
    Wasm { bytes: include_bytes!(env!("OCR_WASM")), digest: Cow::Borrowed(env!("OCR_DIGEST")) };

pub const RENDERER: Wasm = Wasm {
    bytes: include_bytes!(env!("RENDERER_WASM")),
    digest: Cow::Borrowed(env!("RENDERER_DIGEST")),
};

pub const WORKBENCH: Wasm = Wasm {
    bytes: include_bytes!(env!("WORKBENCH_WASM")),
    digest: Cow::Borrowed(env!("WORKBENCH_DIGEST")),
};

impl<'a> Wasm<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, digest: format!("{:x}", Sha256::digest(bytes)).into() }
    }

    pub fn load(&self) -> Result<Component> {
        self.load_into(ENGINE.as_ref().map_err(Clone::clone)?)
    }

    /// As code that never looks at a deadline by itself, and so cannot be ended by force.
    pub fn load_uninterruptible(&self) -> Result<Component> {
        self.load_into(&new_engine(false)?)
    }

    /// Compiles, unless the cache has the code. A cache that cannot be used only costs time.
    fn load_into(&self, engine: &Engine) -> Result<Component> {
        let compile = || Component::new(engine, self.bytes).map_err(unloadable);
        let Some(folder) = cache_folder() else { return compile() };
        let mut settings = DefaultHasher::new();
        engine.precompile_compatibility_hash().hash(&mut settings);
        let entry = folder.join(format!("{}-{:016x}.{EXTENSION}", self.digest, settings.finish()));
        // SAFETY: the folder is the user's own, and an entry appears whole and never changes.
        let cached = || unsafe { Component::deserialize_file(engine, &entry) };
        cached().or_else(|_| {
            // Processes that start together compile once.
            let _turn = take_turn(&folder);
            cached().or_else(|_| {
                let component = compile()?;
                if let Err(error) = keep(&component, &folder, &entry) {
                    tracing::warn!("Compiled code was not cached in {}: {error}", folder.display());
                }
                // The mapped file needs less memory than the compiler's output.
                Ok(cached().unwrap_or(component))
            })
        })
    }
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
