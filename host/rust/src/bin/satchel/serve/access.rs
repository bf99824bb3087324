//! Who sent a request, and what they may do.

use super::responses::failure;
use super::tokens::Grant;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header, request::Parts};
use axum::response::{IntoResponse, Response};
use std::net::IpAddr;
use subtle::ConstantTimeEq;

pub enum Caller {
    /// Has the server's own token, or is on its machine if it has none.
    Owner,
    Granted(Grant),
    /// A preflight cannot carry a token, and no route takes its method.
    Preflight,
}

pub enum Refusal {
    Unknown(&'static str),
    Forbidden(&'static str),
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        match self {
            Self::Forbidden(message) => failure(StatusCode::FORBIDDEN, "forbidden", message),
            Self::Unknown(message) => {
                let refusal = failure(StatusCode::UNAUTHORIZED, "unauthorized", message);
                ([(header::WWW_AUTHENTICATE, "Bearer")], refusal).into_response()
            }
        }
    }
}

impl Caller {
    pub fn of(head: &Parts, token: Option<&str>, cors: &HeaderMap) -> Result<Self, Refusal> {
        let text = |name| head.headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let Some(token) = token else {
            // Any web page can send to loopback, by a form or by a name that it points there.
            let is_listed =
                cors.get(header::ACCESS_CONTROL_ALLOW_ORIGIN).is_some_and(|it| it != "*");
            let origin = text(header::ORIGIN).filter(|_| !is_listed);
            let is_local = [text(header::HOST), origin].into_iter().flatten().all(is_local);
            let message = "Without a token, only requests from this machine are taken.";
            return is_local.then_some(Self::Owner).ok_or(Refusal::Forbidden(message));
        };
        let given = text(header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        match given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
            _ if head.method == Method::OPTIONS && !cors.is_empty() => Ok(Self::Preflight),
            Some((_, given)) if given.as_bytes().ct_eq(token.as_bytes()).into() => Ok(Self::Owner),
            given => match given.and_then(|(_, given)| Grant::verify(given, token)) {
                Some(grant) if grant.has_expired() => {
                    Err(Refusal::Unknown("The token has expired."))
                }
                Some(grant) => Ok(Self::Granted(grant)),
                None => Err(Refusal::Unknown("A token is needed.")),
            },
        }
    }

    pub fn check_owner(&self) -> Result<(), Refusal> {
        let refusal = Refusal::Forbidden("This takes the server's own token.");
        matches!(self, Self::Owner).then_some(()).ok_or(refusal)
    }

    pub fn check(&self, session_id: &str, scopes: &[&str]) -> Result<(), Refusal> {
        match self {
            Self::Granted(grant) if !grant.allows(session_id, scopes) => Err(Refusal::Forbidden(
                "The token is for another session, or its scope lacks this.",
            )),
            Self::Granted(_) => Ok(()),
            _ => self.check_owner(),
        }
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
