//! One module for each exported interface.

mod ag_ui;
mod documents;
mod messages;
mod pipeline;
mod routes;
mod uploads;
mod tools;
mod transfer;
