//! The one error type.

use crate::Declared;
use std::{fmt, io};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Declares the errors: `Case constructor "code" status,`.
macro_rules! errors {
    ($($(#[doc = $doc:literal])+ $case:ident $constructor:ident $name:literal $status:literal,)*) => {
        /// Why something failed. A string on the wire, so that new codes break nobody.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum Code {
            $($(#[doc = $doc])+ $case,)*
            /// A code from a host or another preprocessor.
            Other(Box<str>),
        }

        impl Code {
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$case => $name,)*
                    Self::Other(name) => name,
                }
            }

            pub fn parse(name: &str) -> Self {
                match name {
                    $($name => Self::$case,)*
                    other => Self::Other(other.into()),
                }
            }

            /// Each code with its HTTP status.
            pub fn declared() -> Vec<(Declared, u16)> {
                let code = |name, doc| Declared { name, doc, ..Declared::default() };
                vec![$((code($name, concat!($($doc),+)), $status),)*]
            }

            fn status(&self) -> u16 {
                match self {
                    $(Self::$case => $status,)*
                    Self::Other(_) => 500,
                }
            }
        }

        impl Error {
            $($(#[doc = $doc])+
            #[cold]
            pub fn $constructor(message: impl Into<String>) -> Self {
                Self::new(Code::$case, message)
            })*
        }
    };
}

errors! {
    /// The file needs a password, or the given one is wrong.
    Encrypted encrypted "encrypted" 400,
    /// The file is empty, cut off, or not what it claims to be.
    Corrupt corrupt "corrupt" 400,
    /// The file, or the request, is larger than a size limit.
    TooLarge too_large "too-large" 400,
    /// Converting or keeping the file would pass a limit, or take more memory than the host allows.
    LimitExceeded limit_exceeded "limit-exceeded" 400,
    /// The file uses a feature that Satchel does not read.
    Unsupported unsupported "unsupported" 400,
    /// An argument or an option is missing or not valid.
    InvalidArgument invalid_argument "invalid-argument" 400,
    /// The caller may not reach the path or the blob that it named.
    Forbidden forbidden "forbidden" 403,
    /// There is no such upload, file or blob.
    NotFound not_found "not-found" 404,
    /// The request does not fit the present state of the upload, as when one that a message uses is
    /// to be deleted.
    Conflict conflict "conflict" 409,
    /// The session is closing, or too many uploads are waiting. Try again later.
    Unavailable unavailable "unavailable" 503,
    /// A file was erased or converted anew while this call was reading it. Call again.
    Overtaken overtaken "overtaken" 503,
    /// The time ran out before any text was converted.
    Timeout timeout "timeout" 500,
    /// The host asked the work to stop.
    Cancelled cancelled "cancelled" 500,
    /// A preprocessor trapped, panicked or threw an exception.
    Crashed crashed "crashed" 500,
    /// One of the host's stores failed.
    Storage storage "storage" 500,
}

/// A code for programs, a message for a person, and the HTTP status that fits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub code: Code,
    pub message: String,
    pub status: u16,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { status: code.status(), code, message: message.into() }
    }

    /// Whether the fault lies in the file's own bytes. A parser may skip past only these: any
    /// other error (a limit, a deadline, a store) must end the conversion.
    pub fn is_damage(&self) -> bool {
        matches!(self.code, Code::Corrupt | Code::Unsupported)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

/// Recovers an error that travelled through a library's `Read` or `Write`. Any other I/O error
/// was raised by a decoder, and so means bad bytes.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|other| match other.kind() {
            io::ErrorKind::UnexpectedEof => Self::corrupt("The file is cut off."),
            _ => Self::corrupt(format!("The file is damaged: {other}.")),
        })
    }
}
