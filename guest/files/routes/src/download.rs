//! Serves an original or an artifact, so that nothing in it can run in the host's origin.

use crate::{Content, Request, Response};
use satchel_io::{Error, Result, Source, property, role};
use satchel_uploads::{Session, Upload, percent_encode};
use std::ops::Range;

/// The endings of the types that a browser would run, or let a page load as code.
const ACTIVE_TYPES: [&str; 8] =
    ["html", "xml", "xsl", "javascript", "ecmascript", "css", "wasm", "related"];

/// So much of a text shows its encoding.
const SAMPLE_BYTES: usize = 64 << 10;

/// `name` is the original's or an artifact's path.
pub fn serve(session: &Session, id: &str, name: &str, request: &Request) -> Result<Response> {
    let upload = session.get_brief(id)?;
    let is_set = |flag| property(&request.query(), flag).map(|value| value == Some(true));
    let file = if is_set("original")? {
        File::original(&upload)
    } else {
        File::named(session, &upload, name)?
    };
    let source = session.open(id, file.path)?;
    let size = source.size();
    let etag = format!("\"{id}-{}-{size}\"", file.written_at);
    if request.header("if-match").is_some_and(|tags| !lists(tags, &etag)) {
        let error = Error::conflict("The file is not the one that If-Match names.");
        return Ok(Response::failure(412, "precondition_failed", &error));
    }
    if is_cached(request, &etag) {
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
    let content_type = if is_masked { media::BINARY.into() } else { file.content_type(&*source)? };
    let is_saved = is_active || is_set("download")?;
    let Range { start, end } = range.clone().unwrap_or(0..size);
    let content = Content::Range { source, offset: start, length: end - start };
    let response = Response::new(if range.is_some() { 206 } else { 200 }, &content_type, content)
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

/// Whether a header's list of entity tags has this one.
fn lists(tags: &str, tag: &str) -> bool {
    tags == "*" || tags.split(',').any(|it| it.trim() == tag)
}

/// Whether the client has the file with this tag. Here a weak tag matches too.
pub fn is_cached(request: &Request, etag: &str) -> bool {
    let has = |tags: &str| lists(tags, etag) || lists(tags, &format!("W/{etag}"));
    request.header("if-none-match").is_some_and(has)
}

struct File<'a> {
    /// None for the original.
    path: Option<&'a str>,
    filename: &'a str,
    mime_type: String,
    written_at: u64,
    /// Whether a conversion wrote it, and so as UTF-8.
    is_markdown: bool,
}

impl<'a> File<'a> {
    fn original(upload: &'a Upload) -> Self {
        let (filename, mime_type) = (&upload.filename, upload.mime_type.clone());
        Self { path: None, filename, mime_type, written_at: upload.created_at, is_markdown: false }
    }

    /// The original also answers to the name that it was sent under, unless an artifact has it.
    fn named(session: &Session, upload: &'a Upload, name: &'a str) -> Result<Self> {
        // No artifact has the name under which the original is kept.
        let is_original = name == upload.original_name && upload.blob_ref.is_none();
        let artifact =
            if is_original { None } else { session.artifact(&upload.upload_id, name)? };
        if artifact.is_none() && (name == upload.original_name || name == upload.filename) {
            return Ok(Self::original(upload));
        }
        let artifact = artifact.unwrap_or_default();
        let is_markdown = matches!(&*artifact.role, role::CONTENT | role::MEMBER_CONTENT);
        let mime_type = if is_markdown { media::MARKDOWN.into() } else { artifact.mime_type };
        let filename = name.rsplit('/').next().unwrap_or(name);
        let written_at = upload.completed_at.unwrap_or_default();
        Ok(Self { path: Some(name), filename, mime_type, written_at, is_markdown })
    }

    /// Without a charset a browser takes UTF-8 for its local code page. A text that really is in
    /// one gets none, which leaves the browser to guess.
    fn content_type(&self, source: &dyn Source) -> Result<String> {
        let charset = if self.is_markdown {
            Some("utf-8")
        } else if media::is_text(&self.mime_type) {
            charset_of(&source.read(0, SAMPLE_BYTES)?, source.size() <= SAMPLE_BYTES as u64)
        } else {
            None
        };
        let parameter = charset.map(|charset| format!("; charset={charset}")).unwrap_or_default();
        Ok(format!("{}{parameter}", self.mime_type))
    }
}

fn charset_of(start: &[u8], is_whole: bool) -> Option<&'static str> {
    match (start, std::str::from_utf8(start)) {
        ([0xff, 0xfe, 0, 0, ..], _) => None,
        ([0xff, 0xfe, ..], _) => Some("utf-16le"),
        ([0xfe, 0xff, ..], _) => Some("utf-16be"),
        // UTF-16 without a mark passes for UTF-8 with many a NUL.
        _ if start.contains(&0) => None,
        (_, Ok(_)) => Some("utf-8"),
        // The sample may end inside a character.
        (_, Err(error)) => (error.error_len().is_none() && !is_whole).then_some("utf-8"),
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
