//! An error in the form in which it is stored.

use crate::remark;
use satchel_io::{Code, Error};
use serde::{Deserialize, Serialize};

/// A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub code: String,
    pub message: String,
}

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        let message = if error.code == Code::Storage { "A store failed." } else { &error.message };
        Self { code: remark(error.code.as_str()), message: remark(message) }
    }
}

impl From<&Failure> for Error {
    fn from(failure: &Failure) -> Self {
        Self::new(Code::parse(&failure.code), &*failure.message)
    }
}
