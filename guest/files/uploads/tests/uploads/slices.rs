//! Long work that hands over from one wake to the next.

use crate::fixtures::{self, add, archive, drain, files, restart, session};
use satchel_io::{Code, flag};
use satchel_uploads::testing::{Fault, MemoryHost, answer, properties};
use satchel_uploads::{Status, Upload, run_due};
use std::cell::Cell;
use std::rc::Rc;

/// Members that fail, hold scans, and hold further members.
fn nested() -> Vec<u8> {
    let inner = archive(&[("scan.txt", b"SCAN 3"), ("trap.txt", b"TRAP"), ("b.txt", b"Inner")]);
    archive(&[("a.txt", b"First"), ("inner.txt", &inner), ("z.txt", b"PICTURE")])
}

fn numbered(count: usize) -> Vec<u8> {
    let names: Vec<_> = (0..count).map(|number| format!("{number}.txt")).collect();
    archive(&names.iter().map(|name| (&**name, name.as_bytes())).collect::<Vec<_>>())
}

fn with_ocr(slice_ms: u64) -> MemoryHost {
    let host = fixtures::host();
    host.set("limits.sliceMs", slice_ms);
    host.preprocess("ocr", &["image/*"], &[], |_, _, _, to| answer(to, "Read"));
    host
}

/// All that a conversion gave.
pub fn result(host: &MemoryHost, id: &str) -> impl PartialEq + std::fmt::Debug + use<> {
    let upload = session(host, "s").get(id).unwrap();
    let folder = files(host, &upload);
    let paths = folder.paths().into_iter().filter(|path| path != "meta.json");
    let texts: Vec<_> = paths.map(|path| (folder.text(&path), path)).collect();
    let Upload { status, artifacts, capabilities, warnings, extracted_content, .. } = upload;
    (status, artifacts, capabilities, warnings, extracted_content, texts)
}

/// Returns the upload's id, and the wakes that it took.
fn convert(host: &MemoryHost, bytes: &[u8]) -> (String, usize) {
    let id = add(host, "a.txt", bytes, &[("inlineMembers", "true")]).unwrap().upload_id;
    (id, (1..).find(|_| run_due(host.host()).unwrap().is_none()).unwrap())
}

#[test]
fn the_result_is_the_same_wherever_the_slices_end() {
    let whole = with_ocr(u64::MAX);
    let (id, wakes) = convert(&whole, &nested());
    assert_eq!(wakes, 1);
    for slice_ms in [0, 30, 50, 300, 600] {
        let host = with_ocr(slice_ms);
        let (sliced, wakes) = convert(&host, &nested());
        assert!(wakes > 1, "{slice_ms}");
        assert_eq!(result(&host, &sliced), result(&whole, &id), "{slice_ms}");
        assert_eq!(session(&host, "s").get(&sliced).unwrap().attempts, 1);
        assert!(!host.journal.dump().contains("checkpoint"));
    }
}

#[test]
fn hundreds_of_members_take_several_wakes_and_none_is_converted_twice() {
    let (host, conversions) = (MemoryHost::default(), Rc::new(Cell::new(0)));
    let seen = Rc::clone(&conversions);
    host.preprocess("builtins", &["text/*"], &["member"], move |_, _, _, to| {
        seen.set(seen.get() + 1);
        answer(to, "Member")
    });
    fixtures::add_builtins(&host);
    let (id, wakes) = convert(&host, &numbered(600));
    let upload = session(&host, "s").get(&id).unwrap();
    assert_eq!((wakes, conversions.get(), upload.attempts), (3, 600, 1));
    assert_eq!(upload.artifacts.len(), 1201);
}

/// Fails each host call of an upload's runs in each way, and expects the result of the whole run,
/// whose host it returns. `start` gives a new host and the upload that is queued there.
pub fn assert_no_fault_changes(start: impl Fn() -> (MemoryHost, String)) -> MemoryHost {
    let (whole, id) = start();
    let before = whole.faults.calls();
    drain(&whole);
    for call in 0..whole.faults.calls() - before {
        for fault in [Fault::Refuse, Fault::LoseAnswer, Fault::Kill] {
            let (host, queued) = start();
            host.faults.plan(call, fault);
            drain(&host);
            restart(&host);
            drain(&host);
            assert_eq!(result(&host, &queued), result(&whole, &id), "{fault:?} at {call}");
        }
    }
    whole
}

#[test]
fn a_fault_at_any_call_of_any_slice_changes_nothing() {
    assert_no_fault_changes(|| {
        let host = with_ocr(300);
        let id = add(&host, "a.txt", &nested(), &[]).unwrap().upload_id;
        (host, id)
    });
}

#[test]
fn the_slices_share_one_budget_and_one_time_limit() {
    let host = fixtures::host();
    host.set("limits.sliceMs", 0);
    host.set("processingTimeoutMs", 2500);
    let clock = host.clock.clone();
    host.preprocess("ocr", &["image/*"], &[], move |_, _, _, to| {
        clock.set(clock.get() + 1000);
        answer(to, "Read")
    });
    let late = session(&host, "s").get(&convert(&host, b"SCAN 5").0).unwrap();
    assert!(late.capabilities.contains(&flag::TRUNCATED.into()));
    assert_eq!(late.extracted_content.unwrap().matches("Read").count(), 3);

    host.set("limits.maxMembers", 4);
    let crowded = session(&host, "s").get(&convert(&host, &nested()).0).unwrap();
    assert_eq!(crowded.artifacts.iter().filter(|it| it.role == "member").count(), 4);
}

#[test]
fn a_caller_does_all_slices_where_no_wake_comes() {
    let host = with_ocr(0);
    let (id, start) = (add(&host, "a.txt", &nested(), &[]).unwrap().upload_id, host.clock.get());
    assert_eq!(session(&host, "s").process(&id).unwrap().status, Status::Ready);
    assert!(host.clock.get() - start < 2000, "it waits for the wake only once");
}

#[test]
fn a_list_and_a_download_read_no_long_list_of_artifacts() {
    let host = fixtures::host();
    let (session, id) = (session(&host, "s"), convert(&host, &numbered(1000)).0);
    let bytes_read = |call: &dyn Fn()| {
        let start = host.journal.bytes_read.get();
        call();
        host.journal.bytes_read.get() - start
    };
    let all = bytes_read(&|| assert_eq!(session.get(&id).unwrap().artifacts.len(), 2001));
    let list = bytes_read(&|| drop(session.list(&properties(&[("brief", "true")])).unwrap()));
    let download = bytes_read(&|| drop(session.open(&id, Some("members/777.txt")).unwrap()));
    assert!(list < all / 10 && download < all / 4, "{list} and {download} of {all}");
    assert_eq!(session.open(&id, Some("members/none")).err().unwrap().code, Code::NotFound);

    session.fork_session("t").unwrap();
    let listed = fixtures::session(&host, "t").list(&[]).unwrap().uploads;
    assert_eq!(listed[0].artifacts, session.get(&id).unwrap().artifacts);
    session.purge(&id).unwrap();
    assert!(!host.journal.dump().contains("s/.artifacts"));
}
