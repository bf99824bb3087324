use super::{Imports, lower};
use crate::wit::satchel::files::control as wit;
use satchel_host::{Control, Owner, Progress, Run};
use satchel_io::{Properties, Result};

impl Control for Imports {
    fn now(&self) -> u64 {
        wit::now()
    }

    fn random(&self, length: u32) -> Vec<u8> {
        wit::random(length)
    }

    fn settings(&self) -> Properties {
        wit::settings()
    }

    fn wake(&self, session_id: &str, at: u64) -> Result<()> {
        Ok(wit::wake(session_id, at)?)
    }

    fn begin_run(&self, owner: &Owner, alone: bool) -> Result<Option<Run>> {
        Ok(wit::begin_run(&lower(owner), alone)?.map(|run| Box::new(run) as Run))
    }

    fn stop_run(&self, owner: &Owner) {
        wit::stop_run(&lower(owner));
    }

    fn run_progress(&self, owner: &Owner) -> Option<Progress> {
        let wit::Progress { stage, done, total } = wit::run_progress(&lower(owner))?;
        Some(Progress { stage, done, total })
    }

    fn sleep(&self, milliseconds: u32) {
        wit::sleep(milliseconds);
    }
}
