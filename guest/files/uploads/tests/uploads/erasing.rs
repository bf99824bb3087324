use crate::fixtures::{self, add, archive, files, meta, session, sized, upload, upload_stored};
use satchel_host::{Change, Journal, LogId, digest};
use satchel_io::{Code, Folder};
use satchel_uploads::Status;
use satchel_uploads::testing::{MemoryHost, answer};

#[test]
fn deleting_leaves_only_a_record() {
    let host = fixtures::host();
    let (session, upload) = (session(&host, "s"), upload_stored(&host, "s/b", b"secret"));
    session.delete(&upload.upload_id).unwrap();
    session.delete(&upload.upload_id).unwrap();
    assert_eq!(session.get(&upload.upload_id).unwrap().status, Status::Deleted);
    assert_eq!(session.open(&upload.upload_id, None).err().unwrap().code, Code::NotFound);
    assert_eq!(files(&host, &upload).paths(), ["meta.json"]);
    assert_eq!(meta(&host, &upload)["status"], "deleted");
    assert_eq!(*host.blobs.released.borrow(), ["s/b"]);
    assert!(!(host.journal.dump() + &meta(&host, &upload).to_string()).contains("secret"));
}

#[test]
fn a_used_upload_can_only_be_purged_and_then_no_trace_is_left() {
    let host = fixtures::host();
    host.preprocess("ocr", &["image/*"], &[], |_, _, _, to| answer(to, "Read"));
    let session = session(&host, "s");
    let options = [("messageId", "m"), ("idempotencyKey", "k")];
    let id = add(&host, "a.txt", b"SCAN 2", &options).unwrap().upload_id;
    session.process(&id).unwrap();
    assert_eq!(session.delete(&id).unwrap_err().code, Code::Conflict);
    session.purge(&id).unwrap();
    assert_eq!(session.get(&id).unwrap_err().code, Code::NotFound);
    assert_eq!(host.workspace.root.paths(), [""; 0]);
    let logs: Vec<_> = host.journal.ids().into_iter().map(|log| log.name).collect();
    assert_eq!(logs, [".session", ".usage"]);
}

#[test]
fn purging_removes_the_stored_document_of_the_same_bytes() {
    let host = fixtures::host();
    let upload = upload(&host, "a.pdf", b"%PDF-1.7\n");
    let document = format!("s/.documents/{}.pdf", upload.sha256.unwrap());
    for path in [&document, "s/.model/cut", "s/.documents/other.pdf"] {
        host.workspace.root.write_file(path, b"%PDF-1.7\n").unwrap();
    }
    session(&host, "s").purge(&upload.upload_id).unwrap();
    assert_eq!(host.workspace.root.paths(), ["s/.documents/other.pdf"]);
}

#[test]
fn a_blob_that_is_registered_twice_goes_with_the_last_upload() {
    let host = fixtures::host();
    let uploads = [upload_stored(&host, "s/b", b"a"), upload_stored(&host, "s/b", b"a")];
    session(&host, "s").delete(&uploads[0].upload_id).unwrap();
    assert_eq!(host.blobs.stored.paths(), ["s/b"]);
    session(&host, "s").delete(&uploads[1].upload_id).unwrap();
    assert_eq!(*host.blobs.released.borrow(), ["s/b"]);
}

/// An archive whose member lies in the blob store, and that blob registered as an upload.
fn sharing_a_blob(host: &MemoryHost) -> [String; 2] {
    host.set("limits.maxLocalArtifactBytes", 4);
    let outer = upload(host, "a.txt", &archive(&[("big.txt", b"12345")]));
    let blob_ref = outer.artifacts.iter().find_map(|it| it.blob_ref.clone()).unwrap();
    let inner = session(host, "s").register_stored(&sized("b.txt", 5), &blob_ref, &[]).unwrap();
    [outer.upload_id, inner.upload_id]
}

#[test]
fn an_artifact_s_blob_that_is_registered_goes_with_the_last_of_the_two() {
    for [first, second] in [[0, 1], [1, 0]] {
        let host = fixtures::host();
        let (session, ids) = (session(&host, "s"), sharing_a_blob(&host));
        session.delete(&ids[first]).unwrap();
        assert_eq!(host.blobs.stored.paths().len(), 1);
        session.delete(&ids[second]).unwrap();
        assert_eq!(host.blobs.stored.paths(), [""; 0]);
    }
    let host = fixtures::host();
    let (session, [outer, inner]) = (session(&host, "s"), sharing_a_blob(&host));
    session.reprocess(&outer, &[]).and_then(|_| session.process(&outer)).unwrap();
    assert_eq!(session.open(&inner, None).unwrap().size(), 5);
}

#[test]
fn no_password_outlasts_its_use_even_if_nothing_is_converted() {
    let host = fixtures::host();
    add(&host, "a.txt", b"a", &[("password", "sesame"), ("convert", "false")]).unwrap();
    assert!(!host.journal.dump().contains("sesame"));
    add(&host, "a.txt", b"LOCKED", &[("password", "sesame")]).unwrap();
    session(&host, "s").fork_session("t").unwrap();
    fixtures::drain(&host);
    assert_eq!(session(&host, "t").list(&[]).unwrap().uploads[1].status, Status::Ready);
    assert!(!host.journal.dump().contains("sesame"));
}

#[test]
fn a_session_of_format_1_loses_its_passwords_and_keeps_its_shared_blobs() {
    let host = fixtures::host();
    host.blobs.stored.write_file("s/b", b"abc").unwrap();
    let opened = r#"{"v":1,"type":"opened","at":1,"expiresAt":2,"filename":"a","originalName":"a""#;
    let accepted = r#"{"v":1,"type":"accepted","at":3,"size":3,"mimeType":"text/plain"}"#;
    let held = r#"{"v":1,"type":"held","refs":["s/b"]}"#;
    let finished = r#"{"v":1,"type":"finished","at":4,"report":{}}"#;
    let password = r#"{"v":1,"type":"unlocked","password":"sesame"}"#;
    let holders = format!(".blob.{}", digest::of_text("s/b"));
    for (name, events) in [
        (".session", vec![r#"{"v":1,"type":"open"}"#]),
        ("outer", vec![&format!("{opened}}}"), password, accepted, held, finished]),
        ("inner", vec![&format!(r#"{opened},"blobRef":"s/b"}}"#), held, accepted, finished]),
        (&holders, vec![r#"{"v":1,"uploadId":"inner"}"#]),
    ] {
        let events = events.into_iter().map(String::from).collect();
        let id = LogId { session_id: "s".into(), name: name.into() };
        host.journal.append(&id, 0, &Change { events, ..Change::default() }).unwrap();
    }
    session(&host, "s").delete("inner").unwrap();
    assert_eq!(host.blobs.stored.paths(), ["s/b"]);
    assert!(!host.journal.dump().contains("sesame"));
    session(&host, "s").delete("outer").unwrap();
    assert_eq!(host.blobs.stored.paths(), [""; 0]);
}
