//! The `workbench` component: bindings over `satchel-sql`, `satchel-write` and `satchel-edit`.

mod author;
mod sql;

use satchel_bindings::{monitor, types::Progress};

#[allow(clippy::too_many_arguments, reason = "generated code")]
mod wit {
    use super::Workbench;

    satchel_bindings::generate!("workbench");
    export!(Workbench);
}

struct Workbench;

/// Fails if the host wants the call to stop.
fn report(stage: &str) -> satchel_io::Result<()> {
    Ok(monitor::report(&Progress { stage: stage.into(), done: 0, total: 0 })?)
}
