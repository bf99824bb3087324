//! What a call leaves behind when it is cut off.

use crate::converter::pdf;
use crate::support::*;
use satchel_host::Journal;
use satchel_io::memory::MemorySource;
use satchel_protocols::transfer::begin_turn;
use satchel_uploads::testing::Fault;
use satchel_uploads::{recover, run_due};
use serde_json::json;

/// Takes a scratch folder for an inline file, another for its repair, and a name for a file.
fn work(fixture: &Fixture) -> Option<()> {
    let history = user([&inline_pdf(&pdf(1, "damaged", 0))]).to_string();
    fixture.resolve_text(&history, ANTHROPIC).ok()?;
    let frame = json!({ "message": "Hi", "files": [{ "name": "a", "url": "data:,a" }] });
    let session = fixture.try_session("s1", &[]).ok()?;
    begin_turn(&session, &MemorySource::new(frame.to_string())).ok().map(drop)
}

/// Cuts the work off at each of its host calls in turn, and has `mend` clear up.
fn assert_nothing_stays(fault: Fault, mend: impl Fn(&Fixture)) {
    let whole = Fixture::new();
    work(&whole).unwrap();
    let mut times_left_behind = 0;
    for call in 0..whole.host.faults.calls() {
        let fixture = Fixture::new();
        let has_scratch = || fixture.folder().paths().iter().any(|it| it.starts_with(".scratch"));
        fixture.host.faults.plan(call, fault);
        work(&fixture);
        fixture.host.faults.heal();
        times_left_behind += u32::from(has_scratch());
        mend(&fixture);
        assert!(!has_scratch(), "call {call}");
        assert_eq!(fixture.host.journal.names("s1", Some("lease"), "", 9).unwrap(), [""; 0]);
    }
    assert!(times_left_behind > 0);
}

#[test]
fn a_restart_removes_what_a_crash_left() {
    assert_nothing_stays(Fault::Kill, |fixture| assert_eq!(recover(fixture.host.host()), Ok(None)));
}

#[test]
fn without_a_restart_it_goes_when_it_falls_due() {
    assert_nothing_stays(Fault::Kill, |Fixture { host, .. }| {
        let is_written = host.workspace.root.paths().iter().any(|it| it.contains(".scratch"));
        assert!(host.alarm.get().is_some() || !is_written, "the host was asked to come back");
        while let Some(at) = run_due(host.host()).unwrap() {
            host.clock.set(at);
        }
    });
}

#[test]
fn due_work_leaves_a_running_call_its_folder() {
    let fixture = Fixture::new();
    let session = fixture.uploads();
    let (folder, _lease) = session.lease_folder().unwrap();
    folder.write_file("a", b"a").unwrap();
    run_due(fixture.host.host()).unwrap();
    assert_eq!(fixture.folder().paths().len(), 1);
}
