use crate::wit::exports::satchel::files::{cors, routes as wit};
use crate::wit::satchel::files::body::Reader;
use crate::{Files, imports::host};
use satchel_bindings::{into_host_source, types::Properties};
use satchel_routes::{Access, Content, Request, Response};

impl wit::Guest for Files {
    fn inspect(request: wit::Request) -> Option<wit::Access> {
        let Access { session_id, upload_id, action } = satchel_routes::inspect(&lift(request))?;
        Some(wit::Access { session_id, upload_id, action: action.into(), extra: Vec::new() })
    }

    fn handle(request: wit::Request, body: &Reader) -> wit::Response {
        lower(satchel_routes::handle(host(), &lift(request), body))
    }
}

impl cors::Guest for Files {
    fn headers(request: wit::Request) -> Properties {
        satchel_routes::cors::headers(&host().control.settings(), &lift(request))
    }
}

fn lift(wit::Request { method, target, headers }: wit::Request) -> Request {
    Request { method, target, headers }
}

fn lower(Response { status, headers, content, cause }: Response) -> wit::Response {
    let content = match content {
        Content::Bytes(bytes) => wit::Content::Bytes(bytes),
        Content::Range { source, offset, length } => match into_host_source(source) {
            Ok(source) => wit::Content::Range(wit::SourceRange { source, offset, length }),
            Err(error) => return lower(error.into()),
        },
    };
    let extra = cause.into_iter().map(|cause| ("cause".into(), cause)).collect();
    wit::Response { status, headers, content, extra }
}
