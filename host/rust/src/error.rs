//! The one error type.

use crate::Code;
use crate::runtime::wit::types;
use std::{fmt, io};

/// The result of any call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A code for programs, a message for a person, and the HTTP status that fits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// Why it failed.
    pub code: Code,
    /// One or more sentences.
    pub message: String,
    /// Set on errors that come out of the component. With none, it picks the code's usual one.
    pub status: Option<u16>,
}

impl Error {
    /// An error for a store or a preprocessor to return.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), status: None }
    }

    /// A store's fault. Its status tells a store without room from one that is down.
    pub(crate) fn of_store(message: String, is_full: bool) -> Self {
        Self { code: Code::Storage, message, status: is_full.then_some(507) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Recovers an [`Error`] that travelled through `Read` or `Write`; any other is a store's fault.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|other| {
            let is_full =
                matches!(other.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded);
            Self::of_store(format!("Storage failed: {other}."), is_full)
        })
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

impl From<types::Error> for Error {
    fn from(types::Error { code, message, status }: types::Error) -> Self {
        Self { code: code.as_str().into(), message, status: (status != 0).then_some(status) }
    }
}

impl From<Error> for types::Error {
    fn from(Error { code, message, status }: Error) -> Self {
        Self { code: code.to_string(), message, status: status.unwrap_or(0) }
    }
}
