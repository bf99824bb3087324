//! One module for each exported interface.

mod ag_ui;
mod blocks;
mod documents;
mod making;
mod mcp;
mod messages;
mod pictures;
mod pipeline;
mod routes;
mod store_contract;
mod tools;
mod transfer;
mod uploads;
