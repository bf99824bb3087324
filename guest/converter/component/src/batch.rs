//! Exports `batch`, as plain loops.

use crate::wit::exports::satchel::files::batch::{File, Guest, Input, Job};
use crate::{Converter, preprocessor::process};
use satchel_bindings::types::{Error, Outcome};
use satchel_bindings::workspace::Folder;
use satchel_io::{Folder as _, Source, memory::MemorySource, read_if_small};

impl Guest for Converter {
    fn read_files(
        folder: &Folder,
        wanted: Vec<(String, u32)>,
    ) -> Vec<Result<(u64, Vec<u8>), Error>> {
        wanted.iter().map(|(path, max)| Ok(read_if_small(folder, path, *max)?)).collect()
    }

    fn write_files(folder: &Folder, files: Vec<File>) -> Result<(), Error> {
        Ok(files.iter().try_for_each(|(path, bytes)| folder.write_file(path, bytes))?)
    }

    /// No batches for any preprocessor: in a composition, a plugin may stand between the pipeline
    /// and the built-ins, and must see each file.
    fn width(_preprocessor: u32) -> u32 {
        0
    }

    fn process_all(jobs: Vec<Job>, room: u32) -> Vec<Option<(Outcome, Vec<File>)>> {
        let run = |Job { input, mime_type, context, folder }| {
            let source: Box<dyn Source> = match input {
                Input::Bytes(bytes) => Box::new(MemorySource::new(bytes)),
                Input::Stored(source) => Box::new(source),
            };
            let (outcome, files) = process(&*source, &mime_type, &context, &folder, room).ok()?;
            Some((outcome.into(), files))
        };
        jobs.into_iter().map(run).collect()
    }
}
