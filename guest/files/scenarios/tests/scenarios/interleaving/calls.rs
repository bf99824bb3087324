//! A session with one of everything, and the calls that can be made on it.

use super::REFUSED;
use super::state::without_ids;
use crate::converter::pdf;
use crate::support::*;
use satchel_io::{Code, Error, Folder, Result, memory::MemorySource};
use satchel_protocols::transfer;
use satchel_uploads::testing::{ChunkedBody, properties};
use satchel_uploads::{FileInfo, SESSION_CLOSING, Upload, run_due};
use serde_json::{Value, json};

pub struct Scene {
    pub fixture: Fixture,
    /// A ready PDF that has been stored as a document, placed and sent.
    ready: String,
    document: Value,
    /// Ready, from the blob `s1/given`.
    stored: String,
    queued: String,
    /// All its parts have come.
    in_parts: String,
}

fn file(name: &str, size: u64) -> FileInfo {
    FileInfo { filename: name.into(), size: Some(size), ..FileInfo::default() }
}

fn secret() -> Vec<u8> {
    pdf(2, "damaged", 0)
}

impl Scene {
    pub fn new() -> Self {
        let fixture = Fixture::new();
        let uploads = fixture.uploads();
        let ready = fixture.upload("ready.pdf", &secret());
        let document = fixture.store("ready.pdf", &secret());
        fixture.call("place_upload", json!({ "upload": ready, "path": "placed.pdf" }), &[]);
        fixture.call("send_file", json!({ "path": "placed.pdf", "name": "sent.pdf" }), &[]);
        fixture.host.blobs.stored.write_file("s1/given", b"given").unwrap();
        let stored = uploads.register_stored(&file("stored.txt", 5), "s1/given", &[]).unwrap();
        let stored = uploads.process(&stored.upload_id).unwrap().upload_id;
        let queued = fixture.queue("queued.txt", b"queued").upload_id;
        let in_parts = uploads.begin_parts(&file("parts.txt", 4), &[]).unwrap().upload_id;
        uploads.put_part(&in_parts, 1, &ChunkedBody::new(b"part", 4)).unwrap();
        drop(uploads);
        Self { fixture, ready, document, stored, queued, in_parts }
    }
}

pub type Call = (&'static str, fn(&Fixture, &Scene) -> String);

pub const CALLS: [Call; 28] = [
    ("add", |f, _| {
        let key = properties(&[("idempotencyKey", "k")]);
        done(f.uploads().add(&file("new.txt", 3), &ChunkedBody::new(b"new", 2), &key))
    }),
    ("register", |f, _| done(f.uploads().register_stored(&file("again.txt", 5), "s1/given", &[]))),
    ("begin parts", |f, _| done(f.uploads().begin_parts(&file("begun.txt", 9), &[]))),
    ("put part", |f, s| done(f.uploads().put_part(&s.in_parts, 1, &ChunkedBody::new(b"PART", 4)))),
    ("complete", |f, s| done(f.uploads().complete_parts(&s.in_parts))),
    ("abort", |f, s| erased(f.uploads().abort_parts(&s.in_parts))),
    ("process", |f, s| answer(f.uploads().process(&s.queued).map(status))),
    ("run due", |f, _| done(run_due(f.host.host()))),
    ("reprocess", |f, s| {
        // It finds the upload queued if another has just done the same.
        let queued = done(f.uploads().reprocess(&s.ready, &[])).replace("conflict", "done");
        // Its run is what takes the files away.
        drop(f.uploads().process(&s.ready));
        queued
    }),
    ("mark used", |f, s| done(f.uploads().mark_used(&[s.stored.clone(), s.ready.clone()], "m"))),
    ("delete", |f, s| erased(f.uploads().delete(&s.ready))),
    ("delete stored", |f, s| erased(f.uploads().delete(&s.stored))),
    ("purge", |f, s| erased(f.uploads().purge(&s.ready))),
    ("purge stored", |f, s| erased(f.uploads().purge(&s.stored))),
    ("purge queued", |f, s| erased(f.uploads().purge(&s.queued))),
    ("close", |f, _| done(f.uploads().close_session())),
    ("fork", |f, _| done(f.uploads().fork_session("s2"))),
    ("delete session", |f, _| done(f.uploads().delete_session())),
    ("delete fork", |f, _| {
        done(satchel_uploads::Session::new(f.host.host(), "s2").unwrap().delete_session())
    }),
    ("store", |f, _| done(f.try_store(&secret(), &[("pages", "1")]))),
    ("place", |f, s| tool(f, "place_upload", json!({ "upload": s.ready }))),
    ("place stored", |f, s| tool(f, "place_upload", json!({ "upload": s.stored }))),
    ("send", |f, s| {
        tool(f, "send_file", json!({ "path": format!("uploads/{}/ready.pdf", s.ready) }))
    }),
    ("send placed", |f, _| tool(f, "send_file", json!({ "path": "placed.pdf" }))),
    ("read", |f, s| tool(f, "read_upload", json!({ "upload": s.ready }))),
    ("for model", |f, s| {
        for_model(f, &json!({ "type": "upload", "uploadId": s.ready, "pages": "1" }), "anthropic")
    }),
    ("document for model", |f, s| for_model(f, &s.document, "text-only")),
    ("begin turn", |f, _| {
        let frame = json!({ "message": "Hi", "files": [{ "name": "a", "url": "data:,a" }] });
        done(transfer::begin_turn(&f.session(&[]), &MemorySource::new(frame.to_string())))
    }),
];

fn status(upload: Upload) -> String {
    upload.status.as_str().into()
}

fn for_model(fixture: &Fixture, item: &Value, provider: &str) -> String {
    let history = json!([user([item])]).to_string();
    // As a host does that holds the answer whole.
    let resolve = || fixture.resolve_text(&history, &[("provider", provider)]);
    let again = |error: Error| if error.code == Code::Overtaken { resolve() } else { Err(error) };
    answer(resolve().or_else(again).map(|(request, _)| request))
}

fn tool(fixture: &Fixture, name: &str, input: Value) -> String {
    match satchel_tools::call(&fixture.session(&[]), name, &input.to_string()) {
        Ok(reply) if reply.is_error && reply.text.starts_with("The session ") => REFUSED.into(),
        Ok(reply) if reply.is_error => "no such file".into(),
        reply => answer(reply.map(|reply| without_ids(&reply.text))),
    }
}

/// Whichever of two erasings comes second finds nothing, or helps the first.
fn erased(result: Result<()>) -> String {
    done(result.or_else(|error| if error.code == Code::NotFound { Ok(()) } else { Err(error) }))
}

fn done<T>(result: Result<T>) -> String {
    answer(result.map(|_| "done".into()))
}

fn answer(result: Result<String>) -> String {
    let refusals =
        [SESSION_CLOSING, "The session is closed.", "The session was deleted during the call."];
    result.unwrap_or_else(|error| match refusals.contains(&&*error.message) {
        true => REFUSED.into(),
        false => error.code.as_str().into(),
    })
}
