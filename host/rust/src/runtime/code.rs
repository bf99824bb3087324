//! The engine, and the components that the crate embeds.

use super::{cache, unloadable};
use crate::{Code, Error, Result};
use sha2::{Digest, Sha256};
use std::process::{Command, Stdio};
use std::{borrow::Cow, fs, sync::LazyLock, thread, time::Duration};
use wasmtime::{Config, Engine, component::Component};

/// How often running code looks at its deadline.
const TICK: Duration = Duration::from_millis(50);
/// The native stack that a guest may use. Threads that run guests have twice this or more.
const GUEST_STACK_BYTES: usize = 1 << 20;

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
    /// None for a component that is not Satchel's own.
    name: Option<&'static str>,
    bytes: &'a [u8],
    digest: Cow<'static, str>,
}

/// The build script names each component's file and digest in these variables.
macro_rules! embedded {
    ($($name:ident),*) => {
        $(pub const $name: Wasm = Wasm {
            name: Some(stringify!($name)),
            bytes: include_bytes!(env!(concat!(stringify!($name), "_WASM"))),
            digest: Cow::Borrowed(env!(concat!(stringify!($name), "_DIGEST"))),
        };)*
    };
}

embedded!(CONVERTER, EXTRAS, FILES, OCR, RENDERER, WORKBENCH);

impl<'a> Wasm<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { name: None, bytes, digest: format!("{:x}", Sha256::digest(bytes)).into() }
    }

    pub fn load(&self) -> Result<Component> {
        self.load_into(ENGINE.as_ref().map_err(Clone::clone)?)
    }

    /// As code that never looks at a deadline by itself, and so cannot be ended by force.
    pub fn load_uninterruptible(&self) -> Result<Component> {
        self.load_into(&new_engine(false)?)
    }

    fn load_into(&self, engine: &Engine) -> Result<Component> {
        if let Some((builder, name)) = option_env!("SATCHEL_COMPONENT_BUILDER").zip(self.name) {
            return Wasm::new(&build(builder, name)?).load_into(engine);
        }
        cache::load(engine, &self.digest, || Component::new(engine, self.bytes).map_err(unloadable))
    }
}

/// `cargo xtask run` embeds no component at first, so that only those are built that a file needs.
fn build(builder: &str, name: &str) -> Result<Vec<u8>> {
    let name = name.to_lowercase();
    let built =
        Command::new(builder).args(["component", &name]).stderr(Stdio::inherit()).output()?;
    if !built.status.success() {
        return Err(Error::new(Code::Unavailable, format!("The component {name} did not build.")));
    }
    Ok(fs::read(String::from_utf8_lossy(&built.stdout).trim_end())?)
}
