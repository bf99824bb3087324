//! `satchel-cli.wasm`: `satchel convert` as a WASI command.

use clap::Parser;
use satchel_io::{Error, Properties, Result, Source, TRANSFER_BYTES, Warning};
use satchel_wasi_front as front;
use std::io::Write;
use wasip2::cli::{environment, stderr, stdin, stdout};

/// Turn a file into Markdown. Grant its folder, as with wasmtime's --dir
#[derive(Parser)]
#[command(name = "satchel-cli.wasm", version)]
struct Convert {
    /// The file, or - for standard input
    file: String,
    /// Write content.md and the artifacts there, in place of printing the Markdown
    #[arg(long, value_name = "DIR")]
    out: Option<String>,
    /// Only these pages or slides, such as 1-5,9
    #[arg(long, value_name = "LIST")]
    pages: Option<String>,
    /// The password of a locked file
    #[arg(long)]
    password: Option<String>,
    /// Any other option or limit, such as revisions=accept or limits.maxPages=100 (repeatable)
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
}

impl Convert {
    fn run(self) -> Result<()> {
        let (options, (source, name)) = (self.options()?, self.open()?);
        let warnings = match &self.out {
            Some(out) => front::convert(&*source, name, &options, &*front::folder(out)?)?.warnings,
            None => {
                let (markdown, warnings) = front::markdown(&*source, name, &options)?;
                front::write(stdout::get_stdout(), &*markdown)?;
                warnings
            }
        };
        warnings.iter().for_each(|Warning { message, .. }| tell("warning", message));
        Ok(())
    }

    fn open(&self) -> Result<(Box<dyn Source>, &str)> {
        if self.file == "-" {
            let input = stdin::get_stdin();
            return Ok((front::hold(|| front::read(&input, TRANSFER_BYTES as u32))?, "stdin"));
        }
        let (folder, name) = self.file.rsplit_once('/').unwrap_or((".", &self.file));
        Ok((front::folder(&format!("{folder}/"))?.open(name)?, name))
    }

    fn options(&self) -> Result<Properties> {
        let flags = [("pages", &self.pages), ("password", &self.password)];
        let given =
            flags.into_iter().filter_map(|(name, value)| Some(Ok((name, value.as_deref()?))));
        let malformed = || Error::invalid_argument("--set takes NAME=VALUE.");
        let set = self.set.iter().map(|pair| pair.split_once('=').ok_or_else(malformed));
        given.chain(set).map(|pair| pair.map(|(name, value)| (name.into(), value.into()))).collect()
    }
}

/// A message may quote a file's names, which must not steer the terminal.
fn tell(label: &str, message: &str) {
    let line = format!("satchel: {label}: {message}").replace(char::is_control, " ");
    writeln!(stderr::get_stderr(), "{line}").ok();
}

struct Command;

impl wasip2::exports::cli::run::Guest for Command {
    fn run() -> Result<(), ()> {
        let mut arguments = environment::get_arguments();
        // So that a line for the native command line works here too.
        if arguments.get(1).is_some_and(|first| first == "convert") {
            arguments.remove(1);
        }
        match Convert::try_parse_from(arguments) {
            Ok(convert) => convert.run().map_err(|error| tell(error.code.as_str(), &error.message)),
            Err(wrong) if wrong.use_stderr() => {
                write!(stderr::get_stderr(), "{wrong}").ok();
                Err(())
            }
            Err(help) => write!(stdout::get_stdout(), "{help}").map_err(drop),
        }
    }
}

wasip2::cli::command::export!(Command);
