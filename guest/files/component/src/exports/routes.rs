use crate::wit::exports::satchel::files::{cors, routes as wit, spooling};
use crate::wit::satchel::files::body::Reader;
use crate::{Files, imports::host};
use satchel_bindings::{into_host_source, lent_sink, types::Properties, workspace::Sink};
use satchel_routes::{Access, Content, Request, Response};

impl wit::Guest for Files {
    fn inspect(request: wit::Request) -> Option<wit::Access> {
        let Access { session_id, upload_id, action, route, is_for_agent } =
            satchel_routes::inspect(&lift(request))?;
        let extra =
            vec![("route".into(), route.into()), ("agent".into(), is_for_agent.to_string())];
        Some(wit::Access { session_id, upload_id, action: action.into(), extra })
    }

    fn handle(request: wit::Request, body: &Reader) -> wit::Response {
        lower(satchel_routes::handle(host(), &lift(request), body, None))
    }
}

impl spooling::Guest for Files {
    fn handle(request: wit::Request, body: &Reader, spool: &Sink) -> wit::Response {
        lower(satchel_routes::handle(host(), &lift(request), body, Some(lent_sink(spool))))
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
    let mut extra: Properties = cause.into_iter().map(|cause| ("cause".into(), cause)).collect();
    let content = match content {
        Content::Spooled(_) => {
            extra.push(("spooled".into(), "true".into()));
            wit::Content::Bytes(Vec::new())
        }
        Content::Bytes(bytes) => wit::Content::Bytes(bytes),
        Content::Range { source, offset, length } => match into_host_source(source) {
            Ok(source) => wit::Content::Range(wit::SourceRange { source, offset, length }),
            Err(error) => return lower(error.into()),
        },
    };
    wit::Response { status, headers, content, extra }
}
