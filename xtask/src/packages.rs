//! The Rust package, and the checks that Satchel installs and works outside the checkout.

use crate::check::with_product;
use crate::components::{NAMES, Result};
use crate::shell::{Run, command, fresh_folder, root, target};
use crate::{build, notices, sample};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const PACKAGE: &str = concat!("satchel-", env!("CARGO_PKG_VERSION"));

/// Writes `satchel-VERSION.crate`. It carries the components, so it needs no wasm target.
pub fn pack_crate(out: &Path) -> Result<PathBuf> {
    let carried = fresh_folder(root().join("host/rust/carried"))?;
    for name in NAMES {
        fs::copy(build::component(name), carried.join(format!("{name}.wasm")))?;
    }
    notices::write(&carried, notices::Linked::Components)?;
    // Cargo's own check would still see the workspace, and prove nothing.
    let packed = command("cargo package --package satchel --allow-dirty --no-verify --quiet").run();
    fs::remove_dir_all(carried)?;
    packed?;
    let name = format!("{PACKAGE}.crate");
    fs::copy(target().join("package").join(&name), out.join(&name))?;
    Ok(out.join(name))
}

pub fn check() -> Result<()> {
    outside(|folder| {
        // A package's files all bear one old date, by which cargo would reuse an earlier build.
        command("tar -xzmf").arg(pack_crate(folder)?).arg("-C").arg(folder).run()?;
        let mut install = install(folder);
        // With the workspace's profile, the dependencies that are built already serve again.
        install.envs([
            ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "2"),
            ("CARGO_PROFILE_RELEASE_STRIP", "true"),
        ]);
        install.args(["--config", "profile.release.package.satchel.opt-level=0"]);
        install.arg("--path").arg(folder.join(PACKAGE)).run()
    })
}

pub fn check_git_install() -> Result<()> {
    let rustc = crate::tools::wasm_toolchain()?.rustc;
    let url = format!("file://{}", root().display());
    outside(|folder| install(folder).env("RUSTC", rustc).args(["--git", &url, "satchel"]).run())
}

fn install(folder: &Path) -> Command {
    let mut install = command("cargo install --locked --root");
    install.arg(folder).arg("--target-dir").arg(target());
    install.env_remove("SATCHEL_COMPONENTS").current_dir(folder);
    install
}

/// The README's first command in a new clone, and a file that needs a further component.
pub fn check_first_run() -> Result<()> {
    let clone = tempfile::tempdir()?;
    command("git clone --quiet .").arg(clone.path()).run()?;
    let convert = |file: &str| {
        let mut run = command("cargo xtask run convert");
        run.arg(file).current_dir(&clone).env_remove("CARGO_TARGET_DIR");
        run
    };
    let is_built =
        |name: &str| clone.path().join(format!("target/guest/alone/{name}.wasm")).exists();
    expect(&mut convert(sample::PATH), sample::TITLE)?;
    if let Some(name) =
        ["extras", "ocr", "renderer", "workbench"].into_iter().find(|it| is_built(it))
    {
        return Err(format!("Converting a PDF built the component {name}.").into());
    }
    fs::write(clone.path().join("note.txt"), "Only extras can unpack this.")?;
    command("xz note.txt").current_dir(&clone).run()?;
    expect(&mut convert("note.txt.xz"), "Only extras can unpack this.")
}

/// Has `install` put the command line in a folder outside the checkout, and tries it there.
fn outside(install: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let folder = tempfile::tempdir()?;
    install(folder.path())?;
    fs::copy(root().join(sample::PATH), folder.path().join("sample.pdf"))?;
    fs::write(folder.path().join("crates.csv"), "port,crates\nOslo,19\nPune,23\n")?;
    let satchel = |line: &str| {
        let mut satchel = with_product(Command::new(folder.path().join("bin/satchel")));
        satchel.args(line.split(' ')).current_dir(&folder);
        satchel
    };
    expect(&mut satchel("convert sample.pdf"), &format!("# {}", sample::TITLE))?;

    satchel("render sample.pdf --pages 1 --out .").text()?;
    if !fs::read(folder.path().join("page-1.png"))?.starts_with(b"\x89PNG") {
        return Err("The installed command line drew no PNG.".into());
    }

    let input = r#"{"sql": "SELECT sum(crates) FROM \"crates.csv\""}"#;
    expect(satchel("tool query_upload crates.csv --input").arg(input), "| 42 |")
}

fn expect(command: &mut Command, wanted: &str) -> Result<()> {
    let printed = command.text()?;
    if printed.contains(wanted) { Ok(()) } else { Err(format!("No {wanted} in: {printed}").into()) }
}
