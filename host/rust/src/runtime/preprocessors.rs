//! The import `preprocessor`.

use super::wit::{preprocessor, types};
use super::workspace::FolderHandle;
use super::{call::State, lease::Lease, watch::Patience};
use crate::options::{Properties, TIMEOUT, property};
use crate::{Code, Error, Job, Outcome, Preprocessor, Result, UploadSource, clock};
use std::sync::{Arc, mpsc};
use std::{thread, time::Duration};
use wasmtime::component::Resource;

pub type Listed = Arc<dyn Preprocessor>;

/// For a call that names no deadline, under settings that name no timeout.
const FALLBACK_TIMEOUT_MS: u64 = 600_000;
/// How soon a cancelled call notices, and a run that only waits gives up its seat.
const POLL: Duration = Duration::from_millis(50);
/// As much as a main thread has, which is what native libraries are tested on.
pub(super) const STACK_BYTES: usize = 8 << 20;

impl State {
    pub(super) fn deadline(&self, properties: &Properties) -> u64 {
        let number = |properties, name| property(properties, name)?.parse::<u64>().ok();
        number(properties, "deadline").unwrap_or_else(|| {
            let settings = &self.services.settings.properties;
            let timeout = number(properties, TIMEOUT).or(number(settings, TIMEOUT));
            clock::now().saturating_add(timeout.unwrap_or(FALLBACK_TIMEOUT_MS))
        })
    }
}

impl preprocessor::Host for State {
    fn preprocessors(&mut self) -> wasmtime::Result<Vec<Resource<Listed>>> {
        let all = self.services.preprocessors.iter();
        Ok(all.map(|each| self.sandbox.table.push(Arc::clone(each))).collect::<Result<_, _>>()?)
    }
}

impl preprocessor::HostPreprocessor for State {
    fn describe(&mut self, this: Resource<Listed>) -> wasmtime::Result<preprocessor::Description> {
        let crate::Description { name, mime_types, roles } =
            self.sandbox.table.get(&this)?.describe();
        let roles = roles.iter().map(ToString::to_string).collect();
        Ok(preprocessor::Description { name, mime_types, roles })
    }

    fn process(
        &mut self,
        this: Resource<Listed>,
        source: Resource<UploadSource>,
        mime_type: String,
        context: Properties,
        folder: Resource<FolderHandle>,
    ) -> Result<types::Outcome> {
        let (table, lease) = (&self.sandbox.table, Lease::default());
        let job = Job {
            source: table.get(&source)?.clone(),
            folder: lease.lend(Arc::clone(table.get(&folder)?)),
            watch: Arc::clone(&self.sandbox.watch),
            deadline: self.deadline(&context),
            mime_type,
            context,
        };
        let outcome = supervise(Arc::clone(table.get(&this)?), job);
        lease.end();
        self.sandbox.watch.come_back();
        outcome.map(Into::into)
    }

    fn drop(&mut self, this: Resource<Listed>) -> wasmtime::Result<()> {
        Ok(self.sandbox.table.delete(this).map(drop)?)
    }
}

/// Runs a job on a thread of its own, so that one that panics or blocks fails alone.
fn supervise(preprocessor: Listed, job: Job) -> Result<Outcome> {
    let (watch, deadline) = (Arc::clone(&job.watch), job.deadline);
    let (answer, answered) = mpsc::channel();
    let worker = thread::Builder::new().name("satchel-preprocessor".into()).stack_size(STACK_BYTES);
    let worker = worker.spawn(move || answer.send(preprocessor.process(&job)).ok())?;
    let mut patience = Patience::default();
    loop {
        match answered.recv_timeout(POLL) {
            Ok(outcome) => return outcome,
            Err(mpsc::RecvTimeoutError::Timeout) => {
                patience.check(&watch, Some(deadline))?;
                watch.step_aside();
            }
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                let panic = worker.join().err();
                let cause = panic.as_ref().and_then(|panic| {
                    let text = panic.downcast_ref::<String>().map(String::as_str);
                    text.or(panic.downcast_ref::<&str>().copied())
                });
                let message = format!("A preprocessor panicked: {}.", cause.unwrap_or("no reason"));
                return Err(Error::new(Code::Crashed, message));
            }
        }
    }
}
