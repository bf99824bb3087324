//! What `pipeline.convert` needs of a host, on WASI. A component exports it with [`export!`].
//!
//! There are no sessions here. `workspace.session-folder` gives a new folder in memory for the
//! empty id, and takes any other as a path for [`Disk`].

mod absent;
mod files;

use satchel_io::{Error, Folder, Result};
use std::marker::PhantomData;
use wit::exports::satchel::files::{control, monitor, types};

#[doc(hidden)]
#[allow(clippy::too_many_arguments, reason = "generated code")]
pub mod wit {
    wit_bindgen::generate!({
        path: "../../../wit",
        inline: "
            package satchel:wasi;

            world imports {
                export satchel:files/types@0.1.0;
                export satchel:files/upload-source@0.1.0;
                export satchel:files/workspace@0.1.0;
                export satchel:files/monitor@0.1.0;
                export satchel:files/control@0.1.0;
                export satchel:files/journal@0.1.0;
                export satchel:files/blob-store@0.1.0;
                export satchel:files/body@0.1.0;
                export satchel:files/sql@0.1.0;
                export satchel:files/author@0.1.0;
            }
        ",
        world: "satchel:wasi/imports",
        generate_all,
        pub_export_macro: true,
        default_bindings_module: "satchel_wasi_imports::wit",
    });
}

pub use wit::export;

/// As for the command line, it sizes what a decoder may take.
const HOST_MEMORY: u64 = 256 << 20;

/// The folders that the runtime grants. It is a parameter since `wasmtime serve` links no file system.
pub trait Disk: 'static {
    fn folder(path: &str) -> Result<Box<dyn Folder>>;
}

pub struct Imports<D>(PhantomData<D>);

impl From<Error> for types::Error {
    fn from(Error { code, message, status }: Error) -> Self {
        Self { code: code.as_str().into(), message, status }
    }
}

impl<D> monitor::Guest for Imports<D> {
    fn report(_: types::Progress) -> Result<(), types::Error> {
        Ok(())
    }

    fn last_words(code: String, message: String) {
        let line = format!("satchel: {code}: {message}").replace(char::is_control, " ") + "\n";
        drop(std::io::Write::write_all(&mut wasip2::cli::stderr::get_stderr(), line.as_bytes()));
    }
}

impl<D> control::Guest for Imports<D> {
    type Run = absent::Never;

    fn now() -> u64 {
        let time = wasip2::clocks::wall_clock::now();
        time.seconds * 1000 + u64::from(time.nanoseconds / 1_000_000)
    }

    fn random(length: u32) -> Vec<u8> {
        wasip2::random::random::get_random_bytes(length.into())
    }

    fn settings() -> types::Properties {
        vec![("hostMemory".into(), HOST_MEMORY.to_string())]
    }

    fn wake(_: String, _: u64) -> Result<(), types::Error> {
        absent::refuse()
    }

    fn begin_run(_: types::Owner, _: bool) -> Result<Option<control::Run>, types::Error> {
        absent::refuse()
    }

    fn stop_run(_: types::Owner) {}

    fn run_progress(_: types::Owner) -> Option<types::Progress> {
        None
    }

    fn sleep(milliseconds: u32) {
        wasip2::clocks::monotonic_clock::subscribe_duration(u64::from(milliseconds) * 1_000_000)
            .block();
    }
}
