//! The HTTP routes, for any server to mount. `docs/routes.md` lists them.

use crate::runtime::exports::routes as wit;
use crate::{Options, Result, Satchel, UploadSource, options::property};
use std::{io::Read, ops::Range};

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
        self.call(&Options::new(), |call| {
            let body = call.lend_body(body)?;
            let wit::Response { status, headers, content, extra } =
                call.routes()?.call_handle(&mut *call.store, request, body)?;
            let content = match content {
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
