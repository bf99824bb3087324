//! The project's tasks. Each installs what it needs into ignored folders of the checkout.

mod build;
mod check;
#[path = "../../host/rust/build/components/mod.rs"]
mod components;
mod compose;
mod dist;
mod models;
mod notices;
mod packages;
mod sample;
mod shell;
mod tools;

use std::{env, process::ExitCode};

const HELP: &str = "\
cargo xtask TASK

  run ARGS...      Build what is needed, and run the command line
  build            Build the components and the command line
  test [PART...]   Run every check, or these: guest, lint, host, js, package, git-install
  dist             Write the command line, the components and the packages to dist/
  bench [ARGS...]  Measure Satchel beside other converters
  models           Get the OCR models of the tests, into target/models
  sample           Write samples/report.pdf anew";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (task, rest) = arguments.split_first().map_or(("", &[][..]), |(task, rest)| (task, rest));
    let done = match task {
        "run" => return build::run(rest).unwrap_or_else(fail),
        "build" => build::product(),
        "test" => check::run(rest),
        "dist" => dist::write(),
        "bench" => check::bench(rest),
        "models" => models::fetch(),
        "sample" => sample::write(),
        "help" | "--help" | "-h" => {
            println!("{HELP}");
            Ok(())
        }
        _ => {
            eprintln!("{HELP}");
            return ExitCode::from(2);
        }
    };
    done.map_or_else(fail, |()| ExitCode::SUCCESS)
}

fn fail(error: Box<dyn std::error::Error>) -> ExitCode {
    eprintln!("xtask: {error}");
    ExitCode::FAILURE
}
