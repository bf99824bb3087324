//! Converts several files side by side, and prints what comes of them in their order.

use super::inputs::{self, Input};
use super::{Convert, Printer};
use crate::terminal::{fail, print_while_read, warn};
use crate::{input, progress};
use parking_lot::Mutex;
use satchel::{Code, Error, Result, Satchel, Warning};
use std::io::{self, Seek};
use std::sync::mpsc;
use std::thread;
use tempfile::SpooledTempFile;

/// How many files each thread may be ahead of the one that is printed next.
const FILES_AHEAD: usize = 16;
/// More output than this waits for its turn on disk.
const HELD_BYTES: usize = 1 << 20;
/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;

/// What a file has to print, and how it ended.
type Done = (SpooledTempFile, Result<Vec<Warning>>);

impl Convert {
    pub(super) fn run_several(&self) -> Result<()> {
        self.check_flags()?;
        let inputs = inputs::find(&self.files, self.out.as_deref())?;
        if inputs.is_empty() {
            return Err(Error::new(Code::NotFound, "There is no file to convert."));
        }
        let (satchel, threads) = (self.limits.builder()?.build()?, self.limits.threads().get());
        let (queue, turns) = mpsc::sync_channel(threads.min(inputs.len()) * FILES_AHEAD);
        let places = inputs.iter().map_while(move |input| {
            let (answer, answered) = mpsc::channel();
            queue.send((input, answered)).ok().map(|()| (input, answer))
        });
        let places = Mutex::new(places);
        let next = || places.lock().next();
        thread::scope(|scope| {
            // Dropped on any way out, which ends the workers.
            let turns = turns.into_iter().take(inputs.len());
            for _ in 0..threads.min(inputs.len()) {
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                    while let Some((input, answer)) = next() {
                        answer.send(self.convert_aside(&satchel, input)).ok();
                    }
                })?;
            }
            self.print_in_turn(turns, inputs.len())
        })
    }

    fn convert_aside(&self, satchel: &Satchel, input: &Input) -> Done {
        let mut spool = SpooledTempFile::new(HELD_BYTES);
        let opened = input.fault.clone().map_or_else(|| input::open(&input.path), Err);
        let converted = opened.and_then(|(source, name)| {
            self.convert(satchel, source, &name, input.out.as_deref(), self.options())
        });
        let mut printer = Printer {
            print: &mut |bytes| Ok(io::copy(bytes, &mut spool).map(drop)?),
            source: Some(input.path.to_string_lossy().into()),
            out: input.out.as_deref(),
        };
        let ended = self.present(converted, &mut printer);
        (spool, ended)
    }

    fn print_in_turn<'a>(
        &self,
        turns: impl Iterator<Item = (&'a Input, mpsc::Receiver<Done>)>,
        count: usize,
    ) -> Result<()> {
        let (bar, mut failures) = (progress::bar().with_message("files"), Vec::new());
        bar.set_length(count as u64);
        for (input, answered) in turns {
            let (mut spool, ended) = answered.recv().map_err(io::Error::other)?;
            spool.rewind()?;
            let is_read = bar.suspend(|| print_while_read(spool))?;
            let about = |message: &str| format!("{}: {message}", input.path.display());
            match ended {
                Ok(warnings) => {
                    warnings.iter().for_each(|it| bar.suspend(|| warn(&about(&it.message))))
                }
                Err(error) => {
                    bar.suspend(|| fail(&Error::new(error.code.clone(), about(&error.message))));
                    failures.push(error.code);
                }
            }
            bar.inc(1);
            if !is_read && self.out.is_none() {
                break;
            }
        }
        // A flag that fits no file is a wrong call.
        let is_wrong_call =
            failures.len() == count && failures.iter().all(|code| *code == Code::InvalidArgument);
        let code = if is_wrong_call { Code::InvalidArgument } else { "failed".into() };
        match failures.len() {
            0 => Ok(()),
            failed => {
                Err(Error::new(code, format!("{failed} of {count} files were not converted.")))
            }
        }
    }
}
