//! The HTTP routes, which `docs/routes.md` lists. A host only moves bytes.

pub mod cors;
mod download;
mod form;
mod handlers;
mod json_body;
mod multipart;
mod pages;
mod request;
mod response;
mod route;

pub use request::Request;
pub use response::{Content, Response};
use route::Target;
use satchel_host::{Body, Host};
use satchel_uploads::Session;

/// What a request would do, for a host's `authorize` hook.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Access {
    pub session_id: String,
    pub upload_id: Option<String>,
    /// `read`, `write` or `delete`.
    pub action: &'static str,
}

/// Answers none if the request names no route.
pub fn inspect(request: &Request) -> Option<Access> {
    let Target { session_id, upload_id, .. } = Target::of(request).ok()?;
    let action = match request.method.as_str() {
        "GET" | "HEAD" => "read",
        "DELETE" => "delete",
        _ => "write",
    };
    Some(Access { session_id, upload_id, action })
}

/// Every failure is a response. A refused request's body may be left unread.
pub fn handle(host: Host, request: &Request, body: &dyn Body) -> Response {
    let settings = host.control.settings();
    if let Some(answer) = cors::preflight(&settings, request) {
        return answer;
    }
    let mut response = match Target::of(request) {
        Ok(target) => Session::new(host, &target.session_id)
            .and_then(|session| handlers::Call { host, session, target, request, body }.answer())
            .unwrap_or_else(Response::from),
        Err(miss) => miss.into(),
    };
    response.headers.extend(cors::headers(&settings, request));
    if request.method == "HEAD" { response.without_content() } else { response }
}
