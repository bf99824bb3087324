//! `satchel serve`.

use crate::http::{self, Server};
use crate::limits::Limits;
use axum::serve::ListenerExt;
use satchel::{Code, Error, Result, Worker};
use std::io;
use std::{net::SocketAddr, num::NonZero, path::PathBuf, sync::Arc, time::Duration};
use tokio::{net::TcpListener, sync::oneshot};

/// Each request in progress holds a thread and an instance; further ones wait.
const MAX_REQUESTS: usize = 128;
/// Once the runs have ended, open requests get this long.
const LINGER: Duration = Duration::from_secs(10);

/// Take uploads over HTTP, and process them in the background
#[derive(clap::Args)]
pub struct Serve {
    /// The folder for the journal, the sessions' files and the blobs
    #[arg(long, value_name = "DIR")]
    data: PathBuf,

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

    #[command(flatten)]
    limits: Limits,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        if self.token.is_none() && !self.listen.ip().is_loopback() {
            let message = format!("{} is not a loopback address; give a --token.", self.listen);
            return Err(Error::new(Code::InvalidArgument, message));
        }
        tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).init();

        let mut builder = self.limits.builder().data_folder(&self.data)?;
        if let Some(runs) = self.concurrency {
            builder = builder.concurrency(runs);
        }
        let satchel = builder.build()?;
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        let runtime = runtime.max_blocking_threads(MAX_REQUESTS).enable_all().build()?;
        let listener = runtime.block_on(TcpListener::bind(self.listen)).map_err(|error| {
            Error::new(Code::Unavailable, format!("Cannot listen on {}: {error}.", self.listen))
        })?;
        let worker = satchel.start_worker()?;
        let served =
            runtime.block_on(serve(listener, Server { satchel, token: self.token }, worker));
        // What is still running is in the journal, and goes on after the next start.
        runtime.shutdown_background();
        Ok(served?)
    }
}

async fn serve(listener: TcpListener, server: Server, worker: Worker) -> io::Result<()> {
    let mut signals = Signals::new()?;
    println!("Listening on http://{}", listener.local_addr()?);
    let (stop, stopped) = oneshot::channel::<()>();
    let app = axum::Router::new().fallback(http::answer).with_state(Arc::new(server));
    // A download's head and body are two writes, and the second must not wait for an ACK.
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    let requests = axum::serve(listener, app).with_graceful_shutdown(async {
        stopped.await.ok();
    });
    let requests = tokio::spawn(requests.into_future());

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
