//! Forms, the journal's events and `meta.json`, on a host in memory.

use satchel_host::{Change, Journal, LogId};
use satchel_io::Folder;
use satchel_routes::{Request, handle};
use satchel_uploads::testing::{ChunkedBody, MemoryHost, answer, properties};
use satchel_uploads::{FileInfo, Session};

pub const SESSION: &str = "s";
const UPLOAD: &str = "u";

/// Its one preprocessor answers the same to every file.
pub fn host() -> MemoryHost {
    let host = MemoryHost::default();
    host.preprocess("builtins", &["*/*"], &[], |_, _, _, folder| answer(folder, "# Text\n"));
    host
}

fn session(host: &MemoryHost) -> Session<'_> {
    Session::new(host.host(), SESSION).unwrap()
}

fn file() -> FileInfo {
    FileInfo { filename: "a.txt".into(), size: Some(3), ..FileInfo::default() }
}

/// Returns the upload's id.
pub fn add(host: &MemoryHost) -> String {
    let options = properties(&[("password", "p"), ("pages", "1-2"), ("idempotencyKey", "k")]);
    session(host).add(&file(), &ChunkedBody::new(b"abc", 3), &options).unwrap().upload_id
}

fn call(host: &MemoryHost, method: &str, path: &str, body: &ChunkedBody) -> u16 {
    let headers = properties(&[("content-type", "multipart/form-data; boundary=B")]);
    let target = format!("/sessions/{SESSION}/{path}");
    handle(host.host(), &Request { method: method.into(), target, headers }, body, None).status
}

/// A form is taken or refused, and alike however it is cut into chunks.
pub fn post_form(form: &[u8]) {
    let post = |chunk| call(&host(), "POST", "upload-async", &ChunkedBody::new(form, chunk));
    let status = post(usize::MAX);
    assert!(status < 500);
    assert_eq!(post(1 + form.len() % 13) < 300, status < 300);
}

pub fn forms() -> Vec<String> {
    let form = |name| {
        format!(
            "preamble\r\n--B\r\nContent-Disposition: form-data; name=pages\r\n\r\n1-2,4\r\n\
             --B \r\ncontent-disposition: form-data; name=\"file\"; {name}\r\n\
             Content-Type: text/plain\r\n\r\na\r\n--B-\r\n\
             --B\r\nContent-Disposition: form-data; name=messageId\r\n\r\nm\r\n--B--\r\n"
        )
    };
    [r#"filename="a;%22\"b.txt""#, "filename*=UTF-8''%C3%BC.txt"].map(form).into()
}

/// Asks all that reads a record or moves it on. Any of it may be refused.
fn work_on_upload(host: &MemoryHost) {
    let ask = |method, path: &str| call(host, method, path, &ChunkedBody::new(b"abc", 3));
    let (upload, parts) = (format!("uploads/{UPLOAD}"), format!("upload-parts/{UPLOAD}"));
    ask("GET", "uploads");
    ask("GET", &parts);
    ask("PUT", &format!("{parts}/1"));
    ask("POST", &format!("{parts}/complete"));
    satchel_uploads::recover(host.host()).ok();
    satchel_uploads::run_due(host.host()).ok();
    ask("GET", &upload);
    ask("GET", &format!("{upload}/content.md"));
    ask("GET", &format!("attachments?uploadIds={UPLOAD}"));
    session(host).fork_session("fork").ok();
    session(host).reprocess(UPLOAD, &[]).ok();
    ask("DELETE", &upload);
    session(host).delete_session().ok();
}

fn leave(host: &MemoryHost, name: &str, bytes: &[u8]) {
    host.workspace.root.write_file(&format!("{SESSION}/uploads/{UPLOAD}/{name}"), bytes).unwrap();
}

fn log_id(name: &str) -> LogId {
    LogId { session_id: SESSION.into(), name: name.into() }
}

/// Each line is an event.
pub fn replay_log(log: &[u8]) {
    let host = host();
    let events = String::from_utf8_lossy(log).lines().map(String::from).collect();
    let change = Change { events, due_at: Some(0), ..Change::default() };
    host.journal.append(&log_id(UPLOAD), 0, &change).unwrap();
    leave(&host, "a.txt", b"abc");
    work_on_upload(&host);
}

/// Looks at an upload after each step of its life.
fn life(look: fn(&MemoryHost, &str) -> String) -> Vec<String> {
    let host = host();
    let (session, id) = (session(&host), add(&host));
    let mut seen = vec![look(&host, &id)];
    session.process(&id).unwrap();
    session.mark_used(std::slice::from_ref(&id), "m").unwrap();
    seen.push(look(&host, &id));
    session.purge(&id).unwrap();
    seen.push(look(&host, &id));
    seen
}

pub fn logs() -> Vec<String> {
    let log = |host: &MemoryHost, id: &str| {
        host.journal.read(&log_id(id)).unwrap().events.join("\n") + "\n"
    };
    let host = host();
    let id = session(&host).begin_parts(&file(), &[]).unwrap().upload_id;
    session(&host).put_part(&id, 1, &ChunkedBody::new(b"abc", 3)).unwrap();
    let in_parts = log(&host, &id);
    session(&host).complete_parts(&id).unwrap();
    [life(log), vec![in_parts, log(&host, &id)]].concat()
}

/// As when roj, or the agent, wrote it.
pub fn take_in_meta(meta: &[u8]) {
    let host = host();
    leave(&host, "meta.json", meta);
    leave(&host, "a.txt", b"abc");
    leave(&host, "content.md", b"abc");
    work_on_upload(&host);
}

pub fn metas() -> Vec<String> {
    let from_roj = r#"{"uploadId":"u","sessionId":"s","filename":"a.txt","mimeType":"text/plain",
        "size":3,"path":"/a.txt","status":"failed","error":"e","createdAt":5,"attempts":1,
        "source":{"kind":"blob","blobRef":"s/a"},"capabilities":{"pagesProcessed":2,"text":true},
        "derivedPaths":["content.md"],"extractedContent":"Text","artifacts":[
        {"path":"p.jpg","mimeType":"image/jpeg","size":4,"description":"d","blobRef":"s/b"}]}"#;
    let mut metas = life(|host, id| {
        host.workspace.root.text(&format!("{SESSION}/uploads/{id}/meta.json")).unwrap_or_default()
    });
    metas.extend(["failed", "ready", "processing"].map(|it| from_roj.replace("failed", it)));
    metas
}
