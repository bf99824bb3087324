//! What a purge takes besides the upload's own folder.

use crate::converter::{pdf, png};
use crate::support::*;
use satchel_host::digest::Fingerprint;
use satchel_host::{Change, Journal, LogId};
use satchel_io::{Folder, memory::MemorySource};
use satchel_uploads::testing::Fault;
use satchel_uploads::{FileInfo, recover};
use serde_json::json;

fn place(fixture: &Fixture, upload: &str, path: &str) {
    assert!(!fixture.call("place_upload", json!({ "upload": upload, "path": path }), &[]).is_error);
}

fn send(fixture: &Fixture, path: &str) -> String {
    fixture.call("send_file", json!({ "path": path }), &[]).sent.unwrap().upload_id
}

fn live_uploads(fixture: &Fixture) -> Vec<String> {
    fixture.uploads().list(&[]).unwrap().uploads.into_iter().map(|it| it.upload_id).collect()
}

/// An upload that was stored, shown to a model, placed, and sent back in three ways.
fn much_copied() -> (Fixture, String) {
    let (fixture, bytes) = (Fixture::new(), pdf(2, "damaged", 0));
    let id = fixture.upload("a.pdf", &bytes);
    let stored = fixture.store("a.pdf", &bytes);
    let upload = json!({ "type": "upload", "uploadId": id });
    fixture.resolve(&user([&upload, &inline_pdf(&bytes)]), ANTHROPIC);
    place(&fixture, &id, "copy.pdf");
    place(&fixture, stored["document"]["path"].as_str().unwrap(), "repaired.pdf");
    for path in ["copy.pdf", "repaired.pdf", &format!("uploads/{id}/content.md")] {
        send(&fixture, path);
    }
    (fixture, id)
}

#[test]
fn a_purge_takes_all_that_was_stored_from_the_same_bytes_in_a_fork_too() {
    let files = [
        ("a.pdf", pdf(2, "", 0)),
        ("b.pdf", pdf(3, "damaged", 0)),
        ("c.png", png(4000, "rotated", 0)),
        ("d.txt", b"secret".to_vec()),
    ];
    for (name, bytes) in files {
        let fixture = Fixture::new();
        let other = fixture.store("other.pdf", &pdf(7, "", 0))["document"]["path"].take();
        let id = fixture.upload(name, &bytes);
        let item = fixture.store(name, &bytes);
        fixture.try_store(&bytes, &[("filename", name), ("pages", "1")]).unwrap();
        fixture.part(&item, ANTHROPIC);
        fixture.part(&item, &[("provider", "text-only")]);
        fixture.uploads().fork_session("s2").unwrap();
        for session in ["s1", "s2"] {
            let uploads = satchel_uploads::Session::new(fixture.host.host(), session).unwrap();
            uploads.purge(&id).unwrap();
            let left = fixture.host.workspace.root.subfolder(session).unwrap().paths();
            assert_eq!(json!(left), json!([other]), "{name} in {session}");
        }
    }
}

#[test]
fn a_purge_finds_the_documents_of_a_stored_upload_that_came_without_a_hash() {
    let (fixture, bytes) = (Fixture::new(), pdf(2, "encrypted", 0));
    fixture.host.blobs.stored.write_file("s1/blob", &bytes).unwrap();
    let size = Some(bytes.len() as u64);
    let file = FileInfo { filename: "a.pdf".into(), size, ..FileInfo::default() };
    let upload = fixture.uploads().register_stored(&file, "s1/blob", &[]).unwrap();
    fixture.store("a.pdf", &bytes);
    fixture.uploads().purge(&upload.upload_id).unwrap();
    assert_eq!(fixture.folder().paths(), [""; 0]);
}

#[test]
fn a_note_without_a_kind_is_of_a_document() {
    let fixture = Fixture::new();
    let id = fixture.upload("a.txt", b"abc");
    let file = Fingerprint::of(&MemorySource::new("abc")).unwrap();
    let note = json!({ "v": 1, "from": file, "to": file, "path": ".documents/x.md" });
    let log = LogId { session_id: "s1".into(), name: ".derived.3".into() };
    let change = Change { events: vec![note.to_string()], ..Change::default() };
    fixture.host.journal.append(&log, 0, &change).unwrap();
    fixture.overwrite(".documents/x.md", b"other");
    fixture.uploads().purge(&id).unwrap();
    assert_eq!(fixture.folder().paths(), [""; 0]);
}

#[test]
fn a_purge_takes_the_copies_that_the_tools_made_and_leaves_no_hash() {
    let (fixture, id) = much_copied();
    fixture.uploads().purge(&id).unwrap();
    assert_eq!(fixture.folder().paths(), [""; 0]);
    let logs: Vec<_> = fixture.host.journal.ids().into_iter().map(|log| log.name).collect();
    assert_eq!(logs, [".sent", ".session", ".usage"]);
}

