//! What the conformance suite cannot bring about over HTTP: faults of the host, its settings, and
//! bodies that are cut at every byte.

use satchel_io::{Folder, read_all};
use satchel_routes::{Access, Content, Request, handle, inspect};
use satchel_uploads::testing::{ChunkedBody, Fault, MemoryHost, properties};
use satchel_uploads::{SESSION_CLOSING, Session};
use serde_json::Value;

/// Holds all that looks like a delimiter and is none.
const CONTENT: &str = "\r\n--B-\r\n--Bx\r\n-\r\r\n--\n--B\r\n\r\n-";
const UPLOAD: &str = "/sessions/s/upload-async";

fn form(disposition: &str) -> String {
    format!(
        "preamble\r\n--B\r\nContent-Disposition: form-data; name=\"pages\"\r\n\r\n1\r\n\
         --B \r\ncontent-disposition: form-data; {disposition}\r\n\r\n{CONTENT}\r\n\
         --B\r\nContent-Disposition: form-data; name=messageId\r\n\r\nm\r\n--B--\r\nepilogue"
    )
}

fn plain_form() -> String {
    form("name=\"file\"; filename=\"a.txt\"")
}

fn request(method: &str, target: &str) -> Request {
    let headers = properties(&[("Content-Type", "Multipart/Form-Data; x=1; boundary=\"B\"")]);
    Request { method: method.into(), target: target.into(), headers }
}

fn post(host: &MemoryHost, target: &str, body: &[u8], chunk_bytes: usize) -> (u16, Value) {
    let body = ChunkedBody::new(body, chunk_bytes);
    let response = handle(host.host(), &request("POST", target), &body, None);
    assert_eq!(response.cause.is_some(), response.status == 500);
    let Content::Bytes(bytes) = response.content else { panic!("a range was answered") };
    (response.status, serde_json::from_slice(&bytes).unwrap_or_default())
}

fn session(host: &MemoryHost) -> Session<'_> {
    Session::new(host.host(), "s").unwrap()
}

#[test]
fn a_form_reads_the_same_in_chunks_of_any_size() {
    let form = plain_form();
    for chunk_bytes in 1..=form.len() {
        let host = MemoryHost::default();
        let (status, answer) = post(&host, UPLOAD, form.as_bytes(), chunk_bytes);
        assert_eq!(status, 202);
        let id = answer["uploadId"].as_str().unwrap();
        let original = session(&host).open(id, None).unwrap();
        assert_eq!(read_all(&*original, 99, "file").unwrap(), CONTENT.as_bytes());
        assert_eq!(session(&host).get(id).unwrap().used_in_message_id.unwrap(), "m");
    }
}

#[test]
fn a_form_that_is_cut_anywhere_is_refused_and_leaves_nothing() {
    let (host, form) = (MemoryHost::default(), plain_form());
    for length in 0..form.find("--B--").unwrap() + 5 {
        let (status, answer) = post(&host, UPLOAD, &form.as_bytes()[..length], 7);
        assert_eq!((status, &answer["error"]["type"]), (400, &"parse_error".into()), "{length}");
        assert_eq!(host.workspace.root.paths(), [""; 0]);
    }
}

#[test]
fn a_mutated_form_is_taken_or_refused() {
    let mut seed = 1_u64;
    let mut random = move |below: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % below
    };
    for _ in 0..2000 {
        let mut form = plain_form().into_bytes();
        for _ in 0..3 {
            let at = random(form.len());
            form[at] = b"\r\n-B\";=\\ \xff"[random(10)];
        }
        let (status, _) = post(&MemoryHost::default(), UPLOAD, &form, 1 + random(40));
        assert!(matches!(status, 202 | 400), "{status} for {}", form.escape_ascii());
    }
}

