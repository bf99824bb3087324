//! The rules, on a host in memory. `host/rust/tests` runs them with the real converter.

mod ag_ui;
mod budgets;
mod conversation;
mod converter;
mod crashes;
mod data_urls;
mod documents;
mod for_model;
mod index;
mod ingest;
mod interleaving;
mod knowledge;
mod models;
mod pages;
mod purge;
mod races;
mod robustness;
mod support;
mod tools;
mod transfer;
