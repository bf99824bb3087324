//! One module for each exported interface.

mod ag_ui;
mod blocks;
mod documents;
mod making;
mod messages;
mod pictures;
mod pipeline;
mod routes;
mod tools;
mod transfer;
mod uploads;
