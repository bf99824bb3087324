use crate::fixtures::{
    self, add, drain, files, meta, named, session, sized, upload, upload_stored,
};
use satchel_host::digest;
use satchel_io::{Code, Folder};
use satchel_uploads::testing::{ChunkedBody, properties};
use satchel_uploads::{FileInfo, Status};
use serde_json::json;

#[test]
fn an_added_file_is_queued_and_then_converted() {
    let host = fixtures::host();
    let queued = add(&host, "notes.txt", b"Hello", &[]).unwrap();
    assert_eq!((queued.status, queued.attempts), (Status::Processing, 0));
    drain(&host);
    let (id, now) = (&queued.upload_id, host.clock.get());
    assert_eq!(
        meta(&host, &queued),
        json!({
            "uploadId": id, "sessionId": "s", "filename": "notes.txt", "mimeType": "text/plain",
            "size": 5, "path": format!("/session/uploads/{id}/notes.txt"), "status": "ready",
            "source": { "kind": "file" }, "attempts": 1, "extractedContent": "Hello",
            "derivedPaths": ["content.md"], "capabilities": { "text": true },
            "artifacts": [
                { "path": "content.md", "mimeType": "text/markdown", "size": 6, "role": "content" },
            ],
            "createdAt": now, "completedAt": now, "terminalEventPersisted": true,
        })
    );
    assert!(files(&host, &queued).text("meta.json").unwrap().starts_with("{\n  \"uploadId\""));
}

#[test]
fn no_name_overwrites_anything() {
    let host = fixtures::host();
    for (sent, shown, stored) in [
        ("meta.json", "meta.json", "meta-2.json"),
        ("CONTENT.md", "CONTENT.md", "CONTENT-2.md"),
        ("images", "images", "images-2"),
        ("../../x.txt", "x.txt", "x.txt"),
        ("CON", "_CON", "_CON"),
        ("a<b>.txt", "a<b>.txt", "a_b_.txt"),
        ("e\u{301}\n.txt", "\u{e9}_.txt", "\u{e9}_.txt"),
    ] {
        let upload = upload(&host, sent, b"words");
        assert_eq!((&*upload.filename, &*upload.original_name), (shown, stored));
        assert_eq!(files(&host, &upload).text(stored).unwrap(), "words");
        assert_eq!(meta(&host, &upload)["status"], "ready");
    }
}

#[test]
fn a_refused_file_leaves_nothing() {
    let host = fixtures::host();
    host.set("limits.maxFileBytes", 10);
    host.set("allowedTypes", "text/*, application/pdf");
    let refusal = |file: FileInfo, bytes: &[u8], options: &[(&str, &str)]| {
        let body = ChunkedBody::new(bytes, 3);
        let error = session(&host, "s").add(&file, &body, &properties(options)).unwrap_err();
        assert_eq!(error.status, 400);
        assert_eq!(host.workspace.root.paths(), [""; 0]);
        assert!(!host.journal.dump().contains("opened"));
        error.code
    };
    let hashed = |sha256: String| FileInfo { sha256: Some(sha256), ..named("a.txt") };
    assert_eq!(refusal(named("a.txt"), b"eleven byte", &[]), Code::TooLarge);
    assert_eq!(refusal(named("a.txt"), b"GIF89a\x01\0\x01\0", &[]), Code::Unsupported);
    assert_eq!(refusal(sized("a.txt", 4), b"abc", &[]), Code::Corrupt);
    assert_eq!(refusal(hashed(digest::of_text("x")), b"abc", &[]), Code::Corrupt);
    assert_eq!(refusal(hashed("ABC".into()), b"abc", &[]), Code::InvalidArgument);
    assert_eq!(refusal(named(""), b"abc", &[]), Code::InvalidArgument);
    assert_eq!(refusal(named("a.txt"), b"abc", &[("pages", "x")]), Code::InvalidArgument);
}

#[test]
fn an_idempotency_key_gives_the_same_upload() {
    let host = fixtures::host();
    let keyed = |bytes| add(&host, "a.txt", bytes, &[("idempotencyKey", "k")]);
    let first = keyed(b"one").unwrap();
    assert_eq!(keyed(b"one").unwrap().upload_id, first.upload_id);
    assert_eq!(keyed(b"two").unwrap_err().code, Code::Conflict);
    assert_eq!(host.workspace.root.list("s/uploads").unwrap().len(), 1);
    session(&host, "s").delete(&first.upload_id).unwrap();
    assert_ne!(keyed(b"two").unwrap().upload_id, first.upload_id);
}

