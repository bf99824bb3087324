//! Carries requests to the routes and their answers back, once the sender has been let in.

use crate::body::{BodyReader, download};
use crate::connections::Peer;
use axum::body::Body;
use axum::http::{
    HeaderMap, HeaderName, HeaderValue, Method, StatusCode, Uri, header, request::Parts,
};
use axum::response::{IntoResponse, Response};
use hyper::{Request, body::Incoming};
use satchel::{Content, Satchel};
use std::{net::IpAddr, sync::Arc, time::Instant};
use subtle::ConstantTimeEq;
use tokio::task::spawn_blocking;

pub struct Server {
    pub satchel: Satchel,
    pub token: Option<String>,
}

pub async fn answer(server: Arc<Server>, peer: &Arc<Peer>, request: Request<Incoming>) -> Response {
    let (started, (head, body)) = (Instant::now(), request.into_parts());
    // A download's path holds a file's name, which does not belong in a log.
    let route = head.uri.path().split('/').take(5).collect::<Vec<_>>().join("/");
    let cors = server.cors_headers(&head);
    let own_answer = |mut response: Response| {
        response.headers_mut().extend(cors.clone());
        response
    };
    // Dropped with a refusal, it lets the sender get to the answer.
    let body = BodyReader::new(Body::new(body), &head.headers, Arc::clone(peer));
    let response = match server.refusal(&head, &cors) {
        Some(refusal) => own_answer(refusal),
        None => forward(server, peer, &head, body).await.unwrap_or_else(|error| {
            tracing::error!("{error}");
            let status = StatusCode::INTERNAL_SERVER_ERROR;
            own_answer(failure(status, "internal_error", "The request failed."))
        }),
    };
    let (status, ms) = (response.status().as_u16(), started.elapsed().as_millis());
    tracing::info!(method = %head.method, route, status, ms, "request");
    response
}

impl Server {
    fn cors_headers(&self, head: &Parts) -> HeaderMap {
        let has_origin = head.headers.contains_key(header::ORIGIN);
        let headers = has_origin.then(|| self.satchel.cors_headers(&request_of(head)).ok());
        let typed = |(name, value): (String, String)| {
            HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value).ok())
        };
        headers.flatten().into_iter().flatten().filter_map(typed).collect()
    }

    fn refusal(&self, head: &Parts, cors: &HeaderMap) -> Option<Response> {
        let text = |name| head.headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let Some(token) = &self.token else {
            // Any web page can send to loopback, by a form or by a name that it points there.
            let is_listed =
                cors.get(header::ACCESS_CONTROL_ALLOW_ORIGIN).is_some_and(|it| it != "*");
            let origin = text(header::ORIGIN).filter(|_| !is_listed);
            let is_local = [text(header::HOST), origin].into_iter().flatten().all(is_local);
            let message = "Without a token, only requests from this machine are taken.";
            return (!is_local).then(|| failure(StatusCode::FORBIDDEN, "forbidden", message));
        };
        let given = text(header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let is_right = given.is_some_and(|(scheme, given)| {
            scheme.eq_ignore_ascii_case("bearer") && given.as_bytes().ct_eq(token.as_bytes()).into()
        });
        // A preflight cannot carry the token, and no route takes its method.
        let is_preflight = head.method == Method::OPTIONS && !cors.is_empty();
        (!is_right && !is_preflight).then(|| {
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

fn request_of(head: &Parts) -> satchel::Request {
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    satchel::Request {
        method: head.method.to_string(),
        target: head.uri.path_and_query().map(ToString::to_string).unwrap_or_default(),
        headers: head
            .headers
            .iter()
            .map(|(name, value)| (name.to_string(), text(value.as_bytes())))
            .collect(),
    }
}

async fn forward(
    server: Arc<Server>,
    peer: &Arc<Peer>,
    head: &Parts,
    body: BodyReader,
) -> Result<Response, Box<dyn std::error::Error + Send + Sync>> {
    let request = request_of(head);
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
        Content::Range(source, range) => download(source, range, Arc::clone(peer)),
    })?)
}
