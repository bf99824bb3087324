//! The project's tasks. Each installs what it needs into ignored folders of the checkout.

mod build;
mod check;
#[path = "../../host/rust/build/components/mod.rs"]
mod components;
mod compose;
mod dist;
mod lint;
mod models;
mod notices;
mod packages;
mod run;
mod sample;
mod shell;
mod tools;

use std::{env, process::ExitCode};

const HELP: &str = "\
cargo xtask TASK

  run ARGS...      Build what is needed, and run the command line
  build            Build the components and the command line
  component NAME   Build one component alone, and print its path
  test [PART...]   Run every check, or these: guest, lint, host, js, package;
                   only when named: git-install, first-run
  dist             Write the command line, the components and the packages to dist/
  bench [ARGS...]  Measure Satchel beside other converters
  models           Get the OCR models of the tests, into target/models
  sample           Write samples/report.pdf anew";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (task, rest) = arguments.split_first().map_or(("", &[][..]), |(task, rest)| (task, rest));
    let done = match task {
        "run" => return run::run(rest).unwrap_or_else(fail),
        "build" => build::product(),
        "component" => run::component(rest),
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

fn fail(error: Box<dyn std::error::Error + Send + Sync>) -> ExitCode {
    eprintln!("xtask: {error}");
    ExitCode::FAILURE
}
