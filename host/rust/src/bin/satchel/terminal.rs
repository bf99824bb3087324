//! Standard output and standard error.

use satchel::{Error, Result};
use std::io::{self, Write};

/// A reader that has seen enough, such as `head`, is no failure.
pub fn print(bytes: impl io::Read) -> Result<()> {
    print_while_read(bytes).map(drop)
}

/// Tells whether the reader is still there.
pub fn print_while_read(mut bytes: impl io::Read) -> Result<bool> {
    let mut stdout = io::stdout().lock();
    match io::copy(&mut bytes, &mut stdout).and_then(|_| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        written => Ok(written.is_ok()),
    }
}

pub fn warn(message: &str) {
    tell("warning", message);
}

pub fn fail(error: &Error) {
    tell(error.code.as_str(), &error.message);
}

/// A message may quote a file's names, which must not steer the terminal. Unlike `eprintln`, this
/// does not panic if nobody reads any more.
fn tell(label: &str, message: &str) {
    let line = format!("satchel: {label}: {message}").replace(char::is_control, " ");
    writeln!(io::stderr(), "{line}").ok();
}
