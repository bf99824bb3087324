//! Tokens that are good for one session and expire. Each is a JWT, signed by HS256 with the
//! server's own token, so every process takes it and an application can sign its own.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD as BASE64};
use ring::hmac;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::time::UNIX_EPOCH;

/// Anyone who holds a signed token can guess at the key offline, so the key must be long.
const MIN_KEY_BYTES: usize = 32;
const SCOPES: [&str; 4] = ["read", "write", "delete", "agent"];
/// What a page needs to attach files.
const DEFAULT_SCOPE: &str = "read write delete";
const DEFAULT_SECONDS: u64 = 60 * 60;
const MAX_SECONDS: u64 = 30 * 24 * 60 * 60;

/// A token's claims.
#[derive(Serialize, Deserialize)]
pub struct Grant {
    /// The session's id.
    sub: String,
    /// Epoch seconds.
    exp: u64,
    scope: Option<String>,
}

/// The body of `POST /token`.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct TokenRequest {
    expires_in_seconds: Option<u64>,
    scope: Option<String>,
}

impl Grant {
    /// Whatever algorithm the token names, only this one's signature passes.
    pub fn verify(token: &str, secret: &str) -> Option<Self> {
        let (signed, signature) = token.rsplit_once('.')?;
        hmac::verify(&key(secret)?, signed.as_bytes(), &BASE64.decode(signature).ok()?).ok()?;
        serde_json::from_slice(&BASE64.decode(signed.split_once('.')?.1).ok()?).ok()
    }

    pub fn has_expired(&self) -> bool {
        self.exp <= now()
    }

    pub fn allows(&self, session_id: &str, scopes: &[&str]) -> bool {
        let granted = self.scope.as_deref().unwrap_or(DEFAULT_SCOPE);
        self.sub == session_id && scopes.iter().all(|it| granted.split(' ').any(|has| has == *it))
    }
}

/// The answer of `POST /token`, or why there is none.
pub fn issue(session_id: &str, body: &[u8], secret: Option<&str>) -> Result<Value, String> {
    let weak = || format!("Session tokens need a --token of {MIN_KEY_BYTES} bytes or more.");
    let key = secret.and_then(key).ok_or_else(weak)?;
    let request =
        if body.is_empty() { Ok(TokenRequest::default()) } else { serde_json::from_slice(body) };
    let TokenRequest { expires_in_seconds, scope } =
        request.map_err(|error| format!("The body is wrong: {error}."))?;
    let (seconds, scope) =
        (expires_in_seconds.unwrap_or(DEFAULT_SECONDS), scope.unwrap_or(DEFAULT_SCOPE.into()));
    if !(1..=MAX_SECONDS).contains(&seconds) {
        return Err(format!("expiresInSeconds lies between 1 and {MAX_SECONDS}."));
    }
    if !scope.split(' ').all(|it| SCOPES.contains(&it)) {
        return Err(format!(
            "A scope has some of these, with spaces between them: {}.",
            SCOPES.join(" ")
        ));
    }
    let grant = Grant { sub: session_id.into(), exp: now() + seconds, scope: Some(scope) };
    let parts = [json!({ "alg": "HS256", "typ": "JWT" }), json!(grant)];
    let signed = parts.map(|part| BASE64.encode(part.to_string())).join(".");
    let token = format!("{signed}.{}", BASE64.encode(hmac::sign(&key, signed.as_bytes())));
    Ok(json!({ "token": token, "expiresAt": grant.exp * 1000, "scope": grant.scope }))
}

fn key(secret: &str) -> Option<hmac::Key> {
    (secret.len() >= MIN_KEY_BYTES).then(|| hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()))
}

fn now() -> u64 {
    UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs())
}
