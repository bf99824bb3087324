//! The `converter` component: bindings over `satchel-formats`.

mod batch;
mod cells;
mod pages;
mod prepare;
mod preprocessor;

#[allow(clippy::too_many_arguments, reason = "generated code")]
mod wit {
    use super::Converter;

    satchel_bindings::generate!("converter");
    export!(Converter);
}

struct Converter;
