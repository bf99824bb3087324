use crate::fixtures::{self, drain, session, upload};
use satchel_io::{Code, Folder};
use satchel_uploads::{Status, testing::MemoryHost};
use serde_json::{Value, json};

/// Leaves an upload as roj does, with `fields` over those that every version has.
fn leave(host: &MemoryHost, id: &str, fields: Value, files: &[&str]) {
    let mut meta = json!({
        "uploadId": id, "sessionId": "s", "filename": "a.txt", "mimeType": "text/plain",
        "size": 3, "path": "/data/a.txt", "status": "ready", "createdAt": 5,
    });
    meta.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let folder = host.workspace.root.subfolder(&format!("s/uploads/{id}")).unwrap();
    folder.write_file("meta.json", meta.to_string().as_bytes()).unwrap();
    files.iter().for_each(|path| folder.write_file(path, b"abc").unwrap());
}

#[test]
fn an_old_upload_reads_and_renders_as_it_did() {
    let host = fixtures::host();
    let fields = json!({ "extractedContent": "Listing", "derivedPaths": ["content.md", "../x"] });
    leave(&host, "old", fields, &["a.txt", "content.md"]);
    let session = session(&host, "s");
    assert_eq!(
        session.attachment_block(&["old".into()]).unwrap(),
        "<attachment uploadId=\"old\" filename=\"a.txt\" type=\"text/plain\" \
         basePath=\"/session/uploads/old\">\nListing\n</attachment>"
    );
    assert_eq!(session.get("old").unwrap().artifacts.len(), 1);
    assert_eq!(session.open("old", Some("content.md")).unwrap().size(), 3);
}

#[test]
fn a_stored_upload_keeps_its_capabilities_and_its_blobs() {
    let host = fixtures::host();
    let fields = json!({
        "source": { "kind": "blob", "blobRef": "s/original" },
        "capabilities": { "pagesProcessed": 2, "embeddedImages": false, "text": true },
        "derivedPaths": ["notes.txt"],
        "artifacts": [{
            "path": "preview-1.jpg", "mimeType": "image/jpeg", "size": 4,
            "description": "Page 1", "blobRef": "s/full",
        }],
    });
    leave(&host, "new", fields, &["preview-1.jpg", "notes.txt"]);
    let block = session(&host, "s").attachment_block(&["new".into()]).unwrap();
    assert!(block.contains(
        " capabilities=\"text,embeddedImages=false,pagesProcessed=2\">\n[File uploaded: a.txt]\n\
         - preview-1.jpg (image/jpeg, 4B) — Page 1 (original kept by host)\n- notes.txt\nThe host"
    ));
    session(&host, "s").delete_session().unwrap();
    assert_eq!(*host.blobs.released.borrow(), ["s/full", "s/original"]);
}

#[test]
fn each_status_carries_over_and_an_interrupted_run_is_repeated() {
    let host = fixtures::host();
    leave(&host, "a", json!({ "status": "processing", "attempts": 1 }), &["a.txt"]);
    leave(&host, "b", json!({ "status": "failed", "usedInMessageId": "auto-dequeued" }), &[]);
    leave(&host, "c", json!({ "status": "deleted" }), &[]);
    leave(&host, "d", json!({ "status": 7 }), &[]);
    leave(&host, "e", json!({ "filename": "../../secret" }), &[]);
    leave(&host, "f", json!({ "usedInMessageId": "m".repeat(2 << 20) }), &[]);
    assert_eq!(session(&host, "s").list(&[]).unwrap().uploads.len(), 2);
    drain(&host);
    let state =
        |id| session(&host, "s").get(id).map(|upload| (upload.status, upload.attempts)).ok();
    assert_eq!(
        ["a", "b", "c", "d"].map(state),
        [Some((Status::Ready, 2)), Some((Status::Failed, 0)), Some((Status::Deleted, 0)), None]
    );
}

#[test]
fn nothing_is_taken_in_once_the_session_is_in_use() {
    let host = fixtures::host();
    upload(&host, "a.txt", b"a");
    leave(&host, "forged", json!({}), &["a.txt"]);
    session(&host, "s").open_session().unwrap();
    assert_eq!(session(&host, "s").get("forged").unwrap_err().code, Code::NotFound);
}
