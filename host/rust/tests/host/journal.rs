//! The contract suite on the embedded stores, and what it cannot see of the SQLite journal.

use crate::support::files_below;
use satchel::Satchel;
use satchel::stores::{Change, Journal, LogId, MemoryFolder, SqliteJournal};

fn id(session: &str, name: &str) -> LogId {
    LogId { session_id: session.into(), name: name.into() }
}

fn change(events: &[&str], tag: &str, due_at: Option<u64>) -> Change {
    let events = events.iter().map(ToString::to_string).collect();
    Change { events, replace: false, tag: tag.into(), due_at }
}

fn replacement(events: &[&str]) -> Change {
    Change { replace: true, ..change(events, "", None) }
}

#[test]
fn the_stores_in_memory_and_on_disk_keep_the_contract() {
    let data = tempfile::tempdir().unwrap();
    let scratch = Satchel::builder().workspace(MemoryFolder::scratch().unwrap());
    for builder in [Satchel::builder(), scratch, Satchel::builder().data_folder(&data).unwrap()] {
        assert_eq!(builder.build().unwrap().check_stores().unwrap(), [""; 0]);
    }
}

#[test]
fn replaced_events_are_gone_from_the_disk_however_rows_have_moved() {
    const LOGS: usize = 300;
    let folder = tempfile::tempdir().unwrap();
    let journal = SqliteJournal::open(folder.path().join("journal")).unwrap();
    let scattered = |step: usize| (0..LOGS).map(move |index| index * step % LOGS);
    let is_doomed = |number: usize| !number.is_multiple_of(3);
    for number in scattered(7) {
        let word = if is_doomed(number) { "doomed" } else { "spared" };
        let event = word.repeat(1 + number % 40);
        journal.append(&id("s", &number.to_string()), 0, &change(&[&event], "", None)).unwrap();
    }
    for number in scattered(11).filter(|&number| is_doomed(number)) {
        journal.append(&id("s", &number.to_string()), 1, &replacement(&[])).unwrap();
    }
    let bytes: Vec<u8> =
        files_below(folder.path()).iter().flat_map(|path| std::fs::read(path).unwrap()).collect();
    let disk = String::from_utf8_lossy(&bytes);
    assert!(disk.contains("spared") && !disk.contains("doomed"));
}
