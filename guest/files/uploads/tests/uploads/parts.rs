use crate::fixtures::{self, drain, restart, session, sized};
use satchel_host::{Body, Change, Journal, LogId};
use satchel_io::{Code, Result};
use satchel_uploads::testing::{ChunkedBody, MemoryHost, properties};

/// Begins `abcdefghij` in parts of four bytes.
fn begin() -> (MemoryHost, String) {
    let host = fixtures::host();
    host.set("limits.minPartBytes", 4);
    host.set("limits.abandonAfterMs", 1000);
    let options = properties(&[("partSize", "1")]);
    let parts = session(&host, "s").begin_parts(&sized("a.txt", 10), &options).unwrap();
    assert_eq!((parts.part_size, parts.part_count), (4, 3));
    (host, parts.upload_id)
}

fn put(host: &MemoryHost, id: &str, number: u32, bytes: &[u8]) -> Result<()> {
    session(host, "s").put_part(id, number, &ChunkedBody::new(bytes, 3))
}

#[test]
fn parts_come_in_any_order_and_across_a_restart() {
    let (host, id) = begin();
    let session = session(&host, "s");
    put(&host, &id, 3, b"ij").unwrap();
    put(&host, &id, 1, b"XXXX").unwrap();
    restart(&host);
    assert_eq!(session.get_parts(&id).unwrap().received, [1, 3]);
    assert_eq!(session.get(&id).unwrap_err().code, Code::NotFound);
    assert_eq!(session.complete_parts(&id).unwrap_err().message, "Part 2 of 3 is missing.");
    put(&host, &id, 2, b"efgh").unwrap();
    put(&host, &id, 1, b"abcd").unwrap();
    assert_eq!(session.complete_parts(&id).unwrap(), session.complete_parts(&id).unwrap());
    assert_eq!(put(&host, &id, 1, b"abcd").unwrap_err().code, Code::Conflict);
    assert_eq!(session.abort_parts(&id).unwrap_err().code, Code::Conflict);
    assert_eq!(session.process(&id).unwrap().extracted_content.unwrap(), "abcdefghij");
}

#[test]
fn a_part_of_the_wrong_length_or_number_is_refused() {
    let (host, id) = begin();
    for (number, bytes) in [(1, &b"abc"[..]), (1, b"abcde"), (3, b"ijkl"), (0, b"abcd"), (4, b"")] {
        assert_eq!(put(&host, &id, number, bytes).unwrap_err().code, Code::InvalidArgument);
    }
    assert_eq!(host.blobs.parts.paths(), [""; 0]);
}

#[test]
fn a_part_that_lands_after_the_end_leaves_nothing() {
    struct Overtaken<'a>(ChunkedBody<'a>, &'a dyn Fn());
    impl Body for Overtaken<'_> {
        fn next(&self, max: u32) -> Result<Vec<u8>> {
            self.1();
            self.0.next(max)
        }
    }
    let (host, id) = begin();
    for (number, bytes) in (1..).zip(b"abcdefghij".chunks(4)) {
        put(&host, &id, number, bytes).unwrap();
    }
    let session = session(&host, "s");
    let repeat = Overtaken(ChunkedBody::new(b"abcd", 4), &|| drop(session.complete_parts(&id)));
    assert_eq!(session.put_part(&id, 1, &repeat).unwrap_err().code, Code::Conflict);
    assert_eq!((host.blobs.parts.paths().len(), host.blobs.stored.paths().len()), (0, 1));
}

#[test]
fn abandoned_parts_expire_a_while_after_the_last() {
    let (host, id) = begin();
    let start = host.clock.replace(host.clock.get() + 900);
    put(&host, &id, 1, b"abcd").unwrap();
    drain(&host);
    assert_eq!(host.clock.get(), start + 1900);
    assert_eq!(session(&host, "s").get_parts(&id).unwrap_err().code, Code::NotFound);
    assert_eq!(host.blobs.parts.paths(), [""; 0]);
}

#[test]
fn parts_of_a_refused_type_are_dropped_when_they_are_whole() {
    let (host, id) = begin();
    host.set("allowedTypes", "image/*");
    for (number, bytes) in (1..).zip(b"abcdefghij".chunks(4)) {
        put(&host, &id, number, bytes).unwrap();
    }
    assert_eq!(session(&host, "s").complete_parts(&id).unwrap_err().status, 400);
    assert_eq!(host.blobs.stored.paths(), [""; 0]);
}

#[test]
fn parts_need_a_size_within_the_limit_and_a_blob_store() {
    let host = fixtures::host();
    let begin = |file| session(&host, "s").begin_parts(&file, &[]);
    assert_eq!(begin(sized("a", 300_000_000)).unwrap().part_count, 36);
    assert_eq!(begin(sized("a", (1 << 30) + 1)).unwrap_err().code, Code::TooLarge);
    assert_eq!(begin(fixtures::named("a")).unwrap_err().code, Code::InvalidArgument);
    host.blobs.is_missing.set(true);
    assert_eq!(begin(sized("a", 1)).unwrap_err().status, 500);
}

#[test]
fn a_log_that_states_too_many_parts_is_damaged() {
    for size in [40_001, 4 << 32, u64::MAX] {
        let (host, id) = begin();
        let log = LogId { session_id: "s".into(), name: id.clone() };
        let accepted =
            format!(r#"{{"v":1,"type":"accepted","at":1,"size":{size},"mimeType":"a/b"}}"#);
        let change = Change { events: vec![accepted], ..Change::default() };
        assert!(
            host.journal.append(&log, host.journal.read(&log).unwrap().version, &change).unwrap()
        );
        let error = session(&host, "s").get_parts(&id).unwrap_err();
        assert_eq!(
            (error.code, error.message),
            (Code::Storage, format!("The log {id} is damaged."))
        );
    }
}
