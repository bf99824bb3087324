use crate::fixtures::{self, add, drain, meta, session, upload, upload_stored};
use satchel_io::{Code, Folder, read_all};
use satchel_uploads::{Status, testing::answer};
use std::rc::Rc;

#[test]
fn a_run_that_a_closing_cuts_off_goes_on_when_the_session_reopens() {
    let host = Rc::new(fixtures::host());
    let inner = Rc::downgrade(&host);
    host.preprocess("ocr", &["image/*"], &[], move |_, _, context, to| {
        if context.attempt == 1 {
            session(&inner.upgrade().unwrap(), "s").close_session()?;
        }
        answer(to, "Read")
    });
    let (session, id) = (session(&host, "s"), add(&host, "a", b"SCAN 3", &[]).unwrap().upload_id);
    drain(&host);
    assert_eq!(session.get(&id).unwrap().status, Status::Processing);
    assert_eq!(session.process(&id).unwrap_err().code, Code::Conflict);
    assert_eq!(add(&host, "b", b"b", &[]).unwrap_err().code, Code::Conflict);
    session.open_session().unwrap();
    drain(&host);
    let upload = session.get(&id).unwrap();
    assert_eq!((upload.status, upload.attempts), (Status::Ready, 2));
}

#[test]
fn a_fork_outlives_the_session_that_it_came_from() {
    let host = fixtures::host();
    let queued = add(&host, "queued.txt", b"one", &[]).unwrap();
    let uploads = [queued, upload(&host, "a.txt", b"two"), upload_stored(&host, "s/b", b"three")];
    host.workspace.root.write_file("s/.documents/x.pdf", b"%PDF").unwrap();
    session(&host, "s").fork_session("t").unwrap();
    session(&host, "s").delete_session().unwrap();
    drain(&host);
    let fork = session(&host, "t");
    for (upload, text) in uploads.iter().zip(["one", "two", "three"]) {
        let original = fork.open(&upload.upload_id, None).unwrap();
        assert_eq!(read_all(&*original, 9, "file").unwrap(), text.as_bytes());
        let meta = meta(&host, &fork.get(&upload.upload_id).unwrap());
        assert_eq!([&meta["sessionId"], &meta["extractedContent"]], ["t", text]);
    }
    assert_eq!(host.workspace.root.text("t/.documents/x.pdf").unwrap(), "%PDF");
    assert_eq!(fork.fork_session("t").unwrap_err().code, Code::InvalidArgument);
}

#[test]
fn one_session_never_sees_or_erases_another_s_uploads() {
    let host = fixtures::host();
    let (other, id) = (session(&host, "s2"), upload(&host, "a.txt", b"a").upload_id);
    assert_eq!(other.get(&id).unwrap_err().code, Code::NotFound);
    assert_eq!(other.purge(&id).unwrap_err().code, Code::NotFound);
    assert_eq!(other.get(&format!("../s/{id}")).unwrap_err().code, Code::InvalidArgument);
    other.delete_session().unwrap();
    assert_eq!(session(&host, "s").list(&[]).unwrap().uploads.len(), 1);
}
