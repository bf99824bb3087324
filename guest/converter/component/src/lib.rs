//! The `converter` component: bindings over `satchel-convert`.

mod prepare;
mod preprocessor;

use satchel_bindings::{monitor, report_panics, types};
use satchel_io::{Budget, Limits, Progress};

#[allow(clippy::too_many_arguments, reason = "generated code")]
mod wit {
    use super::Converter;

    satchel_bindings::generate!("converter");
    export!(Converter);
}

struct Converter;

/// A budget whose progress goes to the host, which may answer "stop".
fn watched_budget(limits: &Limits) -> Budget<'static> {
    report_panics();
    Budget::new(limits, &|Progress { done, total }| {
        Ok(monitor::report(&types::Progress { stage: "converting".into(), done, total })?)
    })
}
