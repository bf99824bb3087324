//! A session's tools over MCP's streamable HTTP.

use super::http::Server;
use axum::body::Body;
use axum::http::{Request, header, request::Parts};
use axum::response::Response;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use satchel::Options;
use std::sync::Arc;

/// It keeps nothing between requests, so any process can answer the next.
pub async fn answer(server: &Server, session_id: &str, head: Parts, body: Vec<u8>) -> Response {
    let host = head.headers.get(header::HOST).and_then(|host| host.to_str().ok());
    let options = match host.filter(|_| !server.has_base_url) {
        Some(host) => Options::new().set("baseUrl", format!("http://{host}")),
        None => Options::new(),
    };
    let tools =
        crate::mcp::Server { session: server.satchel.session(session_id), options, folder: None };
    // The caller has been let in by the server's own rules for `Host` and `Origin`.
    let config = StreamableHttpServerConfig::default().disable_allowed_hosts();
    let config = config.with_legacy_session_mode(false).with_json_response(true);
    let service = StreamableHttpService::new(
        move || Ok(tools.clone()),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    service.handle(Request::from_parts(head, Body::from(body))).await.map(Body::new)
}
