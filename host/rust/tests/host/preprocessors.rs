//! A preprocessor that misbehaves fails alone, and the host carries on.

use crate::support::{component, convert, in_front, zip};
use satchel::{Capability, Code, Error, Options, Satchel, builtins, load_preprocessors};
use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};
use std::time::Duration;

fn unruly() -> Satchel {
    let list = [load_preprocessors(&component("unruly")).unwrap(), builtins()].concat();
    Satchel::builder().preprocessors(list).max_memory(32 << 20).build().unwrap()
}

/// Why the unruly component fails on a file of this name; the next file must still convert.
fn failure(name: &str, options: Options) -> Error {
    let satchel = unruly();
    let error = convert(&satchel, name, "a,b\n1,2\n", options).unwrap_err();
    let (_, markdown) = convert(&satchel, "next.txt", "Still here.", Options::new()).unwrap();
    assert!(markdown.contains("Still here."));
    error
}

fn brief() -> Options {
    Options::new().timeout(Duration::from_millis(300))
}

#[test]
fn a_trap_on_one_member_leaves_the_others_converted() {
    let archive =
        zip(&[("a.txt", "First text."), ("bad.csv", "a,b\n1,2\n"), ("c.txt", "Last text.")]);
    let (outcome, markdown) = convert(&unruly(), "all.zip", archive, Options::new()).unwrap();
    assert!(markdown.contains("First text.") && markdown.contains("Last text."), "{markdown}");
    let line = markdown.lines().find(|line| line.contains("bad.csv")).unwrap();
    assert!(line.contains("crashed"), "{line}");
    assert!(outcome.warnings.iter().any(|warning| warning.message.contains("bad.csv")));
    assert!(outcome.has(Capability::Truncated));
}

#[test]
fn a_trap_is_a_crash() {
    assert_eq!(failure("trap.csv", Options::new()).code, Code::Crashed);
}

#[test]
fn an_endless_loop_meets_the_deadline() {
    assert_eq!(failure("spin.csv", brief()).code, Code::Timeout);
}

#[test]
fn an_exhausted_heap_names_the_cap() {
    let error = failure("hoard.csv", Options::new());
    assert_eq!(error.code, Code::LimitExceeded);
    assert!(error.message.contains("32 MiB"), "{error}");
}

#[test]
fn a_component_reaches_neither_a_session_nor_a_path_outside_its_folder() {
    assert_eq!(failure("snoop.csv", Options::new()).code, Code::Forbidden);
    assert_eq!(failure("escape.csv", Options::new()).code, Code::Forbidden);
}

#[test]
fn a_panic_in_the_hosts_own_preprocessor_is_a_crash() {
    let list = in_front("text/plain", |_| panic!("no engine"));
    let satchel = Satchel::builder().preprocessors(list).build().unwrap();
    let error = convert(&satchel, "a.txt", "text", Options::new()).unwrap_err();
    assert_eq!(error.code, Code::Crashed);
    assert!(error.message.contains("no engine"), "{error}");
}

#[test]
fn a_preprocessor_that_outlives_its_deadline_writes_nothing() {
    let ((release, released), (tell, told)) = (mpsc::channel(), mpsc::channel());
    let released = Mutex::new(released);
    let list = in_front("text/plain", move |job| {
        let () = released.lock().unwrap().recv().unwrap();
        let late = job.answer("Late.");
        tell.send(late.clone()).unwrap();
        late
    });
    let satchel = Satchel::builder().preprocessors(list).build().unwrap();
    let options = Options::new().timeout(Duration::from_secs(2));
    assert_eq!(convert(&satchel, "a.txt", "text", options).unwrap_err().code, Code::Timeout);
    release.send(()).unwrap();
    assert_eq!(told.recv().unwrap().unwrap_err().code, Code::Forbidden);
}

#[test]
fn a_list_without_the_built_in_ones_replaces_them() {
    let mut list = in_front("text/csv", |job| job.answer(&format!("Own {}", job.filename())));
    list.truncate(1);
    let satchel = Satchel::builder().preprocessors(list).build().unwrap();
    assert_eq!(convert(&satchel, "a.csv", "a,b\n1,2\n", Options::new()).unwrap().1, "Own a.csv");
    let (outcome, _) = convert(&satchel, "a.txt", "text", Options::new()).unwrap();
    assert!(outcome.has(Capability::AssetOnly));
}

#[test]
fn a_preprocessor_that_needs_a_local_file_is_told_when_there_is_none() {
    let list =
        in_front("text/plain", |job| job.source.require_local_path().map(|_| unreachable!()));
    let satchel = Satchel::builder().preprocessors(list).build().unwrap();
    let error = convert(&satchel, "a.txt", "text", Options::new()).unwrap_err();
    assert_eq!(error.code, Code::Unsupported);
}

#[test]
fn the_listener_of_the_settings_hears_calls_that_bring_none() {
    let settings = Options::new().on_progress(|_| ControlFlow::Break(()));
    let list = in_front("text/plain", |job| job.report(1, 2).and_then(|()| job.answer("Done.")));
    let satchel = Satchel::builder().preprocessors(list).settings(settings).build().unwrap();
    let error = convert(&satchel, "a.txt", "text", Options::new()).unwrap_err();
    assert_eq!(error.code, Code::Cancelled);
    let own = Options::new().on_progress(|_| ControlFlow::Continue(()));
    assert_eq!(convert(&satchel, "a.txt", "text", own).unwrap().1, "Done.");
}

#[test]
fn the_listener_can_cancel() {
    let satchel = Satchel::builder().build().unwrap();
    let options = Options::new().on_progress(|_| ControlFlow::Break(()));
    let error = convert(&satchel, "rows.csv", "a,b\n".repeat(4 << 20), options).unwrap_err();
    assert_eq!(error.code, Code::Cancelled);
}