#[test]
fn a_full_queue_refuses_until_it_has_room() {
    let host = fixtures::host();
    host.set("limits.maxQueuedUploads", 2);
    let statuses: Vec<_> =
        (0..3).map(|_| add(&host, "a.txt", b"a", &[]).err().map(|error| error.status)).collect();
    assert_eq!(statuses, [None, None, Some(503)]);
    drain(&host);
    assert!(add(&host, "a.txt", b"a", &[]).is_ok());
}

#[test]
fn a_file_that_is_only_kept_is_ready_at_once() {
    let host = fixtures::host();
    let kept = add(&host, "a.txt", b"a", &[("convert", "false"), ("messageId", "m")]).unwrap();
    assert_eq!((kept.status, kept.capabilities), (Status::Ready, vec!["assetOnly".into()]));
    assert_eq!((kept.used_in_message_id.as_deref(), host.alarm.get()), (Some("m"), None));
}

#[test]
fn a_stored_file_is_held_to_its_declared_size_and_hash() {
    let host = fixtures::host();
    let session = session(&host, "s");
    host.blobs.stored.write_file("s/b", b"abc").unwrap();
    let outcome = |size, text| {
        let file = FileInfo { sha256: Some(digest::of_text(text)), ..sized("a.txt", size) };
        let queued = session.register_stored(&file, "s/b", &[]).unwrap();
        session.process(&queued.upload_id).unwrap().error.map(|error| error.message)
    };
    assert_eq!(outcome(3, "abc"), None);
    assert_eq!(outcome(4, "abc").unwrap(), "The file's size is 3 bytes, not 4.");
    assert_eq!(outcome(3, "abd").unwrap(), "The file's sha256 is not the declared one.");
}

#[test]
fn a_blob_that_cannot_be_opened_is_refused_and_left_alone() {
    let host = fixtures::host();
    host.blobs.stored.write_file("t/b", b"abc").unwrap();
    let status = |blob_ref| {
        session(&host, "s").register_stored(&sized("a", 3), blob_ref, &[]).unwrap_err().status
    };
    assert_eq!((status("t/b"), status("s/none")), (403, 404));
    assert_eq!(["s/./b", "s//b", "s/a/../b", "s\\b", "s/b/"].map(status), [403; 5]);
    let overlong = format!("s/{}", "b".repeat(1023));
    assert_eq!(status(&overlong), 400);
    host.blobs.is_missing.set(true);
    assert_eq!(status("s/b"), 500);
    assert_eq!(*host.blobs.released.borrow(), [""; 0]);
}

#[test]
fn lists_are_in_order_and_come_in_pages() {
    let host = fixtures::host();
    let session = session(&host, "s");
    let mut ids: Vec<_> = (0..20).map(|_| upload(&host, "a.txt", b"a").upload_id).collect();
    ids.push(upload_stored(&host, "s/b", b"b").upload_id);
    session.delete(&ids.remove(0)).unwrap();
    session.mark_used(&ids[..2], "m").unwrap();
    let list = |options: &[(&str, &str)]| {
        let page = session.list(&properties(options)).unwrap();
        (page.uploads.into_iter().map(|it| it.upload_id).collect::<Vec<_>>(), page.next)
    };
    assert_eq!(list(&[]), (ids.clone(), None));
    assert_eq!(list(&[("pending", "true")]), (ids[2..].into(), None));
    assert_eq!(list(&[("limit", "3")]), (ids[..3].into(), Some(ids[2].clone())));
    assert_eq!(list(&[("limit", "17"), ("after", &ids[2])]), (ids[3..].into(), None));
}

#[test]
fn marking_is_all_or_nothing_and_keeps_the_first_message() {
    let host = fixtures::host();
    let (session, upload) = (session(&host, "s"), upload(&host, "a.txt", b"a"));
    let ids = [upload.upload_id.clone(), "missing".into()];
    assert_eq!(session.mark_used(&ids, "m0").unwrap_err().code, Code::NotFound);
    session.mark_used(&ids[..1], "m1").unwrap();
    session.mark_used(&ids[..1], "m2").unwrap();
    assert_eq!(meta(&host, &upload)["usedInMessageId"], "m1");
}

#[test]
fn a_call_makes_as_many_host_calls_in_a_large_session_as_in_a_small_one() {
    let host = fixtures::host();
    let cost = || {
        let start = host.faults.calls();
        let id = upload(&host, "a.txt", b"a").upload_id;
        session(&host, "s").purge(&id).unwrap();
        host.faults.calls() - start
    };
    upload(&host, "a.txt", b"a");
    let small = cost();
    (0..300).for_each(|_| drop(upload(&host, "a.txt", b"a")));
    assert_eq!(cost(), small);
}
