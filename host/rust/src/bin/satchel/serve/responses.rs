//! The server's own answers in JSON, and its failures.

use super::access::Refusal;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

/// Why a request did not come as far as its route's answer.
pub enum Failure {
    Refused(Refusal),
    Invalid(String),
    Fault(Box<dyn std::error::Error + Send + Sync>),
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl<E: std::error::Error + Send + Sync + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Fault(error.into())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        match self {
            Self::Refused(refusal) => refusal.into_response(),
            Self::Invalid(message) => {
                failure(StatusCode::BAD_REQUEST, "validation_error", &message)
            }
            Self::Fault(error) => {
                tracing::error!("{error}");
                failure(StatusCode::INTERNAL_SERVER_ERROR, "internal_error", "The request failed.")
            }
        }
    }
}

pub fn json(status: StatusCode, body: &Value) -> Response {
    let headers = [(header::CONTENT_TYPE, "application/json"), (header::CACHE_CONTROL, "no-store")];
    (status, headers, body.to_string()).into_response()
}

pub fn failure(status: StatusCode, kind: &str, message: &str) -> Response {
    json(status, &json!({ "error": { "type": kind, "message": message } }))
}
