//! `satchel-http.wasm`: `POST /convert` takes a file, as the body or in a form, and answers its
//! Markdown.

use satchel_host::Body;
use satchel_io::{Code, Error, Limits, Result, Source, memory::MemorySource, property};
use satchel_routes::{Content, Form, Request, Response};
use satchel_wasi_front as front;
use wasip2::http::types::{
    Fields, IncomingRequest, Method, OutgoingBody, OutgoingResponse, ResponseOutparam,
};
use wasip2::io::streams::InputStream;

struct Stream(InputStream);

impl Body for Stream {
    fn next(&self, max: u32) -> Result<Vec<u8>> {
        front::read(&self.0, max)
    }
}

fn answer(request: &Request, body: &dyn Body) -> Result<Response> {
    if request.target.split('?').next() != Some("/convert") {
        return Err(Error::not_found("The only route is POST /convert."));
    }
    if request.method != "POST" {
        let error = Error::invalid_argument("The route does not take this method.");
        return Ok(Response::failure(405, "method_not_allowed", &error).with("allow", "POST"));
    }
    let hold = |file: &dyn Body| front::hold(|| file.next(file.chunk_bytes()));
    let declared = request.header("content-type").map(String::from);
    let is_form = |kind: &String| kind.to_ascii_lowercase().starts_with("multipart/form-data");
    let (source, name, declared, fields) = if declared.as_ref().is_some_and(is_form) {
        let (form, file) = Form::open(request, body, Limits::default().uploads.max_request_bytes)?;
        (hold(&form)?, file.filename, file.mime_type, form.finish()?)
    } else {
        let name = property(&request.query(), "filename")?.unwrap_or("file".into());
        (hold(body)?, name, declared, Vec::new())
    };
    let mut options = request.options(&fields);
    options.extend(declared.map(|kind| ("mimeType".into(), kind)));
    match front::markdown(&*source, &name, &options) {
        Ok((source, warnings)) => {
            let content = Content::Range { offset: 0, length: source.size(), source };
            let warnings: Vec<_> = warnings.into_iter().map(|it| it.message).collect();
            Ok(Response::new(200, "text/markdown; charset=utf-8", content).with_warnings(&warnings))
        }
        Err(error) if error.code == Code::InvalidArgument => Err(error),
        Err(error) => Ok(Response::failure(422, "unprocessable", &error)),
    }
}

fn lift(request: &IncomingRequest) -> Request {
    let text = |(name, value): (String, Vec<u8>)| (name, String::from_utf8_lossy(&value).into());
    Request {
        method: if matches!(request.method(), Method::Post) { "POST" } else { "" }.into(),
        target: request.path_with_query().unwrap_or_default(),
        headers: request.headers().entries().into_iter().map(text).collect(),
    }
}

/// None if the client has left.
fn send(Response { status, headers, content, .. }: Response, to: ResponseOutparam) -> Option<()> {
    let headers: Vec<_> = headers.into_iter().map(|(name, value)| (name, value.into())).collect();
    let response = OutgoingResponse::new(Fields::from_list(&headers).ok()?);
    response.set_status_code(status).ok()?;
    let body = response.body().ok()?;
    ResponseOutparam::set(to, Ok(response));
    let source: Box<dyn Source> = match content {
        Content::Range { source, .. } => source,
        Content::Bytes(bytes) => Box::new(MemorySource::new(bytes)),
        Content::Spooled(_) => return None,
    };
    front::write(body.write().ok()?, &*source).ok()?;
    OutgoingBody::finish(body, None).ok()
}

struct Handler;

impl wasip2::exports::http::incoming_handler::Guest for Handler {
    fn handle(request: IncomingRequest, to: ResponseOutparam) {
        let Ok(body) = request.consume() else { return };
        let Ok(stream) = body.stream() else { return };
        send(answer(&lift(&request), &Stream(stream)).unwrap_or_else(Response::from), to);
    }
}

wasip2::http::proxy::export!(Handler);
