//! Builds crates into components. The build script and `xtask` share this module.

mod bindgen;
mod copies;
mod fuel;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub const NAMES: [&str; 6] = ["converter", "extras", "files", "ocr", "renderer", "workbench"];
/// Set, this leaves the HEIC decoder out.
pub const WITHOUT_HEIC: &str = "SATCHEL_WITHOUT_HEIC";
/// Set, this names a program that builds a component at its first use, and the crate embeds none.
pub const BUILDER: &str = "SATCHEL_COMPONENT_BUILDER";
pub const TARGET: &str = "wasm32-unknown-unknown";
/// Where `xtask` installs a toolchain when the active one lacks the target.
pub const LOCAL_TOOLCHAIN: &str = ".toolchain/rust";
pub const MISSING_TARGET: &str = "Satchel needs the wasm target: run `rustup target add \
    wasm32-unknown-unknown`, or in a checkout `cargo xtask build`.";

const RUSTFLAGS: [&str; 2] = [
    "-Ctarget-feature=+simd128",
    // Without it, getrandom would import JavaScript.
    "--cfg=getrandom_backend=\"custom\"",
];

/// A Rust that can build for wasm.
pub struct Toolchain {
    cargo: PathBuf,
    pub rustc: PathBuf,
}

impl Toolchain {
    /// The active toolchain if it has the target, else the checkout's own.
    pub fn find(root: &Path) -> Option<Self> {
        let active = |name, program: &str| env::var_os(name).unwrap_or(program.into()).into();
        let local = |program| root.join(LOCAL_TOOLCHAIN).join("bin").join(program);
        let candidates = [
            Self { cargo: active("CARGO", "cargo"), rustc: active("RUSTC", "rustc") },
            Self { cargo: local("cargo"), rustc: local("rustc") },
        ];
        candidates.into_iter().find(Self::has_target)
    }

    fn has_target(&self) -> bool {
        let query = ["--print", "target-libdir", "--target", TARGET];
        let answer = Command::new(&self.rustc).args(query).output();
        answer.is_ok_and(|out| Path::new(String::from_utf8_lossy(&out.stdout).trim()).is_dir())
    }

    /// Cargo's `subcommand` for the wasm target, on the workspace at `root`, working in `scratch`.
    pub fn cargo(&self, subcommand: &str, root: &Path, scratch: &Path) -> Command {
        let home = env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(env::home_dir()?.join(".cargo"))).unwrap_or(root.into());
        // Panic messages hold source paths, which should not tell of the machine that built them.
        let remap = format!("--remap-path-prefix={}=cargo", home.display());
        let mut cargo = Command::new(&self.cargo);
        cargo
            .current_dir(root)
            .args([subcommand, "--profile", "component", "--target", TARGET])
            .args(env::var_os(WITHOUT_HEIC).map(|_| "--no-default-features"))
            .env("RUSTC", &self.rustc)
            .env("CARGO_TARGET_DIR", scratch)
            .env("CARGO_BUILD_BUILD_DIR", scratch)
            .env("CARGO_ENCODED_RUSTFLAGS", [&RUSTFLAGS[..], &[&remap]].concat().join("\x1f"))
            .env_remove("RUSTC_WORKSPACE_WRAPPER");
        cargo
    }

    /// Builds `packages` of the workspace at `root` in `scratch`, and writes `out/NAME.wasm`.
    pub fn build(&self, root: &Path, scratch: &Path, out: &Path, packages: &[&str]) -> Result<()> {
        let flags = packages.iter().flat_map(|package| ["--package", package]);
        let status = self.cargo("build", root, scratch).args(flags).status()?;
        if !status.success() {
            return Err("The components did not build.".into());
        }
        fs::create_dir_all(out)?;
        packages.iter().try_for_each(|package| {
            let module = format!("{TARGET}/component/{}.wasm", package.replace('-', "_"));
            wrap(&scratch.join(module), &out.join(format!("{package}.wasm")))
        })
    }
}

/// Leaves a component that is up to date alone, so that nothing that embeds it is rebuilt.
fn wrap(module: &Path, component: &Path) -> Result<()> {
    let modified = |path: &Path| path.metadata().and_then(|about| about.modified()).ok();
    if modified(component) <= modified(module) {
        let mut encoder = wit_component::ComponentEncoder::default();
        let module = fuel::meter(copies::redirect(bindgen::remove(fs::read(module)?)?)?)?;
        fs::write(component, encoder.module(&module)?.encode()?)?;
    }
    Ok(())
}
