//! Two calls at the same time.

use crate::support::*;
use satchel_host::{Change, DueLog, Host, Journal, Log, LogId};
use satchel_io::{Result, memory::MemorySource};
use satchel_library::Session;
use satchel_protocols::transfer;
use serde_json::json;
use std::cell::Cell;

/// Lets another call run whole, just before or just after this one's first write.
struct Interrupted<'a> {
    journal: &'a dyn Journal,
    is_before: bool,
    other: Cell<Option<&'a dyn Fn()>>,
}

impl Journal for Interrupted<'_> {
    fn append(&self, id: &LogId, version: u64, change: &Change) -> Result<bool> {
        let other = self.other.take().unwrap_or(&|| ());
        if self.is_before {
            other();
            return self.journal.append(id, version, change);
        }
        self.journal.append(id, version, change).inspect(|_| other())
    }

    fn read(&self, id: &LogId) -> Result<Log> {
        self.journal.read(id)
    }

    fn names(
        &self,
        session: &str,
        tag: Option<&str>,
        after: &str,
        limit: u32,
    ) -> Result<Vec<String>> {
        self.journal.names(session, tag, after, limit)
    }

    fn due(&self, limit: u32) -> Result<Vec<DueLog>> {
        self.journal.due(limit)
    }
}

#[test]
fn neither_of_two_calls_overwrites_the_other() {
    for (is_before, expected) in [(true, ["sent", "placed"]), (false, ["placed", "sent"])] {
        let fixture = Fixture::new();
        let input = json!({ "upload": fixture.upload("a.txt", b"placed") }).to_string();
        let frame = json!({ "message": "Hi", "files": [{ "name": "a.txt", "url": "data:,sent" }] });
        let send = || {
            transfer::begin_turn(&fixture.session(&[]), &MemorySource::new(frame.to_string()))
                .unwrap();
        };
        let journal = Interrupted {
            journal: &fixture.host.journal,
            is_before,
            other: Cell::new(Some(&send)),
        };
        let host = Host { journal: &journal, ..fixture.host.host() };
        let session = Session::new(host, "s1", &[]).unwrap();
        assert!(!satchel_tools::call(&session, "place_upload", &input).unwrap().is_error);
        let landed =
            ["files/a.txt", "files/a-2.txt"].map(|path| fixture.folder().text(path).unwrap());
        assert_eq!(landed, expected);
        assert_eq!(journal.names("s1", Some("lease"), "", 9).unwrap(), [""; 0]);
    }
}
