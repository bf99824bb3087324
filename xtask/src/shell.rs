//! Runs programs from the checkout's root.

use crate::components::Result;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io, panic, thread};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the checkout")
}

pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Where programs that the machine lacks are installed, each in a folder with a `bin`.
pub fn local_tools() -> PathBuf {
    root().join(".toolchain")
}

/// The machine's programs, then the checkout's own.
fn search_path() -> Vec<PathBuf> {
    let local = fs::read_dir(local_tools()).into_iter().flatten().flatten();
    let machine = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&machine).chain(local.map(|tool| tool.path().join("bin"))).collect()
}

pub fn find(program: &str) -> Option<PathBuf> {
    let suffixes: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
    let names =
        |folder: PathBuf| suffixes.iter().map(move |end| folder.join(format!("{program}{end}")));
    search_path().into_iter().flat_map(names).find(|path| path.is_file())
}

/// `line` is split at spaces; add paths with `arg`.
pub fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let program = words.next().unwrap_or_default();
    let mut command = Command::new(find(program).unwrap_or(program.into()));
    command.args(words).current_dir(root());
    command.env("PATH", env::join_paths(search_path()).unwrap_or_default());
    command.env("SATCHEL_COMPONENTS", crate::build::components_folder());
    // What `cargo run` set for this program would make build scripts look out of date.
    let is_ours = |name: &OsString| {
        let name = name.to_string_lossy();
        name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
    };
    for name in env::vars_os().map(|(name, _)| name).filter(is_ours) {
        command.env_remove(name);
    }
    command
}

pub trait Run {
    /// Fails unless the program succeeds.
    fn run(&mut self) -> Result<()>;

    /// As `run`, but keeps standard output free for what the user asked for.
    fn run_aside(&mut self) -> Result<()>;

    /// Its standard output.
    fn text(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.status().map_err(|error| format!("`{}`: {error}", line(self)))?;
        if status.success() { Ok(()) } else { Err(format!("`{}` failed.", line(self)).into()) }
    }

    fn run_aside(&mut self) -> Result<()> {
        self.stdout(io::stderr()).run()
    }

    fn text(&mut self) -> Result<String> {
        match self.stderr(Stdio::inherit()).output() {
            Ok(output) if output.status.success() => Ok(String::from_utf8(output.stdout)?),
            _ => Err(format!("`{}` failed.", line(self)).into()),
        }
    }
}

fn line(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    let words: Vec<_> =
        [program].into_iter().chain(command.get_args()).map(OsStr::to_string_lossy).collect();
    words.join(" ")
}

/// Does both at once, since one build often leaves a core idle.
pub fn beside<A: Send, B>(one: impl FnOnce() -> A + Send, other: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let one = scope.spawn(one);
        let other = other();
        (one.join().unwrap_or_else(|panic| panic::resume_unwind(panic)), other)
    })
}

/// Makes an empty folder, whatever was there.
pub fn fresh_folder(path: PathBuf) -> Result<PathBuf> {
    if path.exists() {
        fs::remove_dir_all(&path)?;
    }
    fs::create_dir_all(&path)?;
    Ok(path)
}

/// Whether `made` is missing or older than one of `inputs`.
pub fn is_stale(made: &Path, inputs: &[PathBuf]) -> bool {
    let modified = |path: &Path| path.metadata().and_then(|about| about.modified()).ok();
    !made.exists() || inputs.iter().any(|input| modified(input) > modified(made))
}
