//! Takes connections, so that no peer who keeps the server waiting can shut another out.

use super::http::{self, Server};
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use parking_lot::Mutex;
use std::convert::Infallible;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, watch};
use tokio::{task::JoinSet, time::sleep};

const MOST_CONNECTIONS: usize = 1024;
/// The socket, the file that it sends or gets, and a folder on the way to that.
const FILES_PER_CONNECTION: u64 = 4;
/// For a request's head to come whole, also on a connection that is kept alive.
const HEADER_TIMEOUT: Duration = Duration::from_secs(30);
/// For a peer to take the next piece of an answer.
const READER_TIMEOUT: Duration = Duration::from_secs(120);
/// When all places are taken, a peer who has kept the server waiting for this long may lose its own.
const GRACE: Duration = Duration::from_secs(1);
/// How soon the server looks again when it has no place, or the system no file, for a connection.
const PAUSE: Duration = Duration::from_millis(20);

/// As many as leave room for their files.
pub fn default_max() -> usize {
    #[cfg(unix)]
    let files = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    #[cfg(not(unix))]
    let files = None::<u64>;
    let fitting = files.and_then(|files| usize::try_from(files / FILES_PER_CONNECTION).ok());
    fitting.unwrap_or(usize::MAX).clamp(1, MOST_CONNECTIONS)
}

/// The other end of a connection.
pub struct Peer {
    /// None while it is the server that is at work.
    awaited_since: Mutex<Option<Instant>>,
    dismissed: Notify,
}

impl Peer {
    pub fn set_awaited_since(&self, since: Option<Instant>) {
        *self.awaited_since.lock() = since;
    }

    fn awaited_for(&self) -> Duration {
        self.awaited_since.lock().map(|since| since.elapsed()).unwrap_or_default()
    }

    /// Ends when the peer has been too slow, or its place is needed.
    async fn should_be_dropped(&self) {
        while self.awaited_for() < READER_TIMEOUT {
            tokio::select! {
                () = sleep(READER_TIMEOUT.saturating_sub(self.awaited_for())) => {}
                () = self.dismissed.notified() => return,
            }
        }
    }
}

/// Serves until `stop` changes or is dropped, and then lets the requests under way end.
pub async fn serve(
    listener: TcpListener,
    server: Arc<Server>,
    max: usize,
    stop: watch::Receiver<()>,
) {
    let (mut connections, mut peers) = (JoinSet::new(), Vec::<Weak<Peer>>::new());
    let accepting = async {
        loop {
            let Ok((socket, _)) = listener.accept().await else {
                sleep(PAUSE).await;
                continue;
            };
            while connections.try_join_next().is_some() {}
            peers.retain(|peer| peer.strong_count() > 0);
            while connections.len() >= max {
                let slowest =
                    peers.iter().filter_map(Weak::upgrade).max_by_key(|it| it.awaited_for());
                if let Some(peer) = slowest.filter(|peer| peer.awaited_for() >= GRACE) {
                    peer.dismissed.notify_one();
                }
                tokio::time::timeout(PAUSE, connections.join_next()).await.ok();
            }
            let awaited_since = Mutex::new(Some(Instant::now()));
            let peer = Arc::new(Peer { awaited_since, dismissed: Notify::new() });
            peers.push(Arc::downgrade(&peer));
            connections.spawn(talk(socket, Arc::clone(&server), peer, stop.clone()));
        }
    };
    let mut stopped = stop.clone();
    tokio::select! {
        () = accepting => {}
        _ = stopped.changed() => {}
    }
    drop(listener);
    connections.join_all().await;
}

async fn talk(
    socket: TcpStream,
    server: Arc<Server>,
    peer: Arc<Peer>,
    mut stop: watch::Receiver<()>,
) {
    // A download's head and body are two writes, and the second must not wait for an ACK.
    socket.set_nodelay(true).ok();
    let answer = service_fn(|request| {
        let (server, peer) = (Arc::clone(&server), Arc::clone(&peer));
        async move {
            peer.set_awaited_since(None);
            let response = http::answer(server, &peer, request).await;
            peer.set_awaited_since(Some(Instant::now()));
            Ok::<_, Infallible>(response)
        }
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT);
    let mut connection = std::pin::pin!(builder.serve_connection(TokioIo::new(socket), answer));
    tokio::select! {
        _ = &mut connection => {}
        () = peer.should_be_dropped() => {}
        _ = stop.changed() => {
            connection.as_mut().graceful_shutdown();
            connection.await.ok();
        }
    }
    // A request that is still being answered may hold the peer, and must not be picked again.
    peer.set_awaited_since(None);
}
