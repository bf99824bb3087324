//! The HTTP routes, which `docs/routes.md` lists. A host only moves bytes.

mod agent;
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
mod spool;

pub use form::Form;
pub use request::Request;
pub use response::{Content, Response};
use route::{Route, Target};
use satchel_host::{Body, Host};
use satchel_io::Sink;
use satchel_tools::{Effect, effect_of};
use satchel_uploads::Session;

/// What a request would do, for a host's `authorize` hook.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Access {
    pub session_id: String,
    pub upload_id: Option<String>,
    /// `read`, `write` or `delete`.
    pub action: &'static str,
    /// Its pattern below the session, such as `uploads/:upload`.
    pub route: &'static str,
    /// Whether the route does an agent's work, and not that of a person who attaches files.
    pub is_for_agent: bool,
}

/// Answers none if the request names no route.
pub fn inspect(request: &Request) -> Option<Access> {
    let Target { route, pattern, session_id, upload_id, rest } = Target::of(request).ok()?;
    let only_reads = matches!(route, Route::CallTool) && effect_of(&rest) == Some(Effect::Reads);
    let action = match request.method.as_str() {
        "GET" | "HEAD" => "read",
        "DELETE" => "delete",
        _ if only_reads => "read",
        _ => "write",
    };
    let is_for_agent = matches!(route, Route::ListTools | Route::CallTool | Route::ForModel);
    Some(Access { session_id, upload_id, action, route: pattern, is_for_agent })
}

/// Every failure is a response. A refused request's body may be left unread. Without a `spool`,
/// a long answer is held in memory.
pub fn handle(
    host: Host,
    request: &Request,
    body: &dyn Body,
    spool: Option<Box<dyn Sink>>,
) -> Response {
    let settings = host.control.settings();
    if let Some(answer) = cors::preflight(&settings, request) {
        return answer;
    }
    let mut response = match Target::of(request) {
        Ok(target) => Session::new(host, &target.session_id)
            .and_then(|session| {
                handlers::Call { host, session, target, request, body }.answer(spool)
            })
            .unwrap_or_else(Response::from),
        Err(miss) => miss.into(),
    };
    response.headers.extend(cors::headers(&settings, request));
    if request.method == "HEAD" { response.without_content() } else { response }
}
