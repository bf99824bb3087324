//! `/metrics`, for Prometheus. No label holds a session, an upload or a name.

use crate::stores::Shared;
use axum::http::{Method, StatusCode};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::metrics::{counter::Counter, family::Family, gauge::ConstGauge};
use prometheus_client::registry::Registry;
use satchel::Load;
use std::time::Duration;

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
/// A client can invent others, and each would be a series.
const METHODS: [&str; 6] = ["GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"];

type Labels = Vec<(&'static str, String)>;

pub struct Metrics {
    requests: Family<Labels, Counter>,
    durations: Family<Labels, Histogram, fn() -> Histogram>,
    shared: Option<Shared>,
}

impl Metrics {
    pub fn new(shared: Option<Shared>) -> Self {
        // From 4 ms to a minute.
        let histogram = || Histogram::new(exponential_buckets(0.004, 4.0, 8));
        Self {
            requests: Family::default(),
            durations: Family::new_with_constructor(histogram),
            shared,
        }
    }

    /// `route` is a pattern.
    pub fn note(&self, method: &Method, route: &str, status: StatusCode, took: Duration) {
        let method = METHODS.into_iter().find(|known| method == known).unwrap_or("other");
        let mut labels = vec![("method", method.into()), ("route", route.into())];
        self.durations.get_or_create(&labels).observe(took.as_secs_f64());
        labels.push(("status", status.as_str().into()));
        self.requests.get_or_create(&labels).inc();
    }

    /// `load` is none while the journal is down.
    pub fn render(&self, load: Option<Load>) -> String {
        let mut all = Registry::with_prefix("satchel");
        all.register("http_requests", "Requests answered", self.requests.clone());
        all.register(
            "http_request_duration_seconds",
            "Time until an answer begins",
            self.durations.clone(),
        );
        all.register(
            "journal_up",
            "Whether the journal answers",
            ConstGauge::new(i64::from(load.is_some())),
        );
        if let Some(Load { runs, due, longest_due, .. }) = load {
            all.register("runs", "Runs under way in this process", ConstGauge::new(runs as i64));
            all.register(
                "due",
                "Uploads and chores that are due, for any process",
                ConstGauge::new(due as i64),
            );
            let longest = ConstGauge::new(longest_due.as_secs_f64());
            all.register("longest_due_seconds", "How long the earliest has been due", longest);
        }
        if let Some(Shared { journal, store }) = &self.shared {
            let requests = Family::<Labels, Counter>::default();
            for (name, count) in [("postgres", journal.requests()), ("s3", store.requests())] {
                requests.get_or_create(&vec![("store", name.into())]).inc_by(count);
            }
            all.register("store_requests", "Requests to the shared stores", requests);
        }
        let mut text = String::new();
        encode(&mut text, &all).ok();
        text
    }
}
