//! The SQLite journal keeps the contract of `wit/journal.wit`.

use crate::support::files_below;
use satchel::stores::{Change, Journal, LogId, SqliteJournal};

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
fn an_append_at_an_old_version_changes_nothing() {
    let (journal, id) = (SqliteJournal::in_memory().unwrap(), id("s", "u"));
    assert!(journal.append(&id, 0, &change(&["a", "b"], "", None)).unwrap());
    assert!(!journal.append(&id, 0, &change(&["stale"], "", None)).unwrap());
    assert!(journal.append(&id, 1, &change(&["c"], "", None)).unwrap());
    assert_eq!(journal.read(&id).unwrap().events, ["a", "b", "c"]);
    assert!(journal.append(&id, 2, &replacement(&["d"])).unwrap());
    assert_eq!(journal.read(&id).unwrap().events, ["d"]);
    assert!(journal.append(&id, 3, &replacement(&[])).unwrap());
    assert_eq!(journal.read(&id).unwrap().version, 0);
}

#[test]
fn logs_are_found_by_session_tag_and_due_time() {
    let journal = SqliteJournal::in_memory().unwrap();
    let logs = [
        ("s", "b", "x", Some(9)),
        ("s", "a", "y", None),
        ("s", "c", "x", None),
        ("t", "d", "x", Some(2)),
    ];
    for (session, name, tag, due_at) in logs {
        journal.append(&id(session, name), 0, &change(&["'; --"], tag, due_at)).unwrap();
    }
    assert_eq!(journal.names("s", None, "", 2).unwrap(), ["a", "b"]);
    assert_eq!(journal.names("s", Some("x"), "b", 9).unwrap(), ["c"]);
    let due = journal.due(9).unwrap().into_iter().map(|log| (log.id.name, log.due_at));
    assert_eq!(due.collect::<Vec<_>>(), [("d".into(), 2), ("b".into(), 9)]);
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
