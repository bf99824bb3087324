//! The host under real wasmtime, SQLite and files. One binary, so that wasmtime is linked once.

mod batches;
mod cli;
mod components;
mod folders;
mod journal;
mod messages;
mod preprocessors;
mod support;
mod uploads;
