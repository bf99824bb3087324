//! Ties a call's work budget to the host's monitor.

use crate::{monitor, report_panics, types};
use satchel_io::{Budget, Limits, Progress};

/// A budget whose progress goes to the host, which may answer "stop".
pub fn watched_budget(limits: &Limits) -> Budget<'static> {
    report_panics();
    Budget::new(limits, &|Progress { done, total }| {
        Ok(monitor::report(&types::Progress { stage: "converting".into(), done, total })?)
    })
}
