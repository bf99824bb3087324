//! What a purge takes besides the upload's own folder.

use crate::converter::{pdf, png};
use crate::support::*;
use satchel_io::{Folder, memory::MemorySource};
use satchel_uploads::host::{Change, Journal, LogId};
use satchel_uploads::testing::Fault;
use satchel_uploads::{FileInfo, digest::Fingerprint, recover};
use serde_json::json;

const EMPTY_JOURNAL: &str = "s1/.session {\"v\":1,\"type\":\"open\"}\n";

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
    assert_eq!(fixture.host.journal.dump(), EMPTY_JOURNAL);
}

#[test]
fn a_purge_leaves_the_agents_work_and_the_persons_other_uploads() {
    let fixture = Fixture::new();
    let [id, twin] = ["a.txt", "b.txt"].map(|name| fixture.upload(name, b"secret"));
    place(&fixture, &id, "edited.txt");
    fixture.overwrite("edited.txt", b"public");
    fixture.overwrite("own-copy.txt", b"secret");
    let work = send(&fixture, "edited.txt");
    send(&fixture, "own-copy.txt");
    fixture.uploads().purge(&id).unwrap();
    assert_eq!(live_uploads(&fixture), [twin, work]);
    assert_eq!(fixture.folder().text("edited.txt").unwrap(), "public");
    assert_eq!(fixture.folder().text("own-copy.txt").unwrap(), "secret");
}

#[test]
fn a_purge_that_is_cut_off_anywhere_still_takes_every_copy() {
    // The intent is journaled by the third call.
    for call in 3.. {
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
