//! Carries requests to the routes and their answers back, once the sender has been let in.

use crate::body::{BodyReader, download};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use satchel::{Content, Satchel};
use std::{net::IpAddr, sync::Arc, time::Instant};
use subtle::ConstantTimeEq;
use tokio::task::spawn_blocking;

pub struct Server {
    pub satchel: Satchel,
    pub token: Option<String>,
}

pub async fn answer(State(server): State<Arc<Server>>, request: Request) -> Response {
    let (started, method) = (Instant::now(), request.method().clone());
    // A download's path holds a file's name, which does not belong in a log.
    let route = request.uri().path().split('/').take(5).collect::<Vec<_>>().join("/");
    let response = match server.refusal(request.headers()) {
        Some(refusal) => refusal,
        None => forward(server, request).await.unwrap_or_else(|error| {
            tracing::error!("{error}");
            failure(StatusCode::INTERNAL_SERVER_ERROR, "internal_error", "The request failed.")
        }),
    };
    let (status, ms) = (response.status().as_u16(), started.elapsed().as_millis());
    tracing::info!(%method, route, status, ms, "request");
    response
}

impl Server {
    fn refusal(&self, headers: &HeaderMap) -> Option<Response> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let Some(token) = &self.token else {
            // Any web page can send to loopback, by a form or by a name that it points there.
            let is_local =
                [header::HOST, header::ORIGIN].map(text).into_iter().flatten().all(is_local);
            let message = "Without a token, only requests from this machine are taken.";
            return (!is_local).then(|| failure(StatusCode::FORBIDDEN, "forbidden", message));
        };
        let given = text(header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let is_right = given.is_some_and(|(scheme, given)| {
            scheme.eq_ignore_ascii_case("bearer") && given.as_bytes().ct_eq(token.as_bytes()).into()
        });
        (!is_right).then(|| {
            let refusal = failure(StatusCode::UNAUTHORIZED, "unauthorized", "A token is needed.");
            ([(header::WWW_AUTHENTICATE, "Bearer")], refusal).into_response()
        })
    }
}

/// Whether a `Host` or an `Origin` names this machine.
fn is_local(authority: &str) -> bool {
    let Ok(uri) = authority.parse::<Uri>() else { return false };
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']).to_ascii_lowercase();
    host == "localhost"
        || host.ends_with(".localhost")
        || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

fn failure(status: StatusCode, kind: &str, message: &str) -> Response {
    let body = serde_json::json!({ "error": { "type": kind, "message": message } });
    (status, [(header::CONTENT_TYPE, "application/json")], body.to_string()).into_response()
}

async fn forward(
    server: Arc<Server>,
    request: Request,
) -> Result<Response, Box<dyn std::error::Error + Send + Sync>> {
    let (head, body) = request.into_parts();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let request = satchel::Request {
        method: head.method.to_string(),
        target: head.uri.path_and_query().map(ToString::to_string).unwrap_or_default(),
        headers: head
            .headers
            .iter()
            .map(|(name, value)| (name.to_string(), text(value.as_bytes())))
            .collect(),
    };
    let body = BodyReader::new(body, &head.headers);
    let answer = spawn_blocking(move || server.satchel.handle(&request, body)).await??;
    if let Some(cause) = answer.cause {
        tracing::error!(status = answer.status, "{cause}");
    }
    let mut response = Response::builder().status(answer.status);
    for (name, value) in answer.headers {
        response = response.header(name, value);
    }
    Ok(response.body(match answer.content {
        Content::Bytes(bytes) => bytes.into(),
        Content::Range(source, range) => download(source, range),
    })?)
}
