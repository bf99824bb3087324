//! The `files` component: bindings over the crates that hold the rules.

mod exports;
mod imports;

#[allow(clippy::too_many_arguments, reason = "generated code")]
mod wit {
    use super::Files;

    satchel_bindings::generate!("files");
    export!(Files);
}

struct Files;
