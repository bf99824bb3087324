use crate::fixtures::{self, add, files, meta, session, upload, upload_stored};
use satchel_io::{Code, Folder};
use satchel_uploads::{Status, testing::answer};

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
    assert_eq!(host.journal.dump(), "s/.session {\"v\":1,\"type\":\"open\"}\n");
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
