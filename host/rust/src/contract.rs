//! Holds the stores to their contract.

use crate::{Options, Result, Satchel, stores::random_name};
use std::thread;

/// Calls that write to one log at once.
const RACERS: usize = 4;

impl Satchel {
    /// Runs the contract suite against the three stores, and returns a sentence for each check that
    /// failed. It works in sessions of its own and removes them, so the stores may be in use.
    pub fn check_stores(&self) -> Result<Vec<String>> {
        let options = Options::new();
        let mut failures =
            self.call(&options, |call| call.store_contract()?.call_check(&mut *call.store))?;
        if !failures.is_empty() {
            return Ok(failures);
        }
        let session = self.session(&format!("check-{}", random_name()?));
        let race = || {
            self.call(&options, |call| {
                call.store_contract()?.call_race(&mut *call.store, session.id())
            })
        };
        let results = thread::scope(|scope| {
            let racers = [(); RACERS].map(|()| scope.spawn(race));
            racers
                .map(|racer| racer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        session.delete()?;
        for result in results {
            failures.extend(result?);
        }
        Ok(failures)
    }
}
