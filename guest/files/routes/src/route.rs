//! The table of routes.

use crate::{Request, Response};
use satchel_io::Error;
use satchel_uploads::check_id;

#[derive(Clone, Copy, Debug)]
pub enum Route {
    DeleteSession,
    CloseSession,
    OpenSession,
    Limits,
    Upload,
    UploadAsync,
    RegisterStored,
    MarkUsed,
    List,
    Attachments,
    Get,
    Delete,
    Reprocess,
    Download,
    /// With the name of the view.
    Blocks(&'static str),
    Page,
    BeginParts,
    GetParts,
    AbortParts,
    CompleteParts,
    PutPart,
    ListTools,
    CallTool,
    ForModel,
}

/// Below `/sessions/:id`. `:upload` takes one segment and `*` the rest. The first match counts.
const ROUTES: &[(&str, &str, Route)] = &[
    ("DELETE", "", Route::DeleteSession),
    ("POST", "close", Route::CloseSession),
    ("POST", "open", Route::OpenSession),
    ("GET", "limits", Route::Limits),
    ("POST", "upload", Route::Upload),
    ("POST", "upload-async", Route::UploadAsync),
    ("POST", "uploads/stored", Route::RegisterStored),
    ("POST", "uploads/used", Route::MarkUsed),
    ("GET", "uploads", Route::List),
    ("GET", "attachments", Route::Attachments),
    ("GET", "uploads/:upload", Route::Get),
    ("DELETE", "uploads/:upload", Route::Delete),
    ("POST", "uploads/:upload/reprocess", Route::Reprocess),
    ("GET", "uploads/:upload/*", Route::Download),
    ("GET", "blocks/:upload", Route::Blocks("blocks")),
    ("GET", "chunks/:upload", Route::Blocks("chunks")),
    ("GET", "locate/:upload", Route::Blocks("locate")),
    ("GET", "pages/:upload/*", Route::Page),
    ("POST", "upload-parts", Route::BeginParts),
    ("GET", "upload-parts/:upload", Route::GetParts),
    ("DELETE", "upload-parts/:upload", Route::AbortParts),
    ("POST", "upload-parts/:upload/complete", Route::CompleteParts),
    ("PUT", "upload-parts/:upload/*", Route::PutPart),
    ("GET", "tools", Route::ListTools),
    ("POST", "tools/*", Route::CallTool),
    ("POST", "for-model", Route::ForModel),
];

/// A route, and what its path names.
pub struct Target {
    pub route: Route,
    pub pattern: &'static str,
    pub session_id: String,
    pub upload_id: Option<String>,
    /// What `*` took.
    pub rest: String,
}

/// Why a request names no route.
pub enum Miss {
    Refused(Error),
    /// The path takes only these methods.
    Method(Vec<&'static str>),
}

impl Target {
    pub fn of(request: &Request) -> Result<Self, Miss> {
        let no_route = || Miss::Refused(Error::not_found("There is no such route."));
        let segments = request.segments();
        let (session_id, path) = match &segments[..] {
            [root, session_id, path @ ..] if root == "sessions" => (session_id, path),
            _ => return Err(no_route()),
        };
        let wanted = if request.method == "HEAD" { "GET" } else { &request.method };
        let mut allowed = Vec::new();
        for &(method, pattern, route) in ROUTES {
            let Some((upload_id, rest)) = capture(pattern, path) else { continue };
            if method == wanted {
                check_id("session", session_id).map_err(Miss::Refused)?;
                if let Some(id) = &upload_id {
                    check_id("upload", id).map_err(Miss::Refused)?;
                }
                let session_id = session_id.clone();
                return Ok(Self { route, pattern, session_id, upload_id, rest });
            }
            allowed.push(method);
        }
        Err(if allowed.is_empty() { no_route() } else { Miss::Method(allowed) })
    }
}

/// What `:upload` and `*` take, if the path fits the pattern.
fn capture(pattern: &str, mut path: &[String]) -> Option<(Option<String>, String)> {
    let mut upload_id = None;
    for wanted in pattern.split_terminator('/') {
        let (segment, after) = path.split_first()?;
        match wanted {
            "*" => return Some((upload_id, path.join("/"))),
            ":upload" => upload_id = Some(segment.clone()),
            _ if wanted == segment => {}
            _ => return None,
        }
        path = after;
    }
    path.is_empty().then_some((upload_id, String::new()))
}

impl From<Miss> for Response {
    fn from(miss: Miss) -> Self {
        match miss {
            Miss::Refused(error) => error.into(),
            Miss::Method(allowed) => {
                let error = Error::invalid_argument("The route does not take this method.");
                Self::failure(405, "method_not_allowed", &error).with("allow", allowed.join(", "))
            }
        }
    }
}
