//! Serves an original or an artifact, so that nothing in it can run in the host's origin.

use crate::{Content, Request, Response};
use satchel_io::{Error, Result, media, property, role};
use satchel_uploads::{Session, Upload, percent_encode};
use std::ops::Range;

/// How the types end that a browser would run, or let a page load as code.
const ACTIVE_TYPES: [&str; 8] =
    ["html", "xml", "xsl", "javascript", "ecmascript", "css", "wasm", "related"];

/// `name` is the original's or an artifact's path.
pub fn serve(session: &Session, id: &str, name: &str, request: &Request) -> Result<Response> {
    let upload = session.get(id)?;
    let is_set = |flag| property(&request.query(), flag).map(|value| value == Some(true));
    let file =
        if is_set("original")? { File::original(&upload) } else { File::named(&upload, name) };
    let source = session.open(id, file.path)?;
    let size = source.size();
    let etag = format!("\"{id}-{}-{size}\"", file.written_at);
    let is_cached =
        |tags: &str| tags.split(',').any(|it| it.trim().trim_start_matches("W/") == etag);
    if request.header("if-none-match").is_some_and(is_cached) {
        return Ok(Response::bare(304).with("etag", etag));
    }
    let is_current = request.header("if-range").is_none_or(|tag| tag == etag);
    let header = request.header("range").filter(|_| is_current && request.method == "GET");
    let range = header.and_then(|header| parse_range(header, size));
    if range.as_ref().is_some_and(Range::is_empty) {
        let error = Error::invalid_argument("The range lies outside the file.");
        let response = Response::failure(416, "range_not_satisfiable", &error);
        return Ok(response.with("content-range", format!("bytes */{size}")));
    }

    let is_active = ACTIVE_TYPES.iter().any(|ending| file.mime_type.ends_with(ending));
    // An SVG keeps its type, so that it shows in an `img`, where its scripts do not run.
    let is_masked = is_active && file.mime_type != media::SVG;
    let content_type = if is_masked { media::BINARY } else { &file.mime_type };
    let is_saved = is_active || is_set("download")?;
    let Range { start, end } = range.clone().unwrap_or(0..size);
    let content = Content::Range { source, offset: start, length: end - start };
    let response = Response::new(if range.is_some() { 206 } else { 200 }, content_type, content)
        .with("content-disposition", disposition(is_saved, file.filename))
        .with("content-security-policy", "default-src 'none'; sandbox")
        .with("cache-control", "private, no-cache")
        .with("accept-ranges", "bytes")
        .with("etag", etag);
    Ok(match range {
        Some(_) => response.with("content-range", format!("bytes {start}-{}/{size}", end - 1)),
        None => response,
    })
}

struct File<'a> {
    /// None for the original.
    path: Option<&'a str>,
    filename: &'a str,
    mime_type: String,
    written_at: u64,
}

impl<'a> File<'a> {
    fn original(upload: &'a Upload) -> Self {
        let (filename, mime_type) = (&upload.filename, upload.mime_type.clone());
        Self { path: None, filename, mime_type, written_at: upload.created_at }
    }

    /// The original also answers to the name that it was sent under, unless an artifact has it.
    fn named(upload: &'a Upload, name: &'a str) -> Self {
        let artifact = upload.artifacts.iter().find(|artifact| artifact.path == name);
        if artifact.is_none() && (name == upload.original_name || name == upload.filename) {
            return Self::original(upload);
        }
        let mime_type = match artifact {
            Some(text) if matches!(&*text.role, role::CONTENT | role::MEMBER_CONTENT) => {
                format!("{}; charset=utf-8", media::MARKDOWN)
            }
            other => other.map(|artifact| artifact.mime_type.clone()).unwrap_or_default(),
        };
        let filename = name.rsplit('/').next().unwrap_or(name);
        let written_at = upload.completed_at.unwrap_or_default();
        Self { path: Some(name), filename, mime_type, written_at }
    }
}

/// Both forms of RFC 6266: ASCII for old clients, and the true name.
fn disposition(is_saved: bool, filename: &str) -> String {
    let is_odd = |c: char| !(' '..='~').contains(&c) || matches!(c, '"' | '\\');
    let kind = if is_saved { "attachment" } else { "inline" };
    let (fallback, encoded) = (filename.replace(is_odd, "_"), percent_encode(filename));
    format!("{kind}; filename=\"{fallback}\"; filename*=UTF-8''{encoded}")
}

/// None for a header that is ignored: another unit, several ranges or bad syntax. An empty range
/// cannot be satisfied.
fn parse_range(header: &str, size: u64) -> Option<Range<u64>> {
    let number = |digits: &str| {
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| digits.parse().unwrap_or(u64::MAX))
    };
    let (_, spec) =
        header.split_once('=').filter(|(unit, _)| unit.eq_ignore_ascii_case("bytes"))?;
    match spec.trim().split_once('-')? {
        ("", suffix) => Some(size.saturating_sub(number(suffix)?)..size),
        (first, "") => Some(number(first)?..size),
        (first, last) => {
            let (first, last) = (number(first)?, number(last)?);
            (first <= last).then(|| first..last.saturating_add(1).min(size))
        }
    }
}
