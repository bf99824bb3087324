//! `satchel mcp`.

mod folder;
mod server;
mod stores;

pub use server::Server;

use crate::limits::Limits;
use folder::ServedFolder;
use rmcp::{ServiceExt, transport::stdio};
use satchel::{Code, Error, Options, Result};
use std::{io, path::PathBuf, sync::Arc};
use stores::UserFolder;

/// These protect a server's storage. A served folder is read in place, so they would only hide files.
const LIFTED_LIMITS: [&str; 2] = ["limits.maxFileBytes", "limits.maxSessionBytes"];

/// Serve the agent's tools over a folder's files, as an MCP server on standard input and output
#[derive(clap::Args)]
pub struct Mcp {
    /// Files that the agent makes land here too. Nothing outside it is reached
    folder: PathBuf,

    #[command(flatten)]
    limits: Limits,
}

impl Mcp {
    pub fn run(mut self) -> Result<()> {
        tracing_subscriber::fmt()
            .with_writer(io::stderr)
            .with_target(false)
            .with_max_level(tracing::Level::WARN)
            .init();
        let lifted = LIFTED_LIMITS.map(|name| (name.into(), (1_u64 << 50).to_string()));
        self.limits
            .set
            .splice(..0, lifted.into_iter().chain([("convertOnUse".into(), "true".into())]));

        let files = UserFolder::open(&self.folder)?;
        let folder = Arc::new(ServedFolder::new(files.clone())?);
        let satchel = self.limits.builder()?.workspace(files.clone()).blob_store(files).build()?;
        let options = Options::new().set("delivery", "in-place");
        let server = Server { session: satchel.session("folder"), options, folder: Some(folder) };
        // A wrong setting is for the person to hear of, and now.
        server.session.tools().list_for_mcp(&server.options)?;

        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let served = runtime.block_on(async {
            let service = server.serve(stdio()).await.map_err(|error| error.to_string())?;
            service.waiting().await.map(drop).map_err(|error| error.to_string())
        });
        // The client has left, and nobody waits for a conversion that is under way.
        runtime.shutdown_background();
        served.map_err(|cause| Error::new(Code::Unavailable, format!("MCP ended: {cause}.")))
    }
}
