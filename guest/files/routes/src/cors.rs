//! Lets pages of other origins call the routes, if the host's `cors` setting lists them.

use crate::{Request, Response};
use satchel_io::{Error, Properties, property, setting};

const ANY_ORIGIN: &str = "*";
const METHODS: &str = "GET, HEAD, POST, PUT, DELETE";
/// What a page may read of an answer, beyond the headers that it always may.
const EXPOSED: &str =
    "accept-ranges, content-disposition, content-range, etag, retry-after, satchel-warning";
/// The longest that Chromium keeps the answer to a preflight.
const MAX_AGE_SECONDS: &str = "7200";

/// What any answer to the request needs, be it the host's own refusal.
pub fn headers(settings: &[(String, String)], request: &Request) -> Properties {
    let Some(origins) = origins(settings) else { return Vec::new() };
    let mut headers = vec![("vary", "origin")];
    if let Some(origin) = allowed(&origins, request) {
        headers.push(("access-control-allow-origin", origin));
        headers.push(("access-control-expose-headers", EXPOSED));
        // Never for any origin: every site could then act with its visitor's cookies.
        if origin != ANY_ORIGIN {
            headers.push(("access-control-allow-credentials", "true"));
        }
    }
    headers.into_iter().map(|(name, value)| (name.into(), value.into())).collect()
}

/// None unless the request is a preflight. It carries no credentials, and touches no session.
pub(crate) fn preflight(settings: &[(String, String)], request: &Request) -> Option<Response> {
    let origins = origins(settings).filter(|_| request.method == "OPTIONS")?;
    request.header("access-control-request-method")?;
    let mut response = match allowed(&origins, request) {
        None => Error::forbidden("Pages of this origin may not call these routes (cors).").into(),
        Some(_) => Response::bare(204)
            .with("access-control-allow-methods", METHODS)
            .with("access-control-max-age", MAX_AGE_SECONDS)
            // The host's `authorize` may want any header.
            .with("access-control-allow-headers", requested_headers(request)),
    };
    response.headers.extend(headers(settings, request));
    Some(response)
}

fn origins(settings: &[(String, String)]) -> Option<String> {
    property::<String>(settings, setting::CORS).ok()?.filter(|list| !list.is_empty())
}

fn allowed<'a>(origins: &str, request: &'a Request) -> Option<&'a str> {
    let origin = request.header("origin")?;
    let mut listed = origins.split(',').map(|listed| listed.trim().trim_end_matches('/'));
    if listed.clone().any(|listed| listed.eq_ignore_ascii_case(origin)) {
        return Some(origin);
    }
    listed.any(|listed| listed == ANY_ORIGIN).then_some(ANY_ORIGIN)
}

fn requested_headers(request: &Request) -> String {
    let names = request.header("access-control-request-headers").unwrap_or_default();
    names.replace(|c: char| !c.is_ascii_graphic(), "")
}
