use crate::fixtures::{
    self, add, archive, drain, files, meta, restart, session, upload, upload_stored,
};
use satchel_host::{Change, Journal, LogId};
use satchel_io::{Artifact, Code, Error, Folder, flag, read_all, role};
use satchel_uploads::Status;
use satchel_uploads::testing::{Fault, MemoryHost, answer, properties};
use std::{cell::RefCell, rc::Rc};

/// A host that dies in the first `deaths` runs of each upload, each of which leaves a file and a
/// blob behind.
fn deadly(deaths: u32) -> MemoryHost {
    let host = MemoryHost::default();
    let (faults, blobs) = (host.faults.clone(), host.blobs.stored.clone());
    host.preprocess("deadly", &["*/*"], &[], move |_, _, context, to| {
        let (path, mut outcome) = (format!("run-{}.png", context.attempt), answer(to, "Done")?);
        let blob_ref = format!("s/{path}");
        to.write_file(&path, b"small")?;
        blobs.write_file(&blob_ref, b"full")?;
        let artifact = Artifact::new(path, media::PNG, role::DATA, 5);
        outcome.artifacts.push(Artifact { blob_ref: Some(blob_ref), ..artifact });
        if context.attempt <= deaths {
            // The two calls before it put the blob in the journal.
            faults.plan(2, Fault::Kill);
        }
        Ok(outcome)
    });
    host
}

#[test]
fn a_rerun_clears_the_earlier_runs_files_and_blobs_but_not_the_original() {
    let host = deadly(2);
    let queued = add(&host, "a.txt", b"a", &[]).unwrap();
    drain(&host);
    let upload = session(&host, "s").get(&queued.upload_id).unwrap();
    assert_eq!((upload.status, upload.attempts), (Status::Ready, 3));
    assert_eq!(
        files(&host, &upload).paths(),
        ["a.txt", "content.index", "content.md", "meta.json", "run-3.png"]
    );
    assert_eq!(*host.blobs.released.borrow(), ["s/run-1.png", "s/run-2.png"]);
}

#[test]
fn a_file_that_kills_its_host_fails_after_three_runs_whatever_meta_json_says() {
    let host = deadly(u32::MAX);
    host.blobs.stored.write_file("s/foreign", b"not yours").unwrap();
    let queued = add(&host, "a.txt", b"a", &[]).unwrap();
    for _ in 0..3 {
        assert!(satchel_uploads::run_due(host.host()).is_err());
        let mut forged = meta(&host, &queued);
        forged["attempts"] = 0.into();
        forged["source"] = serde_json::json!({ "kind": "blob", "blobRef": "s/foreign" });
        files(&host, &queued).write_file("meta.json", forged.to_string().as_bytes()).unwrap();
        restart(&host);
    }
    drain(&host);
    let upload = session(&host, "s").get(&queued.upload_id).unwrap();
    assert_eq!((upload.attempts, &upload.blob_ref), (3, &None));
    assert_eq!(meta(&host, &upload)["error"], "Processing interrupted by restart");
    assert_eq!(files(&host, &upload).paths(), ["a.txt", "meta.json"]);
    session(&host, "s").purge(&upload.upload_id).unwrap();
    assert_eq!(host.blobs.stored.paths(), ["s/foreign"]);
}

#[test]
fn a_failure_of_the_file_is_final_and_one_of_a_store_is_tried_again() {
    assert_eq!(upload(&fixtures::host(), "a.txt", b"TRAP").attempts, 1);
    let host = MemoryHost::default();
    host.set("limits.maxRetries", 2);
    host.preprocess("full", &["*/*"], &[], |_, _, _, _| Err(Error::storage("/secret is full")));
    let (start, upload) = (host.clock.get(), upload(&host, "a.txt", b"a"));
    assert_eq!((upload.attempts, upload.error), (1, Some(Error::storage("A store failed."))));
    assert!(host.clock.get() >= start + 1000 + 2000);
}

#[test]
fn no_finished_page_is_read_twice() {
    let host = fixtures::host();
    let (faults, pages) = (host.faults.clone(), Rc::new(RefCell::new(Vec::new())));
    let seen = Rc::clone(&pages);
    host.preprocess("ocr", &["image/*"], &["scan"], move |_, _, context, to| {
        let page = context.page.unwrap();
        if (page, context.attempt) == (50, 1) {
            faults.plan(0, Fault::Kill);
        }
        let outcome = answer(to, &format!("Text {page}."))?;
        seen.borrow_mut().push(page);
        Ok(outcome)
    });
    let queued = add(&host, "scan.txt", b"SCAN 100", &[]).unwrap();
    drain(&host);
    let upload = session(&host, "s").get(&queued.upload_id).unwrap();
    assert_eq!((upload.attempts, upload.capabilities), (2, vec![flag::OCR.into()]));
    assert_eq!(*pages.borrow(), (1..=100).collect::<Vec<_>>());
    let content = upload.extracted_content.unwrap();
    assert!((1..=100).all(|page| content.contains(&format!("\n\nText {page}."))));
}

#[test]
fn processing_anew_goes_on_where_the_time_ran_out() {
    let host = fixtures::host();
    host.set("processingTimeoutMs", 2500);
    let clock = host.clock.clone();
    host.preprocess("ocr", &["image/*"], &["scan"], move |_, _, _, to| {
        clock.set(clock.get() + 1000);
        answer(to, "Read")
    });
    let (session, partial) = (session(&host, "s"), upload(&host, "a.txt", b"SCAN 5"));
    assert_eq!(partial.status, Status::Ready);
    assert!(partial.capabilities.contains(&flag::TRUNCATED.into()));
    session.reprocess(&partial.upload_id, &[]).unwrap();
    assert_eq!(session.process(&partial.upload_id).unwrap().capabilities, [flag::OCR]);
}

