//! A store that is down for a while, and what else does or does not use up a run.

use crate::fixtures::{self, add, drain, session};
use satchel_io::{Code, Error};
use satchel_uploads::testing::{MemoryHost, answer};
use satchel_uploads::{Status, run_due};
use std::cell::RefCell;
use std::rc::Rc;

/// A host whose preprocessor fails with `error` so many times, and the times of its calls.
fn failing(times: usize, error: Error) -> (MemoryHost, Rc<RefCell<Vec<u64>>>) {
    let (host, calls) = (MemoryHost::default(), Rc::new(RefCell::new(Vec::new())));
    let (clock, seen) = (host.clock.clone(), Rc::clone(&calls));
    host.preprocess("flaky", &["*/*"], &[], move |_, _, _, to| {
        seen.borrow_mut().push(clock.get());
        if seen.borrow().len() <= times { Err(error.clone()) } else { answer(to, "Done") }
    });
    (host, calls)
}

fn end_of(host: &MemoryHost, id: &str) -> (Status, u32) {
    drain(host);
    let upload = session(host, "s").get(id).unwrap();
    (upload.status, upload.attempts)
}

#[test]
fn a_failing_store_is_tried_after_growing_pauses_and_uses_up_no_run() {
    let (host, calls) = failing(9, Error::storage("It is down."));
    let id = add(&host, "a.txt", b"a", &[]).unwrap().upload_id;
    assert_eq!(end_of(&host, &id), (Status::Ready, 1));
    let pauses: Vec<_> = calls.borrow().windows(2).map(|pair| (pair[1] - pair[0]) / 1000).collect();
    assert_eq!(pauses, [1, 2, 4, 8, 16, 32, 60, 60, 60]);
}

#[test]
fn a_full_store_is_no_outage_to_wait_out() {
    let (host, calls) = failing(9, Error { status: 507, ..Error::storage("It is full.") });
    let id = add(&host, "a.txt", b"a", &[]).unwrap().upload_id;
    assert_eq!((end_of(&host, &id), calls.borrow().len()), ((Status::Failed, 1), 3));
}

#[test]
fn a_caller_waits_out_a_short_outage_and_leaves_a_long_one_to_the_background() {
    for (faults, code) in [(4, None), (20, Some(Code::Storage))] {
        let (host, _) = failing(faults, Error::storage("It is down."));
        let id = add(&host, "a.txt", b"a", &[]).unwrap().upload_id;
        assert_eq!(session(&host, "s").process(&id).err().map(|error| error.code), code);
        assert_eq!(end_of(&host, &id), (Status::Ready, 1));
    }
}

#[test]
fn a_journal_that_goes_down_in_every_run_is_not_taken_for_a_crash() {
    let host = MemoryHost::default();
    let (faults, clock) = (host.faults.clone(), host.clock.clone());
    let outages = Rc::new(RefCell::new(Vec::new()));
    let (begun, switch) = (Rc::clone(&outages), faults.clone());
    host.preprocess("fatal", &["*/*"], &[], move |_, _, _, to| {
        if begun.borrow().len() < 5 {
            begun.borrow_mut().push(clock.get());
            switch.set_down(true);
        }
        answer(to, "Done")
    });
    let clock = host.clock.clone();
    host.faults.schedule(Some(Rc::new(move |_| {
        if outages.borrow().last().is_some_and(|start| clock.get() > start + 6000) {
            faults.set_down(false);
        }
    })));
    let id = add(&host, "a.txt", b"a", &[]).unwrap().upload_id;
    assert_eq!(end_of(&host, &id), (Status::Ready, 1));
}

#[test]
fn a_close_uses_up_a_run_and_a_caller_that_leaves_does_not() {
    let closed = Error::cancelled("It was closed.");
    let left = Error { status: 499, ..closed.clone() };
    for (error, expected) in [(closed, (Status::Failed, 3)), (left, (Status::Ready, 1))] {
        let (host, _) = failing(5, error);
        let id = add(&host, "a.txt", b"a", &[]).unwrap().upload_id;
        assert_eq!(end_of(&host, &id), expected);
    }
}

#[test]
fn sessions_take_turns_whoever_came_first() {
    let (host, order) = (MemoryHost::default(), Rc::new(RefCell::new(String::new())));
    let (clock, seen) = (host.clock.clone(), Rc::clone(&order));
    host.preprocess("note", &["*/*"], &[], move |_, _, context, to| {
        clock.set(clock.get() + 10);
        seen.borrow_mut().push_str(context.session_id.as_ref().unwrap());
        answer(to, "Done")
    });
    for (id, count) in [("a", 300), ("b", 3), ("c", 1)] {
        for _ in 0..count {
            host.clock.set(host.clock.get() + 1);
            fixtures::add_to(&host, id, "a.txt", b"a", &[]).unwrap();
        }
    }
    host.clock.set(host.clock.get() + 1);
    assert!((0..9).all(|_| run_due(host.host()).unwrap().is_some()));
    assert_eq!(*order.borrow(), "abcababaa");
}
