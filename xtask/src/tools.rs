//! Finds the programs that the tasks need, and installs those that are missing.

use crate::components::{LOCAL_TOOLCHAIN, MISSING_TARGET, Result, TARGET, Toolchain};
use crate::shell::{Run, command, find, is_stale, local_tools, root};
use std::{fs, path::Path, process::Command};

const RUST_VERSION: &str = "1.96.0";

pub fn wasm_toolchain() -> Result<Toolchain> {
    if let Some(toolchain) = Toolchain::find(root()) {
        return Ok(toolchain);
    }
    let packages = format!("rust={RUST_VERSION} rust-std-{TARGET}={RUST_VERSION}");
    let installed = conda(&root().join(LOCAL_TOOLCHAIN), &packages)
        .or_else(|_| command("rustup target add").arg(TARGET).run_aside());
    installed.ok().and_then(|()| Toolchain::find(root())).ok_or(MISSING_TARGET.into())
}

/// Node, and the packages of the lock file.
pub fn node_modules() -> Result<()> {
    if find("npm").is_none() {
        conda(&local_tools().join("node"), "nodejs").map_err(|_| "Install Node 20 or later.")?;
    }
    let installed = root().join("node_modules/.package-lock.json");
    if is_stale(&installed, &[root().join("package-lock.json")]) {
        command("npm ci --no-audit --no-fund --loglevel=error").run_aside()?;
    }
    Ok(())
}

/// The AG-UI endpoint that a test talks to.
pub fn langgraph() -> Result<()> {
    python("langgraph", "tests/chat/langgraph/requirements.txt")
}

/// Other people's libraries, which write files for the tests to read.
pub fn writers() -> Result<()> {
    python("writers", "tests/js/support/writers/requirements.txt")
}

/// A Python of its own, with these packages.
fn python(name: &str, requirements: &str) -> Result<()> {
    let folder = local_tools().join(name);
    let (installed, wanted) = (folder.join("installed"), root().join(requirements));
    if !is_stale(&installed, std::slice::from_ref(&wanted)) {
        return Ok(());
    }
    command("python3 -m venv --clear").arg(&folder).run_aside().or_else(|_| {
        fs::remove_dir_all(&folder).ok();
        conda(&folder, "python=3.12 pip")
    })?;
    let mut install = Command::new(folder.join("bin/python"));
    install.args(["-m", "pip", "install", "--quiet", "--requirement"]).arg(wanted).run_aside()?;
    Ok(fs::write(installed, "")?)
}

pub fn cargo_deny() -> Result<()> {
    if find("cargo-deny").is_some() {
        return Ok(());
    }
    let folder = local_tools().join("cargo-deny");
    conda(&folder, "cargo-deny=0.19")
        .or_else(|_| command("cargo install --locked cargo-deny --root").arg(&folder).run_aside())
}

/// Python's linter and formatter.
pub fn ruff() -> Result<()> {
    python("ruff", "xtask/ruff-requirements.txt")
}

/// The stores that processes share in the tests, and the other JavaScript runtimes.
pub fn servers_and_runtimes() -> Result<()> {
    let wanted =
        [("initdb", "postgresql"), ("weed", "seaweedfs"), ("deno", "deno"), ("bun", "bun")];
    for (program, package) in wanted {
        if find(program).is_none() {
            let missing = |_| format!("Install {package}, or micromamba, which then gets it.");
            conda(&local_tools().join(package), package).map_err(missing)?;
        }
    }
    Ok(())
}

/// Wasmtime's own command line. It is optimised only where it compiles, which halves its build.
pub fn wasmtime() -> Result<()> {
    if find("wasmtime").is_some() {
        return Ok(());
    }
    let mut install = command("cargo install --locked wasmtime-cli@48.0.8 --no-default-features");
    install.args([
        "--features",
        "compile,run,serve,component-model-async,cranelift,parallel-compilation,pooling-allocator",
    ]);
    install.args(["--config", "profile.release.opt-level=0"]);
    for package in [
        "cranelift-codegen",
        "cranelift-frontend",
        "regalloc2",
        "wasmparser",
        "wasmtime-internal-cranelift",
    ] {
        install.args(["--config", &format!("profile.release.package.{package}.opt-level=1")]);
    }
    install.arg("--root").arg(local_tools().join("wasmtime")).run_aside()
}

/// Debian's if this user may install it, else Playwright's own.
pub fn chromium() -> Result<()> {
    if ["chromium", "chromium-browser", "google-chrome"]
        .into_iter()
        .any(|name| find(name).is_some())
    {
        return Ok(());
    }
    debian("chromium").or_else(|_| command("npx playwright-core install chromium").run_aside())
}

fn conda(folder: &Path, packages: &str) -> Result<()> {
    let mut create = command("micromamba create --yes --quiet --channel conda-forge --prefix");
    create.arg(folder).args(packages.split(' ')).run_aside()
}

fn debian(packages: &str) -> Result<()> {
    command("apt-get update -qq").run_aside()?;
    command(&format!("apt-get install -qq --yes --no-install-recommends {packages}")).run_aside()
}