#[test]
fn file_names_read_as_each_kind_of_client_writes_them() {
    for (parameters, filename) in [
        (r#"filename="a;b=%22c%22 100%.txt""#, r#"a;b="c" 100%.txt"#),
        (r#"filename="say \"hi\".txt""#, r#"say "hi".txt"#),
        (r#"filename="C:\Users\me\a.txt""#, "a.txt"),
        (r#"FILENAME=plain.txt; x="y""#, "plain.txt"),
        (r#"filename="na_ve.txt"; filename*=UTF-8''na%C3%AFve.txt"#, "naïve.txt"),
    ] {
        let host = MemoryHost::default();
        let (_, answer) =
            post(&host, UPLOAD, form(&format!("name=file; {parameters}")).as_bytes(), 99);
        let upload = session(&host).get(answer["uploadId"].as_str().unwrap()).unwrap();
        assert_eq!(upload.filename, filename);
    }
}

#[test]
fn what_is_held_whole_is_bounded_and_a_client_sets_no_limit() {
    let refusal = |setting, value, target, body: &str| {
        let host = MemoryHost::default();
        host.set(setting, value);
        let (status, answer) = post(&host, target, body.as_bytes(), 99);
        assert_eq!(status, 400);
        answer["error"]["message"].as_str().unwrap().to_owned()
    };
    let (form, json) = (plain_form(), format!("{{\"a\":\"{}\"}}", "x".repeat(99)));
    let raised = &format!("{UPLOAD}?limits.maxFileBytes=999");
    assert!(refusal("limits.maxFileBytes", 9, raised, &form).contains("maxFileBytes"));
    assert!(refusal("limits.maxRequestBytes", 50, UPLOAD, &form).contains("maxRequestBytes"));
    let stored = "/sessions/s/uploads/stored";
    assert!(refusal("limits.maxRequestBytes", 50, stored, &json).contains("maxRequestBytes"));
    let endless_head = format!("--B\r\n{}", "x".repeat(20_000));
    assert!(refusal("limits.maxFileBytes", 9, UPLOAD, &endless_head).contains("too long"));
}

#[test]
fn a_fault_of_the_host_is_a_500_in_fixed_words() {
    let mut kinds = std::collections::BTreeSet::new();
    for call in 0..60 {
        let host = MemoryHost::default();
        host.faults.plan(call, Fault::Refuse);
        let (status, answer) = post(&host, UPLOAD, plain_form().as_bytes(), 999);
        assert!(matches!(status, 202 | 500) && !answer.to_string().contains("planned"), "{answer}");
        kinds.extend(answer["error"]["type"].as_str().map(String::from));
    }
    assert_eq!(Vec::from_iter(kinds), ["upload_start_error", "upload_storage_error"]);
}

#[test]
fn a_stored_file_is_registered_if_the_host_has_a_blob_store() {
    let host = MemoryHost::default();
    host.blobs.stored.write_file("s/b", b"abc").unwrap();
    let body = br#"{"filename":"a.txt","mimeType":"text/plain","size":3,"blobRef":"s/b"}"#;
    assert_eq!(post(&host, "/sessions/s/uploads/stored", body, 9).0, 202);
    host.blobs.is_missing.set(true);
    let (status, answer) = post(&host, "/sessions/s/uploads/stored", body, 9);
    assert_eq!((status, &answer["error"]["type"]), (500, &"internal_error".into()));
}

#[test]
fn a_session_whose_closing_was_cut_off_answers_503() {
    let host = MemoryHost::default();
    post(&host, UPLOAD, plain_form().as_bytes(), 999);
    host.faults.plan(3, Fault::Kill);
    assert_eq!(post(&host, "/sessions/s/close", b"", 1).0, 500);
    host.faults.heal();
    let (status, Value::Object(answer)) = post(&host, UPLOAD, plain_form().as_bytes(), 999) else {
        panic!("no object was answered")
    };
    assert_eq!(status, 503);
    assert_eq!(
        [&answer["error"]["type"], &answer["error"]["message"]],
        ["session_closing", SESSION_CLOSING]
    );
}

#[test]
fn a_host_without_a_spool_gets_the_messages_as_bytes() {
    let (host, history) = (MemoryHost::default(), br#"[{"role":"user","content":"Hi"}]"#);
    let (status, answer) = post(&host, "/sessions/s/for-model?provider=anthropic", history, 5);
    assert_eq!((status, &answer["messages"][0]["content"]), (200, &"Hi".into()));
}

#[test]
fn inspecting_names_what_a_request_would_touch() {
    let access = |method, target| {
        let Access { session_id, upload_id, action, .. } = inspect(&request(method, target))?;
        Some((session_id, upload_id, action))
    };
    let expected =
        |upload_id: Option<&str>, action| Some(("s".into(), upload_id.map(Into::into), action));
    assert_eq!(access("POST", "/sessions/s/tools/read_upload"), expected(None, "read"));
    assert_eq!(access("POST", "/sessions/s/tools/edit_pdf"), expected(None, "write"));
    assert_eq!(access("HEAD", "/sessions/%73/uploads/u/a/b?x"), expected(Some("u"), "read"));
    assert_eq!(access("POST", "/sessions/s/uploads/stored"), expected(None, "write"));
    assert_eq!(access("DELETE", "/sessions/s"), expected(None, "delete"));
    for target in ["", "/", "/sessions", "/sessions/s%2F..%2Ft/uploads", "/sessions/s/uploads/../x"]
    {
        assert_eq!(access("GET", target), None, "{target}");
    }
}
