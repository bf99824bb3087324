//! The import `control`.

use super::{Watch, call::State, wit::control};
use crate::{Progress, Result, clock, options::Properties, runs::Run, stores::Owner};
use std::{sync::Arc, thread, time::Duration};
use wasmtime::component::Resource;

/// A run, and the call whose progress goes to it meanwhile.
pub struct HeldRun {
    _run: Run,
    watch: Arc<Watch>,
}

impl Drop for HeldRun {
    fn drop(&mut self) {
        *self.watch.run.lock() = None;
    }
}

impl control::Host for State {
    fn now(&mut self) -> wasmtime::Result<u64> {
        Ok(clock::now())
    }

    fn random(&mut self, length: u32) -> wasmtime::Result<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        getrandom::fill(&mut bytes).map_err(wasmtime::Error::msg)?;
        Ok(bytes)
    }

    fn settings(&mut self) -> wasmtime::Result<Properties> {
        let memory = ("hostMemory".into(), self.services.max_memory.to_string());
        Ok([memory].into_iter().chain(self.services.settings.properties.clone()).collect())
    }

    /// Nothing need be stored, since a worker asks the journal what is due when it starts.
    fn wake(&mut self, _session_id: String, at: u64) -> Result<()> {
        self.wake_at = Some(self.wake_at.map_or(at, |earlier| earlier.min(at)));
        self.services.alarm.set(at);
        Ok(())
    }

    fn begin_run(&mut self, owner: Owner, alone: bool) -> Result<Option<Resource<HeldRun>>> {
        let Some(run) = self.services.runs.begin(owner, alone)? else { return Ok(None) };
        let watch = Arc::clone(&self.sandbox.watch);
        *watch.run.lock() = Some(run.state());
        Ok(Some(self.sandbox.table.push(HeldRun { _run: run, watch })?))
    }

    fn stop_run(&mut self, owner: Owner) -> wasmtime::Result<()> {
        // A call that waited for its own run would wait for ever.
        if !self.sandbox.watch.run.lock().as_ref().is_some_and(|own| own.is_of(&owner)) {
            self.services.runs.stop(&owner);
        }
        Ok(())
    }

    fn run_progress(&mut self, owner: Owner) -> wasmtime::Result<Option<Progress>> {
        Ok(self.services.runs.progress(&owner))
    }

    fn sleep(&mut self, milliseconds: u32) -> wasmtime::Result<()> {
        self.sandbox.watch.release_slot();
        thread::sleep(Duration::from_millis(milliseconds.into()));
        self.sandbox.watch.reclaim_slot();
        Ok(())
    }
}

impl control::HostRun for State {
    fn drop(&mut self, run: Resource<HeldRun>) -> wasmtime::Result<()> {
        Ok(self.sandbox.table.delete(run).map(drop)?)
    }
}
