//! Carries requests to the routes and their answers back, and answers the server's own routes.

use super::access::Caller;
use super::body::{BodyReader, download};
use super::connections::Peer;
use super::metrics::{self, Metrics};
use super::responses::{Failure, failure, json};
use super::{mcp, tokens};
use axum::body::Body;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header, request::Parts};
use axum::response::{IntoResponse, Response};
use hyper::{Request, body::Incoming};
use satchel::{Access, Content, Satchel};
use serde_json::json;
use std::io::Read;
use std::{sync::Arc, time::Instant};
use tokio::task::spawn_blocking;

const OPENAPI: &str = include_str!("../../../../openapi.yaml");
/// Of a request to one of the server's own routes, which is held whole.
const MAX_BODY_BYTES: u64 = 4 << 20;

pub struct Server {
    pub satchel: Satchel,
    pub token: Option<String>,
    /// Whether the settings say what stands before `/sessions/` in a link.
    pub has_base_url: bool,
    pub metrics: Metrics,
}

pub async fn answer(server: Arc<Server>, peer: &Arc<Peer>, request: Request<Incoming>) -> Response {
    let (started, (head, body)) = (Instant::now(), request.into_parts());
    // A download's path holds a file's name, which does not belong in a log.
    let route = head.uri.path().split('/').take(5).collect::<Vec<_>>().join("/");
    // Dropped with a refusal, it lets the sender get to the answer.
    let body = BodyReader::new(Body::new(body), &head.headers, Arc::clone(peer));
    let cors = cors_headers(&server.satchel, &head);
    let mut exchange =
        Exchange { server, peer: Arc::clone(peer), head, cors, pattern: "none".into() };
    let mut response = exchange.answer(body).await.into_response();
    let Exchange { server, head, cors, pattern, .. } = exchange;
    // The component adds them to its own answers, and these take their place.
    response.headers_mut().extend(cors);

    let (status, took) = (response.status(), started.elapsed());
    server.metrics.note(&head.method, &pattern, status, took);
    if !matches!(&*pattern, "/health" | "/metrics") {
        tracing::info!(method = %head.method, route, status = status.as_u16(), ms = took.as_millis(), "request");
    }
    response
}

struct Exchange {
    server: Arc<Server>,
    peer: Arc<Peer>,
    head: Parts,
    cors: HeaderMap,
    /// Of the route, once that is known.
    pattern: String,
}

impl Exchange {
    async fn answer(&mut self, body: BodyReader) -> Result<Response, Failure> {
        let (server, path) = (Arc::clone(&self.server), self.head.uri.path().to_owned());
        let caller = Caller::of(&self.head, server.token.as_deref(), &self.cors);
        let is_read = matches!(self.head.method, Method::GET | Method::HEAD);
        let load = || {
            let satchel = server.satchel.clone();
            spawn_blocking(move || {
                satchel.load().inspect_err(|error| tracing::error!("{error}")).ok()
            })
        };
        let segments: Vec<_> = path.trim_end_matches('/').split('/').skip(1).collect();
        let (response, pattern) = match segments[..] {
            ["health"] if is_read => (health(load().await?.is_some()), "/health"),
            ["openapi.yaml"] if is_read => (typed("application/yaml", OPENAPI), "/openapi.yaml"),
            ["metrics"] if is_read => {
                caller?.check_owner()?;
                let text = server.metrics.render(load().await?);
                (typed(metrics::CONTENT_TYPE, text), "/metrics")
            }
            ["sessions", id, "token"] if self.head.method == Method::POST => {
                caller?.check_owner()?;
                let body = read_whole(body).await?;
                let token = tokens::issue(id, &body, server.token.as_deref());
                let token = token.map_err(Failure::Invalid)?;
                (json(StatusCode::CREATED, &token), "/sessions/:id/token")
            }
            ["sessions", id, "mcp"] if self.head.method != Method::OPTIONS => {
                caller?.check(id, &["agent", "read", "write"])?;
                let body = read_whole(body).await?;
                (mcp::answer(&server, id, self.head.clone(), body).await, "/sessions/:id/mcp")
            }
            _ => return self.forward(caller?, body).await,
        };
        self.pattern = pattern.into();
        Ok(response)
    }

    async fn forward(&mut self, caller: Caller, body: BodyReader) -> Result<Response, Failure> {
        let (satchel, request) = (self.server.satchel.clone(), request_of(&self.head));
        if let Some(Access { session_id, action, extra, .. }) = satchel.inspect(&request)? {
            let find =
                |wanted| extra.iter().find(|(name, _)| name == wanted).map(|(_, value)| &**value);
            self.pattern = format!("/sessions/:id/{}", find("route").unwrap_or_default());
            let agent = (find("agent") == Some("true")).then_some("agent");
            caller.check(&session_id, &[&*action].into_iter().chain(agent).collect::<Vec<_>>())?;
        }
        let answer = spawn_blocking(move || satchel.handle(&request, body)).await??;
        if let Some(cause) = answer.cause {
            tracing::error!(status = answer.status, "{cause}");
        }
        let mut response = Response::builder().status(answer.status);
        for (name, value) in answer.headers {
            response = response.header(name, value);
        }
        Ok(response.body(match answer.content {
            Content::Bytes(bytes) => bytes.into(),
            Content::Range(source, range) => download(source, range, Arc::clone(&self.peer)),
        })?)
    }
}

fn health(does_journal_answer: bool) -> Response {
    if does_journal_answer {
        json(StatusCode::OK, &json!({ "status": "ok" }))
    } else {
        failure(StatusCode::SERVICE_UNAVAILABLE, "unavailable", "The journal does not answer.")
    }
}

fn typed(content_type: &'static str, body: impl IntoResponse) -> Response {
    ([(header::CONTENT_TYPE, content_type)], body).into_response()
}

async fn read_whole(body: BodyReader) -> Result<Vec<u8>, Failure> {
    let read = spawn_blocking(|| {
        let mut bytes = Vec::new();
        body.take(MAX_BODY_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
    });
    match read.await?.map_err(|error| Failure::Invalid(error.to_string()))? {
        bytes if bytes.len() as u64 <= MAX_BODY_BYTES => Ok(bytes),
        _ => Err(Failure::Invalid(format!("The body has more than {MAX_BODY_BYTES} bytes."))),
    }
}

fn cors_headers(satchel: &Satchel, head: &Parts) -> HeaderMap {
    let has_origin = head.headers.contains_key(header::ORIGIN);
    let headers = has_origin.then(|| satchel.cors_headers(&request_of(head)).ok());
    let typed = |(name, value): (String, String)| {
        HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value).ok())
    };
    headers.flatten().into_iter().flatten().filter_map(typed).collect()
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
