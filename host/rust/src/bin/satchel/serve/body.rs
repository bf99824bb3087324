//! Bodies, between the server's streams and the library's blocking reads.

use super::connections::Peer;
use axum::body::{Body, BodyDataStream, Bytes};
use axum::http::{HeaderMap, header};
use futures_util::{StreamExt, stream};
use satchel::{Code, Error, UploadSource};
use std::io::{self, Read};
use std::time::{Duration, Instant};
use std::{ops::Range, sync::Arc};
use tokio::{runtime::Handle, task::spawn_blocking, time::timeout};

/// The least rate: a sender may keep the server waiting so long for each `STRETCH_BYTES`.
const STRETCH_TIME: Duration = Duration::from_secs(60);
const STRETCH_BYTES: usize = 32 << 10;
/// How long a refused body is read and dropped, so that its sender gets to see the answer.
const DISCARD: Duration = Duration::from_secs(2);
const DOWNLOAD_CHUNK: u64 = 256 << 10;

pub fn download(source: UploadSource, range: Range<u64>, peer: Arc<Peer>) -> Body {
    let end = range.end;
    Body::from_stream(stream::iter(range.step_by(DOWNLOAD_CHUNK as usize)).then(move |start| {
        let source = source.clone();
        peer.set_awaited_since(Some(Instant::now()));
        async move {
            let chunk =
                spawn_blocking(move || source.range(start..end.min(start + DOWNLOAD_CHUNK)));
            io::Result::Ok(chunk.await??)
        }
    }))
}

/// A request's body, for a blocking thread to read.
pub struct BodyReader {
    /// None after its end.
    stream: Option<BodyDataStream>,
    chunk: Bytes,
    /// False while the sender still waits for "100 Continue".
    is_flowing: bool,
    peer: Arc<Peer>,
    /// How much of the present stretch has come, and how long that was waited for.
    stretch: (usize, Duration),
}

impl BodyReader {
    pub fn new(body: Body, headers: &HeaderMap, peer: Arc<Peer>) -> Self {
        let is_flowing = !headers.contains_key(header::EXPECT);
        let stream = Some(body.into_data_stream());
        Self { stream, chunk: Bytes::new(), is_flowing, peer, stretch: Default::default() }
    }

    /// None at the end of the body.
    fn next_chunk(&mut self) -> Result<Option<Bytes>, Error> {
        let Some(stream) = &mut self.stream else { return Ok(None) };
        let ((bytes, waited), started) = (self.stretch, Instant::now());
        self.peer.set_awaited_since(started.checked_sub(waited));
        let left = STRETCH_TIME.saturating_sub(waited);
        let next = Handle::current().block_on(async { timeout(left, stream.next()).await });
        self.peer.set_awaited_since(None);
        let refusal = |message| Error::new(Code::InvalidArgument, message);
        let chunk = next
            .map_err(|_| refusal("The body came too slowly: less than 32 KiB in a minute."))?
            .transpose()
            .map_err(|_| refusal("The sender hung up before the end of the body."))?;
        self.stretch = match bytes + chunk.as_ref().map_or(0, Bytes::len) {
            STRETCH_BYTES.. => Default::default(),
            bytes => (bytes, waited + started.elapsed()),
        };
        Ok(chunk)
    }
}

impl Read for BodyReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.is_flowing = true;
        while self.chunk.is_empty() {
            let Some(chunk) = self.next_chunk()? else {
                self.stream = None;
                return Ok(0);
            };
            self.chunk = chunk;
        }
        let bytes = self.chunk.split_to(buffer.len().min(self.chunk.len()));
        buffer[..bytes.len()].copy_from_slice(&bytes);
        Ok(bytes.len())
    }
}

impl Drop for BodyReader {
    fn drop(&mut self) {
        if let Some(mut rest) = self.stream.take().filter(|_| self.is_flowing) {
            tokio::spawn(timeout(
                DISCARD,
                async move { while let Some(Ok(_)) = rest.next().await {} },
            ));
        }
    }
}
