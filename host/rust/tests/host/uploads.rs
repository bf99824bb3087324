//! The library's uploads, from the first byte to erasure.

use crate::support::{files_below, in_front, text};
use satchel::stores::{Folder, FolderBlobStore, MemoryFolder};
use satchel::{Code, FileInfo, Options, Satchel, Status, Upload, Uploads};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier};
use std::{num::NonZero, thread, time::Duration};

fn add(uploads: &Uploads, text: &'static str) -> Upload {
    uploads.add(FileInfo::new("notes.txt"), text.as_bytes(), &Options::new()).unwrap()
}

/// Unlike `process`, leaves the work to the worker.
fn settled(uploads: &Uploads, id: &str) -> Upload {
    loop {
        match uploads.get(id).unwrap() {
            upload if upload.status != Status::Processing => return upload,
            _ => thread::sleep(Duration::from_millis(10)),
        }
    }
}

#[test]
fn an_upload_queued_before_a_restart_is_processed_after_it() {
    let data = tempfile::tempdir().unwrap();
    let open = || Satchel::builder().data_folder(&data).and_then(|builder| builder.build());
    let first = open().unwrap();
    let id = add(&first.session("s").uploads(), "Kept safe.").id;
    assert_eq!(open().err().unwrap().code, Code::Conflict);
    drop(first);

    let second = open().unwrap();
    let _worker = second.start_worker().unwrap();
    let upload = settled(&second.session("s").uploads(), &id);
    assert_eq!((upload.status, upload.attempts), (Status::Ready, 1));
    let content = std::fs::read_to_string(format!("{}/content.md", upload.base_path)).unwrap();
    assert!(content.contains("Kept safe."));

    second.session("s").delete().unwrap();
    for store in ["sessions", "blobs"] {
        assert!(files_below(&data.path().join(store)).is_empty());
    }
}

#[test]
fn the_worker_runs_as_many_uploads_at_once_as_it_may_and_no_more() {
    let (pair, running) = (Barrier::new(2), AtomicUsize::new(0));
    let list = in_front("text/plain", move |job| {
        assert!(running.fetch_add(1, SeqCst) < 2);
        pair.wait();
        running.fetch_sub(1, SeqCst);
        job.answer("Done.")
    });
    let builder = Satchel::builder().preprocessors(list).concurrency(NonZero::new(2).unwrap());
    let satchel = builder.build().unwrap();
    let (_worker, uploads) = (satchel.start_worker().unwrap(), satchel.session("s").uploads());
    for upload in [(); 6].map(|()| add(&uploads, "text")) {
        assert_eq!(settled(&uploads, &upload.id).status, Status::Ready);
    }
}

#[test]
fn closing_a_session_stops_its_run_and_opening_it_runs_again() {
    let started = Arc::new(Barrier::new(2));
    let has_started = Arc::clone(&started);
    let list = in_front("text/plain", move |job| {
        if job.context("attempt") == Some("1") {
            job.report(1, 4)?;
            has_started.wait();
            loop {
                job.report(1, 4)?;
                thread::sleep(Duration::from_millis(5));
            }
        }
        job.answer("Second run.")
    });
    let satchel = Satchel::builder().preprocessors(list).build().unwrap();
    let (_worker, session) = (satchel.start_worker().unwrap(), satchel.session("s"));
    let id = add(&session.uploads(), "text").id;
    started.wait();
    let progress = session.uploads().get(&id).unwrap().progress.unwrap();
    assert_eq!((progress.done, progress.total), (1, 4));
    session.close().unwrap();
    session.open().unwrap();
    let upload = settled(&session.uploads(), &id);
    assert_eq!((upload.attempts, upload.extracted_content.unwrap()), (2, "Second run.".into()));
}

#[test]
fn a_stored_upload_is_read_from_the_blob_store_and_released_with_it() {
    let (blobs, workspace) = (MemoryFolder::new(), MemoryFolder::new());
    blobs.write("s/notes", b"From afar.").unwrap();
    let builder = Satchel::builder().blob_store(FolderBlobStore::new(blobs.clone()));
    let satchel = builder.workspace(workspace.clone()).build().unwrap();
    let (file, options) = (FileInfo::new("notes.txt").size(10), Options::new());
    let foreign = satchel.session("t").uploads().register_stored(file.clone(), "s/notes", &options);
    assert_eq!(foreign.unwrap_err().code, Code::Forbidden);

    let uploads = satchel.session("s").uploads();
    let id = uploads.register_stored(file, "s/notes", &options).unwrap().id;
    assert_eq!(uploads.process(&id).unwrap().status, Status::Ready);
    assert!(text(&workspace, &format!("s/uploads/{id}/content.md")).contains("From afar."));
    assert_eq!(uploads.open(&id, None).unwrap().bytes().unwrap(), b"From afar.");
    uploads.remove(&id).unwrap();
    assert!(blobs.list("").unwrap().is_empty());
}

#[test]
fn a_fork_outlives_the_session_that_it_came_from() {
    let session = Satchel::builder().build().unwrap().session("s");
    let (used, pending) = (add(&session.uploads(), "Used.").id, add(&session.uploads(), "New.").id);
    for id in [&used, &pending] {
        session.uploads().process(id).unwrap();
    }
    session.uploads().mark_used(&[&used], "m1").unwrap();
    let fork = session.fork("t").unwrap().uploads();
    session.delete().unwrap();
    assert!(fork.attachment_block(&[&used]).unwrap().contains("Used."));
    let listed = fork.list_pending(&Options::new()).unwrap().uploads;
    assert_eq!(listed.into_iter().map(|upload| upload.id).collect::<Vec<_>>(), [pending]);
}

#[test]
fn runs_that_wait_for_a_preprocessor_leave_their_seats_to_other_sessions() {
    let [have_begun, may_end] = [(); 2].map(|()| Arc::new(Barrier::new(4)));
    let (begun, end) = (Arc::clone(&have_begun), Arc::clone(&may_end));
    let list = in_front("text/csv", move |job| {
        begun.wait();
        end.wait();
        job.answer("Late.")
    });
    let builder = Satchel::builder().preprocessors(list).concurrency(NonZero::new(1).unwrap());
    let satchel = builder.build().unwrap();
    let _worker = satchel.start_worker().unwrap();
    let slow = ["a", "b", "c"].map(|session| {
        let (uploads, file) = (satchel.session(session).uploads(), FileInfo::new("rows.csv"));
        let id = uploads.add(file, &b"a,b\n1,2\n"[..], &Options::new()).unwrap().id;
        (uploads, id)
    });
    have_begun.wait();
    let other = satchel.session("d").uploads();
    assert_eq!(settled(&other, &add(&other, "Quick.").id).status, Status::Ready);
    may_end.wait();
    for (uploads, id) in slow {
        assert_eq!(settled(&uploads, &id).extracted_content.unwrap(), "Late.");
    }
}
