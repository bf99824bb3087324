//! Bodies, between the server's streams and the library's blocking reads.

use axum::body::{Body, BodyDataStream, Bytes};
use axum::http::{HeaderMap, header};
use futures_util::{StreamExt, stream};
use satchel::{Code, Error, UploadSource};
use std::io::{self, Read};
use std::{ops::Range, time::Duration};
use tokio::{runtime::Handle, task::spawn_blocking, time::timeout};

/// A sender who is silent for this long has hung up.
const IDLE: Duration = Duration::from_secs(60);
/// How long a refused body is read and dropped, so that its sender gets to see the answer.
const DISCARD: Duration = Duration::from_secs(2);
const DOWNLOAD_CHUNK: u64 = 256 << 10;

pub fn download(source: UploadSource, range: Range<u64>) -> Body {
    let end = range.end;
    Body::from_stream(stream::iter(range.step_by(DOWNLOAD_CHUNK as usize)).then(move |start| {
        let source = source.clone();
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
}

impl BodyReader {
    pub fn new(body: Body, headers: &HeaderMap) -> Self {
        let is_flowing = !headers.contains_key(header::EXPECT);
        Self { stream: Some(body.into_data_stream()), chunk: Bytes::new(), is_flowing }
    }
}

impl Read for BodyReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.is_flowing = true;
        while self.chunk.is_empty() {
            let Some(stream) = &mut self.stream else { return Ok(0) };
            match Handle::current().block_on(async { timeout(IDLE, stream.next()).await }) {
                Ok(Some(Ok(chunk))) => self.chunk = chunk,
                Ok(None) => self.stream = None,
                Ok(Some(Err(_))) | Err(_) => {
                    let message = "The sender hung up before the end of the body.";
                    return Err(Error::new(Code::InvalidArgument, message).into());
                }
            }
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
