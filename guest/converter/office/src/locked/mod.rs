//! Files that a password protects. Each is decrypted as it is read.

mod agile;
mod hash;
mod legacy;
pub mod odf;
mod package;
mod repaired;
mod standard;

pub use legacy::Keystream;
pub use package::convert;

use satchel_io::{Error, Options, Result};

/// What Excel and PowerPoint encrypt with where a file is only protected from changes. They open
/// such a file without asking.
const BUILT_IN_PASSWORDS: [&str; 2] = ["VelvetSweatshop", "/01Hannes Ruescher/01"];

/// The key that `open` finds for the given password, or else for a built-in one.
fn unlock<Key>(options: &Options, open: impl Fn(&str) -> Result<Option<Key>>) -> Result<Key> {
    for password in options.password.as_deref().into_iter().chain(BUILT_IN_PASSWORDS) {
        if let Some(key) = open(password)? {
            return Ok(key);
        }
    }
    Err(password_error(options))
}

fn password_error(options: &Options) -> Error {
    Error::encrypted(match options.password {
        Some(_) => "The password does not open the file.",
        None => "The file needs a password.",
    })
}

/// The error for a kind of encryption that is not read, whatever the password.
pub fn unsupported_encryption(kind: &str) -> Error {
    Error::unsupported(format!("The file is protected by {kind}. Save a copy without protection."))
}

fn utf16_bytes(password: &str) -> Vec<u8> {
    password.encode_utf16().flat_map(u16::to_le_bytes).collect()
}
