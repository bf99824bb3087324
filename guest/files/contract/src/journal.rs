//! `wit/journal.wit`.

use crate::Checks;
use satchel_host::{Change, Host, Log, LogId, digest};
use satchel_io::Result;

/// Too late for a worker on these stores to take the log up, and too large for 32 bits.
const FAR_OFF: u64 = 1 << 47;
/// Holds what SQL and its arrays give a meaning to.
const ODD_EVENT: &str = r#"{"text":"'; \u0000 \\ \" {a,b} NULL é😀"}"#;
/// How often each racing call tries to append.
const RACING_WRITES: usize = 40;

fn id(session_id: &str, name: &str) -> LogId {
    LogId { session_id: session_id.into(), name: name.into() }
}

fn adding(events: &[&str], tag: &str, due_at: Option<u64>) -> Change {
    let events = events.iter().map(|event| (*event).into()).collect();
    Change { events, replace: false, tag: tag.into(), due_at }
}

fn replacing(events: &[&str]) -> Change {
    Change { replace: true, ..adding(events, "x", None) }
}

pub fn check(host: Host, [session, other]: [&str; 2], checks: &mut Checks) -> Result<()> {
    let journal = host.journal;
    let write = |name, version, change| journal.append(&id(session, name), version, &change);
    let read = |name| journal.read(&id(session, name));
    let log = |version, events: &[&str]| Log { version, events: adding(events, "", None).events };
    let names = |tag, after, limit| journal.names(session, tag, after, limit);
    let due = || -> Result<Vec<(String, u64)>> {
        let mut logs = journal.due(u32::MAX)?;
        logs.retain(|log| [session, other].contains(&&*log.id.session_id));
        Ok(logs.into_iter().map(|log| (log.id.name, log.due_at.wrapping_sub(FAR_OFF))).collect())
    };

    checks.expect("a missing log", read("a")?, log(0, &[]));
    checks.expect(
        "a late write to a missing log",
        write("a", 1, adding(&["0"], "x", None))?,
        false,
    );
    checks.expect("a first write", write("a", 0, adding(&["1"], "x", Some(FAR_OFF + 9)))?, true);
    checks.expect("a second first write", write("a", 0, adding(&["0"], "x", None))?, false);
    write("B", 0, adding(&[ODD_EVENT], "y", Some(FAR_OFF + 5)))?;
    ["b", "_", ".c"].iter().try_for_each(|name| write(name, 0, replacing(&["b"])).map(drop))?;
    journal.append(&id(other, "c"), 0, &adding(&["c"], "x", Some(FAR_OFF + 7)))?;
    checks.expect("an event's text", read("B")?, log(1, &[ODD_EVENT]));
    checks.expect("names in byte order", names(None, "", 9)?, [".c", "B", "_", "a", "b"]);
    checks.expect("a page of names", names(None, "B", 2)?, ["_", "a"]);
    checks.expect("names after any text", names(None, "a\0'", u32::MAX)?, ["b"]);
    checks.expect("names by tag", names(Some("x"), "_", 9)?, ["a", "b"]);
    let in_order = [("B", 5), ("c", 7), ("a", 9)].map(|(name, at)| (name.to_owned(), at));
    checks.expect("due logs", due()?, in_order);
    checks.expect("the limit on due logs", journal.due(2)?.len(), 2);

    write("a", 1, adding(&[], "y", None))?;
    write("a", 2, adding(&["2", "3"], "y", None))?;
    checks.expect("a late write", write("a", 2, replacing(&["0"]))?, false);
    checks.expect("a late removal", write("a", 2, replacing(&[]))?, false);
    checks.expect("appended events", read("a")?, log(3, &["1", "2", "3"]));
    checks.expect("a new tag", names(Some("y"), "", 9)?, ["B", "a"]);
    let large = "é".repeat(500_000);
    write("a", 3, replacing(&[&large]))?;
    checks.expect("a large event in place of others", read("a")? == log(4, &[&large]), true);

    checks.expect("a removal", write("B", 1, replacing(&[]))?, true);
    checks.expect("a removed log", read("B")?, log(0, &[]));
    checks.expect("removing a missing log", write("B", 0, replacing(&[]))?, true);
    checks.expect("names after a removal", names(None, ".c", 1)?, ["_"]);
    checks.expect("what is still due", due()?, [("c".to_owned(), 7)]);
    Ok(())
}

pub fn clean(Host { journal, .. }: Host, sessions: [&str; 2]) -> Result<()> {
    for session in sessions {
        for name in journal.names(session, None, "", u32::MAX)? {
            let id = id(session, &name);
            journal.append(&id, journal.read(&id)?.version, &replacing(&[]))?;
        }
    }
    Ok(())
}

/// A write that is taken must come right after the events that it has seen.
pub fn race(host: Host, session: &str, checks: &mut Checks) -> Result<()> {
    let (id, mut taken) = (id(session, ".race"), Vec::new());
    for _ in 0..RACING_WRITES {
        let event = digest::hex(&host.control.random(8));
        let version = host.journal.read(&id)?.version;
        if host.journal.append(&id, version, &adding(&[&event], "x", None))? {
            taken.push((version as usize, event));
        }
    }
    let events = host.journal.read(&id)?.events;
    let lost = taken.iter().filter(|(place, event)| events.get(*place) != Some(event)).count();
    checks.expect("the count of writes that won a version together", lost, 0);
    Ok(())
}
