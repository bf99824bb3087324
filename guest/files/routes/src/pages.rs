//! Serves a page as a picture. It is drawn once, and kept with the upload.

use crate::download::is_cached;
use crate::route::Target;
use crate::{Content, Request, Response};
use satchel_host::Host;
use satchel_io::{Code, Error, ImageTarget, PageSet, Result, property};
use satchel_library::{Address, Picture, Rendition, Session, Subject, View, is_fault};

/// Each size is stored, so a reader cannot choose among many.
const EDGES: [u32; 4] = [128, 256, 512, 1024];

pub fn serve(host: Host, target: &Target, request: &Request) -> Result<Response> {
    let session = Session::new(host, &target.session_id, &[])?;
    match session.uploads.atomically(|| draw(&session, target, request)) {
        Err(error) if !is_fault(&error) && !is_request_error(&error.code) => {
            Ok(Response::failure(422, "unprocessable", &error))
        }
        answer => answer,
    }
}

/// Whether the request is at fault, and not the file.
fn is_request_error(code: &Code) -> bool {
    matches!(code, Code::InvalidArgument | Code::NotFound | Code::Conflict | Code::Forbidden)
}

fn draw(session: &Session, target: &Target, request: &Request) -> Result<Response> {
    let query = request.query();
    let page = target.rest.parse().ok().filter(|page| *page > 0);
    let page = page.ok_or_else(|| Error::invalid_argument("Pages are counted from 1."))?;
    let mut size = ImageTarget::for_models(session.limits());
    if let Some(edge) = property(&query, "edge")? {
        if !EDGES.contains(&edge) && edge != size.max_edge {
            let message = format!("The edge is one of {EDGES:?}, or {}.", size.max_edge);
            return Err(Error::invalid_argument(message));
        }
        size.max_edge = edge;
    }
    let address = Address {
        key: target.upload_id.clone().unwrap_or_default(),
        pages: Some(PageSet::range(page, page)),
        view: Some(View { file: property(&query, "file")?, region: None }),
    };
    let subject = Subject::find(session, &address, None)?;
    if !media::can_be_drawn(&subject.mime_type) {
        return Err(Error::unsupported("Only a PDF or a picture can be drawn."));
    }
    PageSet::range(page, page).require_all_of(subject.count_pages(session)?.unwrap_or(1))?;
    let picture = Rendition::of_picture(session, &subject, Picture::of_page(page), size)?;
    let etag = format!("\"{}\"", picture.sha256());
    if is_cached(request, &etag) {
        return Ok(Response::bare(304).with("etag", etag));
    }
    let content =
        Content::Range { source: picture.open_for_host()?, offset: 0, length: picture.size() };
    Ok(Response::new(200, picture.facts().mime_type(), content)
        .with("cache-control", "private, no-cache")
        .with("etag", etag)
        .with_warnings(picture.flaws()))
}
