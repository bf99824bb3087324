//! Batches, in memory. Each file is a call that can fail, so a fault leaves a batch half done.

use super::MemoryHost;
use satchel_host::{Answer, Batch, BatchJob, Found, Input};
use satchel_io::memory::MemorySource;
use satchel_io::{File, Folder, Result, gather, read_if_small};

impl Batch for MemoryHost {
    fn read_files(&self, folder: &dyn Folder, wanted: &[(String, u32)]) -> Result<Vec<Found>> {
        Ok(wanted.iter().map(|(path, max)| read_if_small(folder, path, *max)).collect())
    }

    /// Backwards, since a host may take any order.
    fn write_files(&self, folder: &dyn Folder, files: &[File]) -> Result<()> {
        files.iter().rev().try_for_each(|(path, bytes)| folder.write_file(path, bytes))
    }

    /// The last preprocessor of that name stands for the converter.
    fn width(&self, preprocessor: usize) -> usize {
        if self.converter() == Some(preprocessor) { self.width.get() } else { 0 }
    }

    fn process_all(&self, jobs: Vec<BatchJob>, room: usize) -> Result<Vec<Answer>> {
        let run = |BatchJob { input, mime_type, context, folder }| {
            let source = match input {
                Input::Bytes(bytes) => Box::new(MemorySource::new(bytes)),
                Input::Stored(source) => source,
            };
            let process = self.preprocessors.borrow()[self.converter()?].process.clone();
            let convert = |to: &dyn Folder| process(&*source, &mime_type, &context, to);
            self.batched.update(|count| count + 1);
            self.faults.call(|| gather(folder, &context, room, convert)).ok()
        };
        Ok(jobs.into_iter().map(run).collect())
    }
}

impl MemoryHost {
    fn converter(&self) -> Option<usize> {
        self.preprocessors.borrow().iter().rposition(|it| it.description.name == "builtins")
    }
}
