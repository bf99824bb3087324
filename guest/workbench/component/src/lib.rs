//! The `workbench` component: bindings over `satchel-sql`.

mod sql;

#[allow(clippy::too_many_arguments, reason = "generated code")]
mod wit {
    use super::Workbench;

    satchel_bindings::generate!("workbench");
    export!(Workbench);
}

struct Workbench;
