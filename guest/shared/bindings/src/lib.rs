//! What the components share: the imports that all use, adapted to the traits of
//! `satchel-io`, the heap, and the last words before a trap.

mod budget;
#[cfg(target_arch = "wasm32")]
mod copy;
#[cfg(target_arch = "wasm32")]
mod heap;
mod last_words;
#[cfg(target_arch = "wasm32")]
mod spare_blocks;
mod storage;
mod values;

pub use budget::watched_budget;
pub use generated::satchel::files::{monitor, types, upload_source, workspace};
pub use last_words::report_panics;
pub use storage::{
    host_folder, host_sink, host_source, into_host_folder, into_host_source, lent_folder, lent_sink,
};

mod generated {
    wit_bindgen::generate!({
        path: "../../../wit",
        inline: "
            package satchel:bindings;

            world shared {
                import satchel:files/monitor@0.1.0;
                import satchel:files/workspace@0.1.0;
            }
        ",
        world: "satchel:bindings/shared",
        generate_all,
        generate_unused_types: true,
    });
}

/// Generates a component's bindings over the shared ones.
#[macro_export]
macro_rules! generate {
    ($world:tt) => {
        wit_bindgen::generate!({
            path: "../../../wit",
            world: $world,
            with: {
                "satchel:files/monitor@0.1.0": satchel_bindings::monitor,
                "satchel:files/types@0.1.0": satchel_bindings::types,
                "satchel:files/upload-source@0.1.0": satchel_bindings::upload_source,
                "satchel:files/workspace@0.1.0": satchel_bindings::workspace,
            },
        });
    };
}
