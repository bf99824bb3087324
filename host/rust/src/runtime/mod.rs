//! The wasmtime side: compiled code, instances, and the imports that they are given.

mod accelerator;
mod batch;
mod bindings;
mod cache;
mod call;
mod code;
mod control;
mod converter;
mod forwarded;
mod loan;
mod preprocessors;
mod sandbox;
mod stores;
mod supervisor;
mod watch;
mod workspace;

pub use accelerator::Accelerator;
pub use bindings::{exports::satchel::files as exports, satchel::files as wit};
pub use call::{Call, Files, Services};
pub use converter::{Converter, leave_stuck_conversions_behind};
pub use watch::{Counters, Watch};
pub use workspace::SinkHandle;

use crate::{Code, Error};

/// A handle that the runtime has checked cannot be missing, but a guest can make too many.
impl From<wasmtime::component::ResourceTableError> for Error {
    fn from(error: wasmtime::component::ResourceTableError) -> Self {
        Self::new(Code::Crashed, format!("A component misused a handle: {error}."))
    }
}

/// For a component that does not compile or does not fit the WIT.
fn unloadable(error: wasmtime::Error) -> Error {
    Error::new(Code::InvalidArgument, format!("The component cannot be loaded: {error:#}."))
}
