//! What a session may keep, and for how long.

use crate::fixtures::{self, add, add_to, archive, drain, session, sized, upload};
use satchel_io::{Code, Folder};
use satchel_uploads::testing::MemoryHost;
use satchel_uploads::{Status, run_due};

const KEPT: &[(&str, &str)] = &[("convert", "false")];

/// Lets time pass, and does what falls due meanwhile.
fn pass(host: &MemoryHost, milliseconds: u64) {
    let end = host.clock.get() + milliseconds;
    while let Some(at) = host.alarm.get().filter(|at| *at <= end) {
        host.clock.set(host.clock.get().max(at));
        host.alarm.set(None);
        let next = run_due(host.host()).unwrap();
        host.alarm.set(next.into_iter().chain(host.alarm.get()).min());
    }
    host.clock.set(end);
}

#[test]
fn a_full_session_refuses_every_way_in_until_it_has_room() {
    let host = fixtures::host();
    host.set("limits.maxSessionBytes", 10);
    host.blobs.stored.write_file("s/b", b"blob").unwrap();
    let keyed = [("convert", "false"), ("idempotencyKey", "k")];
    let (session, first) = (session(&host, "s"), add(&host, "a", b"12345678", &keyed).unwrap());
    let refusals = [
        add(&host, "b", b"1234", KEPT).unwrap_err(),
        session.register_stored(&sized("b", 4), "s/b", &[]).unwrap_err(),
        session.begin_parts(&sized("b", 4), &[]).unwrap_err(),
    ];
    for refusal in refusals {
        assert_eq!((refusal.code, refusal.status), (Code::LimitExceeded, 400));
        assert!(refusal.message.starts_with("The session keeps 8 bytes, and 4 more"));
    }
    assert_eq!((host.workspace.root.paths().len(), host.blobs.stored.paths().len()), (2, 1));
    assert_eq!(add(&host, "a", b"12345678", &keyed).unwrap().upload_id, first.upload_id);
    add_to(&host, "other", "b", b"1234", KEPT).unwrap();
    session.delete(&first.upload_id).unwrap();
    session.begin_parts(&sized("b", 7), &[]).unwrap();
    assert_eq!(add(&host, "b", b"1234", KEPT).unwrap_err().code, Code::LimitExceeded);
}

#[test]
fn what_a_file_unpacks_to_counts_too() {
    let (host, bundle) = (fixtures::host(), archive(&[("a.txt", &[b'a'; 100])]));
    host.set("limits.maxSessionBytes", bundle.len() + 100);
    let failed = upload(&host, "a.txt", &bundle);
    assert!(failed.error.as_ref().unwrap().message.contains("maxSessionBytes"));
    assert_eq!(fixtures::files(&host, &failed).paths(), ["a.txt", "meta.json"]);
}

#[test]
fn only_so_many_uploads_may_be_open_in_parts() {
    let host = fixtures::host();
    host.set("limits.maxOpenPartUploads", 2);
    let begin = |id| session(&host, id).begin_parts(&sized("a", 1), &[]);
    let [first, ..] = ["s", "s", "other"].map(|id| begin(id).unwrap());
    assert!(begin("s").unwrap_err().message.contains("maxOpenPartUploads"));
    session(&host, "s").abort_parts(&first.upload_id).unwrap();
    begin("s").unwrap();
}

#[test]
fn one_session_s_backlog_shuts_no_other_out() {
    let host = fixtures::host();
    host.set("limits.maxQueuedUploads", 20);
    let taken = |id| (0..99).take_while(|_| add_to(&host, id, "a", b"a", &[]).is_ok()).count();
    assert_eq!(["busy", "second", "third"].map(taken), [20, 16, 4]);
}

#[test]
fn nothing_expires_unless_the_host_says_so() {
    let host = fixtures::host();
    upload(&host, "a.txt", b"a");
    drain(&host);
    assert_eq!(run_due(host.host()), Ok(None));
}

#[test]
fn an_unused_upload_is_deleted_when_its_own_time_is_up() {
    let host = fixtures::host();
    host.set("limits.expireUnusedAfterMs", 1000);
    let [early, used] = [b"a", b"b"].map(|bytes| upload(&host, "a.txt", bytes).upload_id);
    session(&host, "s").mark_used(std::slice::from_ref(&used), "m").unwrap();
    pass(&host, 600);
    let late = upload(&host, "a.txt", b"c").upload_id;
    let deleted_after = |milliseconds| {
        pass(&host, milliseconds);
        let text = |id| host.workspace.root.text(&format!("s/uploads/{id}/a.txt"));
        [&early, &used, &late].map(|id| text(id).is_none())
    };
    assert_eq!(deleted_after(399), [false, false, false]);
    assert_eq!(deleted_after(1), [true, false, false]);
    assert_eq!(deleted_after(600), [true, false, true]);
    assert_eq!(host.alarm.get(), None);
    assert_eq!(session(&host, "s").get(&early).unwrap().status, Status::Deleted);
}

#[test]
fn an_idle_session_is_deleted_and_any_call_puts_that_off() {
    let host = fixtures::host();
    host.set("limits.expireIdleAfterMs", 1600);
    let id = fixtures::upload_stored(&host, "s/b", b"a").upload_id;
    for _ in 0..3 {
        pass(&host, 1599);
        session(&host, "s").get(&id).unwrap();
    }
    pass(&host, 1700);
    assert_eq!(host.journal.dump(), "");
    assert_eq!([host.workspace.root.paths(), host.blobs.stored.paths()].concat(), [""; 0]);
    session(&host, "s").list(&[]).unwrap();
    assert_eq!(host.journal.dump(), "", "reading begins no session");
}
