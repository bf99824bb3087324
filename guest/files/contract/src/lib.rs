//! The one contract suite for every store of every host: `wit/store-contract.wit`.

mod blobs;
mod journal;
mod pattern;
mod workspace;

use satchel_host::{Host, digest};
use satchel_io::{Code, Result};
use std::fmt::Debug;

/// Returns a sentence for each check that failed.
pub fn check(host: Host) -> Vec<String> {
    let session = format!("check-{}", digest::hex(&host.control.random(8)));
    // One id starts with the other, as a store that goes by prefixes would miss.
    let sessions = [session.clone(), session + "0"];
    let sessions = sessions.each_ref().map(String::as_str);
    [
        Checks::run("The workspace", |checks| workspace::check(host, sessions, checks)),
        Checks::run("The workspace", |_| workspace::clean(host, sessions)),
        Checks::run("The journal", |checks| journal::check(host, sessions, checks)),
        Checks::run("The journal", |_| journal::clean(host, sessions)),
        Checks::run("The blob store", |checks| blobs::check(host, sessions, checks)),
    ]
    .concat()
}

/// Appends to a log that other calls append to as well.
pub fn race(host: Host, session_id: &str) -> Vec<String> {
    Checks::run("The journal", |checks| journal::race(host, session_id, checks))
}

struct Checks {
    store: &'static str,
    failures: Vec<String>,
    last: String,
}

impl Checks {
    /// An error that no check expects ends the store's checks.
    fn run(store: &'static str, work: impl FnOnce(&mut Self) -> Result<()>) -> Vec<String> {
        let mut checks = Self { store, failures: Vec::new(), last: "its first call".into() };
        if let Err(error) = work(&mut checks) {
            checks.failures.push(format!("{store} failed at or after {}: {error}", checks.last));
        }
        checks.failures
    }

    fn expect<T: Debug + PartialEq<U>, U: Debug>(&mut self, what: &str, found: T, wanted: U) {
        self.last = format!("the check of {what}");
        if found != wanted {
            let store = self.store;
            self.failures.push(format!("{store}, for {what}, gave {found:?} and not {wanted:?}."));
        }
    }

    fn expect_refusal<T>(&mut self, what: &str, answer: Result<T>, code: Code) {
        let error = answer.err();
        self.expect(what, error.as_ref().map_or("no error", |it| it.code.as_str()), code.as_str());
    }
}

#[cfg(test)]
mod tests {
    use satchel_host::{Change, DueLog, Host, Journal, Log, LogId};
    use satchel_io::Result;
    use satchel_uploads::testing::MemoryHost;

    /// Takes every write, whatever version it expects.
    struct Careless<'a>(&'a dyn Journal);

    impl Journal for Careless<'_> {
        fn read(&self, id: &LogId) -> Result<Log> {
            self.0.read(id)
        }

        fn append(&self, id: &LogId, _: u64, change: &Change) -> Result<bool> {
            self.0.append(id, self.0.read(id)?.version, change)
        }

        fn names(&self, id: &str, tag: Option<&str>, after: &str, max: u32) -> Result<Vec<String>> {
            self.0.names(id, tag, after, max)
        }

        fn due(&self, limit: u32) -> Result<Vec<DueLog>> {
            self.0.due(limit)
        }
    }

    #[test]
    fn sound_stores_pass_and_keep_nothing() {
        let host = MemoryHost::default();
        assert_eq!(super::check(host.host()), [""; 0]);
        assert_eq!([host.workspace.root.paths(), host.blobs.stored.paths()].concat(), [""; 0]);
        assert_eq!(host.journal.due(9).unwrap(), []);
    }

    #[test]
    fn a_journal_that_does_not_compare_is_named() {
        let host = MemoryHost::default();
        let failures = super::check(Host { journal: &Careless(&host.journal), ..host.host() });
        assert_eq!(
            failures[0],
            "The journal, for a late write to a missing log, gave true and not false."
        );
    }
}
