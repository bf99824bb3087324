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

use crate::imports::host;
use satchel_library::Session;

fn session<'a>(id: &'a str, options: &[(String, String)]) -> satchel_io::Result<Session<'a>> {
    Session::new(host(), id, options)
}