#[test]
fn a_purge_leaves_the_agents_work_and_the_persons_other_uploads() {
    let fixture = Fixture::new();
    let [id, twin] = ["a.txt", "b.txt"].map(|name| fixture.upload(name, b"secret"));
    place(&fixture, &id, "edited.txt");
    fixture.overwrite("edited.txt", b"public");
    fixture.overwrite("own-copy.txt", b"secret");
    let work = send(&fixture, "edited.txt");
    let same_bytes = send(&fixture, "own-copy.txt");
    fixture.uploads().purge(&id).unwrap();
    assert_eq!(live_uploads(&fixture), [&*twin, &work, &same_bytes]);
    fixture.uploads().purge(&twin).unwrap();
    assert_eq!(live_uploads(&fixture), [work]);
    assert_eq!(fixture.folder().text("edited.txt").unwrap(), "public");
    assert_eq!(fixture.folder().text("own-copy.txt").unwrap(), "secret");
}

#[test]
fn a_purge_that_is_cut_off_anywhere_still_takes_every_copy() {
    // The intent is journaled by the fifth call.
    for call in 5.. {
        let (fixture, id) = much_copied();
        fixture.host.faults.plan(call, Fault::Kill);
        if fixture.uploads().purge(&id).is_ok() {
            return assert!(call > 50);
        }
        fixture.host.faults.heal();
        recover(fixture.host.host()).unwrap();
        assert_eq!(fixture.folder().paths(), [""; 0], "call {call}");
        assert_eq!(live_uploads(&fixture), [""; 0], "call {call}");
    }
}

#[test]
fn erasing_one_upload_of_a_file_leaves_what_was_made_from_the_other() {
    let (fixture, first) = much_copied();
    let before = (fixture.folder().paths(), live_uploads(&fixture));
    let second = fixture.upload("a.pdf", &pdf(2, "damaged", 0));
    place(&fixture, &second, "second.pdf");
    send(&fixture, "second.pdf");
    fixture.uploads().purge(&second).unwrap();
    assert_eq!((fixture.folder().paths(), live_uploads(&fixture)), before);
    fixture.uploads().purge(&first).unwrap();
    assert_eq!(fixture.folder().paths(), [""; 0]);
}

#[test]
fn cancelling_an_upload_leaves_a_document_of_the_same_bytes() {
    let (fixture, bytes) = (Fixture::new(), pdf(2, "", 0));
    let path = fixture.store("a.pdf", &bytes)["document"]["path"].take();
    fixture.uploads().cancel(&fixture.upload("a.pdf", &bytes)).unwrap();
    assert_eq!(json!(fixture.folder().paths()), json!([path]));
}

#[test]
fn a_document_that_two_files_gave_goes_with_the_second() {
    let fixture = Fixture::new();
    let files = [pdf(2, "damaged", 0), pdf(2, "damaged", 9)];
    let ids = files.each_ref().map(|bytes| fixture.upload("a.pdf", bytes));
    let [one, other] = files.map(|bytes| fixture.store("a.pdf", &bytes));
    assert_eq!(one, other);
    let is_stored = || fixture.folder().open(one["document"]["path"].as_str().unwrap()).is_ok();
    let left = ids.map(|id| fixture.uploads().purge(&id).map(|()| is_stored()).unwrap());
    assert_eq!(left, [true, false]);
}

#[test]
fn a_purge_after_a_delete_still_finds_the_copies_of_a_file_without_a_hash() {
    let (fixture, bytes) = (Fixture::new(), pdf(2, "damaged", 0));
    fixture.host.blobs.stored.write_file("s1/blob", &bytes).unwrap();
    let size = Some(bytes.len() as u64);
    let file = FileInfo { filename: "a.pdf".into(), size, ..FileInfo::default() };
    let id = fixture.uploads().register_stored(&file, "s1/blob", &[]).unwrap().upload_id;
    fixture.store("a.pdf", &bytes);
    place(&fixture, &id, "copy.pdf");
    send(&fixture, &format!("uploads/{id}/a.pdf"));
    fixture.uploads().delete(&id).unwrap();
    send(&fixture, "copy.pdf");
    fixture.uploads().purge(&id).unwrap();
    assert_eq!(fixture.folder().paths(), [""; 0]);
}

#[test]
fn a_file_that_is_sent_again_is_kept_once_and_mended_if_need_be() {
    let fixture = Fixture::new();
    fixture.overwrite("a.txt", b"one");
    let first = send(&fixture, "a.txt");
    let kept = format!("uploads/{first}/a.txt");
    fixture.overwrite(&kept, b"two");
    assert_eq!(send(&fixture, "a.txt"), first);
    assert_eq!(fixture.folder().text(&kept).unwrap(), "one");
    fixture.overwrite("a.txt", b"new");
    let changed = send(&fixture, "a.txt");
    assert_eq!(live_uploads(&fixture), [first, changed]);
}

#[test]
fn copies_and_documents_count_towards_the_quota() {
    let fixture = Fixture::new();
    let id = fixture.queue("a.bin", &[0; 400]).upload_id;
    fixture.host.set("limits.maxSessionBytes", 1000);
    place(&fixture, &id, "deep/one.bin");
    let refusal = fixture.call("place_upload", json!({ "upload": id }), &[]);
    assert!(refusal.is_error);
    assert_has(&refusal.text, "keeps 800 bytes, and 400 more would pass the 1000");
    let document = pdf(1, "", 300);
    assert_has(&fixture.try_store(&document, &[]).unwrap_err().message, "maxSessionBytes");
    fixture.folder().remove("deep").unwrap();
    fixture.try_store(&document, &[]).unwrap();
}
