//! `satchel serve`.

mod access;
mod body;
mod connections;
mod http;
mod mcp;
mod metrics;
mod responses;
mod tokens;

use crate::{limits::Limits, stores::Stores};
use http::Server;
use metrics::Metrics;
use satchel::{Code, Error, Result, Worker};
use std::io;
use std::{net::SocketAddr, num::NonZero, sync::Arc, time::Duration};
use tokio::{net::TcpListener, sync::oneshot, sync::watch};
use tracing::Level;
use tracing_subscriber::{filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

/// Once the runs have ended, open requests get this long.
const LINGER: Duration = Duration::from_secs(10);

/// Take uploads over HTTP, and process them in the background
#[derive(clap::Args)]
pub struct Serve {
    #[command(flatten)]
    stores: Stores,

    /// Port 0 picks a free one. Any address but loopback needs a token
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:4780")]
    listen: SocketAddr,

    /// Require "Authorization: Bearer TOKEN"
    #[arg(long, env = "SATCHEL_TOKEN", hide_env_values = true)]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    token: Option<String>,

    /// Uploads processed at once [default: one for each core, from 2 to 8]
    #[arg(long, value_name = "RUNS")]
    concurrency: Option<NonZero<usize>>,

    /// Open at once [default: a quarter of the limit on open files, 1024 at most]
    #[arg(long, value_name = "COUNT")]
    max_connections: Option<NonZero<usize>>,

    /// Let pages of this origin call the routes (repeatable). "*" needs a token
    #[arg(long, value_name = "ORIGIN")]
    cors: Vec<String>,

    #[command(flatten)]
    limits: Limits,
}

impl Serve {
    pub fn run(mut self) -> Result<()> {
        if self.token.is_none() && !self.listen.ip().is_loopback() {
            let message = format!("{} is not a loopback address; give a --token.", self.listen);
            return Err(Error::new(Code::InvalidArgument, message));
        }
        if self.token.is_none() && self.cors.iter().any(|origin| origin == "*") {
            let message = "With --cors \"*\" any web page could call the routes; give a --token.";
            return Err(Error::new(Code::InvalidArgument, message));
        }
        if !self.cors.is_empty() {
            self.limits.set.push(("cors".into(), self.cors.join(",")));
        }
        // The MCP library tells of each request, which the server's own line covers.
        let levels = Targets::new().with_target("satchel", Level::INFO).with_default(Level::WARN);
        tracing_subscriber::fmt()
            .with_writer(io::stderr)
            .with_target(false)
            .finish()
            .with(levels)
            .init();

        let (mut builder, shared) = self.stores.open(self.limits.builder()?)?;
        if let Some(runs) = self.concurrency {
            builder = builder.concurrency(runs);
        }
        let satchel = builder.build()?;
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        // Each request in progress holds a thread, so that none waits for a slow sender's.
        let max = self.max_connections.map_or_else(connections::default_max, NonZero::get);
        let runtime = runtime.max_blocking_threads(max.saturating_mul(2)).enable_all().build()?;
        let listener = runtime.block_on(TcpListener::bind(self.listen)).map_err(|error| {
            Error::new(Code::Unavailable, format!("Cannot listen on {}: {error}.", self.listen))
        })?;
        let worker = satchel.start_worker()?;
        let has_base_url = self.limits.set.iter().any(|(name, _)| name == "baseUrl");
        let server =
            Server { satchel, token: self.token, has_base_url, metrics: Metrics::new(shared) };
        let served = runtime.block_on(serve(listener, server, max, worker));
        // What is still running is in the journal, and goes on after the next start.
        runtime.shutdown_background();
        Ok(served?)
    }
}

async fn serve(
    listener: TcpListener,
    server: Server,
    max: usize,
    worker: Worker,
) -> io::Result<()> {
    let mut signals = Signals::new()?;
    println!("Listening on http://{}", listener.local_addr()?);
    let (stop, stopped) = watch::channel(());
    let requests = tokio::spawn(connections::serve(listener, Arc::new(server), max, stopped));

    signals.next().await;
    tracing::info!("draining; a second signal stops at once");
    drop(stop);
    let (drained, is_drained) = oneshot::channel();
    std::thread::spawn(move || {
        worker.drain();
        drained.send(())
    });
    let drain = async {
        is_drained.await.ok();
        tokio::time::timeout(LINGER, requests).await.ok();
    };
    tokio::select! {
        () = drain => tracing::info!("stopped"),
        () = signals.next() => tracing::warn!("stopped before the runs ended"),
    }
    Ok(())
}

/// SIGTERM and Ctrl-C.
struct Signals {
    #[cfg(unix)]
    terminate: tokio::signal::unix::Signal,
}

impl Signals {
    fn new() -> io::Result<Self> {
        Ok(Self {
            #[cfg(unix)]
            terminate: tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?,
        })
    }

    async fn next(&mut self) {
        #[cfg(unix)]
        let terminate = self.terminate.recv();
        #[cfg(not(unix))]
        let terminate = std::future::pending::<()>();
        tokio::select! {
            _ = terminate => {}
            _ = tokio::signal::ctrl_c() => {}
        }
    }
}
