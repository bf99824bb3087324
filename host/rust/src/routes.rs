//! The HTTP routes, for any server to mount. `docs/routes.md` lists them.

use crate::runtime::{SinkHandle, exports::routes as wit};
use crate::stores::Sink;
use crate::{Options, Result, Satchel, UploadSource, options::property};
use parking_lot::Mutex;
use std::io::{Read, Write};
use std::{fs::File, ops::Range, sync::Arc};

pub use wit::{Access, Request};

/// The answer to a [`Request`].
#[non_exhaustive]
pub struct Response {
    /// The HTTP status.
    pub status: u16,
    /// In lower case, with `content-length` among them.
    pub headers: Vec<(String, String)>,
    /// The body.
    pub content: Content,
    /// What lay behind a 500: for the log, never for the client.
    pub cause: Option<String>,
}

/// The body of a [`Response`].
pub enum Content {
    /// All of it.
    Bytes(Vec<u8>),
    /// A download, to be streamed from its source.
    Range(UploadSource, Range<u64>),
}

impl Satchel {
    /// What a request would do, to authorize it. With none it names no route, and
    /// [`handle`](Self::handle) touches no session.
    pub fn inspect(&self, request: &Request) -> Result<Option<Access>> {
        self.call(&Options::new(), |call| call.routes()?.call_inspect(&mut *call.store, request))
    }

    /// The headers for a refusal of your own, if the setting `cors` lists origins. With
    /// `access-control-allow-origin` among them, it lists the request's.
    pub fn cors_headers(&self, request: &Request) -> Result<Vec<(String, String)>> {
        self.call(&Options::new(), |call| call.cors()?.call_headers(&mut *call.store, request))
    }

    /// Answers a request, whoever sent it. A refusal is a response; only a trap is an error.
    pub fn handle(&self, request: &Request, body: impl Read + Send + 'static) -> Result<Response> {
        let spool = Spool::default();
        self.call(&Options::new(), |call| {
            let (body, lent) =
                (call.lend_body(body)?, call.lend(SinkHandle::new(Box::new(spool.clone())))?);
            let wit::Response { status, headers, content, extra } =
                call.spooling()?.call_handle(&mut *call.store, request, body, lent)?;
            let content = match content {
                _ if property(&extra, "spooled").is_some() => spool.into_content()?,
                wit::Content::Bytes(bytes) => Content::Bytes(bytes),
                wit::Content::Range(wit::SourceRange { source, offset, length }) => {
                    Content::Range(call.take(source)?, offset..offset.saturating_add(length))
                }
            };
            Ok(Response {
                status,
                headers,
                content,
                cause: property(&extra, "cause").map(Into::into),
            })
        })
    }
}

/// A long answer, in a nameless file that is made at the first write.
#[derive(Clone, Default)]
struct Spool(Arc<Mutex<Option<File>>>);

impl Spool {
    fn into_content(self) -> std::io::Result<Content> {
        let Some(file) = self.0.lock().take() else { return Ok(Content::Bytes(Vec::new())) };
        let source = UploadSource::from_file(file, None)?;
        Ok(Content::Range(source.clone(), 0..source.size()))
    }
}

impl Sink for Spool {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let mut slot = self.0.lock();
        let file = match &mut *slot {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        Ok(file.write_all(bytes)?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}
