//! The one error type.

use std::{fmt, io};

pub type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! codes {
    ($($(#[$doc:meta])* $case:ident $constructor:ident $name:literal $status:literal,)*) => {
        /// Why something failed. A string on the wire, so that new codes break nobody.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum Code {
            $($(#[$doc])* $case,)*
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

            fn status(&self) -> u16 {
                match self {
                    $(Self::$case => $status,)*
                    Self::Other(_) => 500,
                }
            }
        }

        impl Error {
            $($(#[$doc])*
            #[cold]
            pub fn $constructor(message: impl Into<String>) -> Self {
                Self::new(Code::$case, message)
            })*
        }
    };
}

codes! {
    /// The file needs a password, or the given one is wrong.
    Encrypted encrypted "encrypted" 400,
    /// The file is empty, cut off or not what it claims to be.
    Corrupt corrupt "corrupt" 400,
    /// The file is larger than a size limit.
    TooLarge too_large "too-large" 400,
    /// Handling the file would pass a limit, memory included.
    LimitExceeded limit_exceeded "limit-exceeded" 400,
    /// The file uses a feature that Satchel does not read.
    Unsupported unsupported "unsupported" 400,
    /// The caller's request is refused.
    InvalidArgument invalid_argument "invalid-argument" 400,
    /// The caller may not reach what it named.
    Forbidden forbidden "forbidden" 403,
    /// No such upload, file or blob.
    NotFound not_found "not-found" 404,
    /// The request does not fit the present state.
    Conflict conflict "conflict" 409,
    /// The session is closing or the queue is full; try again later.
    Unavailable unavailable "unavailable" 503,
    /// The deadline passed.
    Timeout timeout "timeout" 500,
    /// The host asked the work to stop.
    Cancelled cancelled "cancelled" 500,
    /// A preprocessor trapped, panicked or threw.
    Crashed crashed "crashed" 500,
    /// A store failed.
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