#[test]
fn a_password_outlasts_a_restart_but_not_the_run() {
    let host = fixtures::host();
    let (session, locked) = (session(&host, "s"), upload(&host, "a.txt", b"LOCKED"));
    assert_eq!(locked.error.unwrap().code, Code::Encrypted);
    let (id, options) = (&locked.upload_id, properties(&[("password", "sesame")]));
    session.reprocess(id, &options).unwrap();
    assert_eq!(session.reprocess(id, &options).unwrap_err().code, Code::Conflict);
    restart(&host);
    drain(&host);
    let upload = session.get(id).unwrap();
    assert_eq!((upload.status, upload.error, upload.attempts), (Status::Ready, None, 1));
    assert!(!host.journal.dump().contains("sesame"));
}

#[test]
fn a_large_artifact_moves_to_the_blob_store_if_there_is_one() {
    for has_store in [true, false] {
        let host = fixtures::host();
        host.set("limits.maxLocalArtifactBytes", 4);
        host.blobs.is_missing.set(!has_store);
        let upload = upload(&host, "a.txt", &archive(&[("big.txt", b"12345"), ("s.txt", b"1234")]));
        assert_eq!(host.blobs.stored.paths().len(), usize::from(has_store));
        assert_eq!(files(&host, &upload).text("members/big.txt").is_none(), has_store);
        let member = session(&host, "s").open(&upload.upload_id, Some("members/big.txt"));
        assert_eq!(read_all(&*member.unwrap(), 9, "member").unwrap(), b"12345");
    }
}

#[test]
fn an_artifact_cannot_claim_to_be_the_original_or_the_metadata() {
    for path in ["a.txt", "META.json"] {
        let host = MemoryHost::default();
        host.preprocess("odd", &["*/*"], &[], move |_, _, _, to| {
            let mut outcome = answer(to, "text")?;
            outcome.artifacts[0].path = path.into();
            Ok(outcome)
        });
        assert_eq!(upload(&host, "a.txt", b"a").error.unwrap().code, Code::Forbidden);
    }
}

#[test]
fn a_result_that_comes_after_a_purge_changes_nothing() {
    let host = Rc::new(MemoryHost::default());
    let inner = Rc::downgrade(&host);
    host.preprocess("late", &["*/*"], &[], move |_, _, context, to| {
        session(&inner.upgrade().unwrap(), "s").purge(context.upload_id.as_ref().unwrap())?;
        answer(to, "Late")
    });
    let id = add(&host, "a.txt", b"a", &[]).unwrap().upload_id;
    assert_eq!(session(&host, "s").process(&id).unwrap_err().code, Code::NotFound);
    assert_eq!(host.workspace.root.paths(), [""; 0]);
    assert!(!host.journal.dump().contains(&id));
}

#[test]
fn a_log_from_a_later_release_is_left_alone_and_blocks_no_other() {
    let host = fixtures::host();
    // It sorts before the session's other uploads.
    let id = LogId { session_id: "s".into(), name: "0-future".into() };
    let events = vec![r#"{"v":2,"type":"deleted"}"#.into()];
    host.journal.append(&id, 0, &Change { events, due_at: Some(0), ..Change::default() }).unwrap();
    assert_eq!(session(&host, "s").get("0-future").unwrap_err().code, Code::Storage);
    let queued = add(&host, "a.txt", b"a", &[]).unwrap();
    assert!(satchel_uploads::run_due(host.host()).is_err());
    assert_eq!(session(&host, "s").get(&queued.upload_id).unwrap().status, Status::Ready);
    assert_eq!(host.journal.read(&id).unwrap().version, 1);
}

#[test]
fn the_first_release_s_events_still_read() {
    let host = fixtures::host();
    upload_stored(&host, "s/b", b"abc");
    let events = [
        r#"{"v":1,"type":"opened","at":1,"expiresAt":2,"filename":"a.txt","originalName":"a.txt","blobRef":"s/b"}"#,
        r#"{"v":1,"type":"held","refs":["s/b"]}"#,
        r#"{"v":1,"type":"accepted","at":3,"size":3,"mimeType":"text/plain"}"#,
        r#"{"v":1,"type":"started","attempt":2}"#,
        r#"{"v":1,"type":"produced","artifacts":[{"path":"content.md","mimeType":"text/markdown","size":4,"role":"content"}]}"#,
        r#"{"v":1,"type":"finished","at":4,"report":{"extractedContent":"abc","capabilities":{"text":true,"ocr":true}}}"#,
        r#"{"v":1,"type":"used","messageId":"m"}"#,
    ];
    let id = LogId { session_id: "s".into(), name: "old".into() };
    let change = Change { events: events.map(String::from).into(), ..Change::default() };
    host.journal.append(&id, 0, &change).unwrap();
    let upload = session(&host, "s").get("old").unwrap();
    assert_eq!((upload.status, upload.attempts, upload.artifacts.len()), (Status::Ready, 2, 1));
    assert_eq!((upload.capabilities, upload.completed_at), (vec!["ocr".into()], Some(4)));
    assert_eq!(upload.used_in_message_id.unwrap() + &upload.blob_ref.unwrap(), "ms/b");
}
