//! The import `batch`, on threads.

use super::exports::batch as guest;
use super::supervisor::{STACK_BYTES, supervise};
use super::wit::{batch, types};
use super::workspace::FolderHandle;
use super::{Converter, Watch, call::State, loan::Loan};
use crate::{Code, Error, Result, UploadSource, builtins, options::Properties};
use parking_lot::Mutex;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::thread;
use wasmtime::component::Resource;

/// With less of the memory cap than this for each, members would mostly be converted twice.
const MEMORY_PER_THREAD: u64 = 16 << 20;

type Answer = (types::Outcome, Vec<batch::File>);

/// A job, free of the handles of the instance that gave it.
struct Job {
    input: Input,
    mime_type: String,
    context: Properties,
    folder: FolderHandle,
    deadline: u64,
}

enum Input {
    Bytes(Vec<u8>),
    Stored(UploadSource),
}

impl State {
    fn threads(&self) -> usize {
        self.services.threads.min((self.services.max_memory / MEMORY_PER_THREAD) as usize)
    }

    fn take_job(&mut self, job: batch::Job) -> wasmtime::Result<Job> {
        let batch::Job { input, mime_type, context, folder } = job;
        let input = match input {
            batch::Input::Bytes(bytes) => Input::Bytes(bytes),
            batch::Input::Stored(source) => Input::Stored(self.sandbox.table.delete(source)?),
        };
        let (folder, deadline) = (self.sandbox.table.delete(folder)?, self.deadline(&context));
        Ok(Job { input, mime_type, context, folder, deadline })
    }
}

impl batch::Host for State {
    fn read_files(
        &mut self,
        folder: Resource<FolderHandle>,
        wanted: Vec<(String, u32)>,
    ) -> wasmtime::Result<Vec<Result<(u64, Vec<u8>), types::Error>>> {
        let (folder, watch) = (self.sandbox.table.get(&folder)?, &self.sandbox.watch);
        let outage = OnceLock::<Error>::new();
        let read = |(path, max): (String, u32)| {
            // A store that is down would keep each of the others waiting as long.
            outage.get().map_or_else(|| watch.check(None), |error| Err(error.clone()))?;
            let file = folder.open(&path)?;
            Ok((file.size(), if file.size() <= max.into() { file.bytes()? } else { Vec::new() }))
        };
        let note = |error: &Error| {
            if error.code == Code::Storage {
                outage.set(error.clone()).ok();
            }
        };
        let found = spread(wanted, folder.parallel_calls(), |each| read(each).inspect_err(note));
        Ok(found.into_iter().map(|each| each.map_err(Into::into)).collect())
    }

    fn write_files(
        &mut self,
        folder: Resource<FolderHandle>,
        files: Vec<batch::File>,
    ) -> Result<()> {
        let (folder, watch) = (self.sandbox.table.get(&folder)?, &self.sandbox.watch);
        let failure = OnceLock::<Error>::new();
        let written = spread(files, folder.parallel_calls(), |(path, bytes)| {
            failure.get().map_or_else(|| watch.check(None), |error| Err(error.clone()))?;
            folder.write(&path, &bytes).inspect_err(|error| drop(failure.set(error.clone())))
        });
        written.into_iter().collect()
    }

    fn width(&mut self, preprocessor: u32) -> wasmtime::Result<u32> {
        let listed = self.services.preprocessors.get(preprocessor as usize);
        let is_converter =
            listed.is_some_and(|it| builtins().iter().any(|own| Arc::ptr_eq(own, it)));
        Ok(if is_converter { self.threads() as u32 } else { 0 })
    }

    fn process_all(
        &mut self,
        jobs: Vec<batch::Job>,
        room: u32,
    ) -> wasmtime::Result<Vec<Option<Answer>>> {
        let jobs = jobs.into_iter().map(|job| self.take_job(job)).collect::<Result<_, _>>()?;
        let watch = &self.sandbox.watch;
        let answers = spread(jobs, self.threads(), |job| {
            let (loan, own, deadline) = (Loan::default(), Arc::clone(watch), job.deadline);
            let job = Job { folder: loan.lend(job.folder), ..job };
            let answer = supervise(watch, deadline, move || process(&own, job, room));
            loan.end();
            answer
        });
        watch.reclaim_slot();
        Ok(answers.into_iter().map(|answer| answer.ok().flatten()).collect())
    }
}

/// In an instance of its own, as any file is.
fn process(watch: &Arc<Watch>, job: Job, room: u32) -> Result<Option<Answer>> {
    let Job { input, mime_type, context, folder, deadline } = job;
    watch.check(Some(deadline))?;
    let converter = Converter::supervised()?;
    converter.run(watch, deadline, |store, instance| {
        let guest = guest::GuestIndices::new(converter.component())?.load(&mut *store, instance)?;
        let table = &mut store.data_mut().table;
        let input = match input {
            Input::Bytes(bytes) => guest::Input::Bytes(bytes),
            Input::Stored(source) => guest::Input::Stored(table.push(source)?),
        };
        let job = guest::Job { input, mime_type, context, folder: table.push(folder)? };
        let answer = guest.call_process_all(&mut *store, &[job], room)?.pop().flatten();
        // A reader that was refused memory may have left something out. It runs again, alone.
        Ok(answer.filter(|_| !store.data().has_lacked_memory))
    })
}

/// Works on up to `threads` items at a time, and answers in their order.
fn spread<T: Send, U: Send>(
    items: Vec<T>,
    threads: usize,
    work: impl Fn(T) -> Result<U> + Sync,
) -> Vec<Result<U>> {
    let panicked = || Err(Error::new(Code::Crashed, "A store or a listener panicked."));
    let mut answers: Vec<_> = items.iter().map(|_| panicked()).collect();
    let threads = threads.clamp(1, items.len().max(1));
    let queue = Mutex::new(items.into_iter().zip(&mut answers));
    let next = || queue.lock().next();
    let drain = || {
        while let Some((item, answer)) = next() {
            catch_unwind(AssertUnwindSafe(|| *answer = work(item))).ok();
        }
    };
    // Not on the caller's own stack, of which its instance has used an unknown part.
    thread::scope(|scope| {
        let worker = || thread::Builder::new().name("satchel-batch".into()).stack_size(STACK_BYTES);
        if (0..threads).map_while(|_| worker().spawn_scoped(scope, drain).ok()).count() == 0 {
            drain();
        }
    });
    answers
}
