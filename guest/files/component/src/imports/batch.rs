use super::Imports;
use crate::wit::satchel::files::batch as wit;
use satchel_bindings::{host_folder, into_host_folder, into_host_source};
use satchel_host::{Answer, Batch, BatchJob, Found, Input};
use satchel_io::{File, Folder, Result};

impl Batch for Imports {
    fn read_files(&self, folder: &dyn Folder, wanted: &[(String, u32)]) -> Result<Vec<Found>> {
        let found = wit::read_files(host_folder(folder)?, wanted);
        Ok(found.into_iter().map(|each| Ok(each?)).collect())
    }

    fn write_files(&self, folder: &dyn Folder, files: &[File]) -> Result<()> {
        Ok(wit::write_files(host_folder(folder)?, files)?)
    }

    fn width(&self, preprocessor: usize) -> usize {
        wit::width(preprocessor as u32) as usize
    }

    fn process_all(&self, jobs: Vec<BatchJob>, room: usize) -> Result<Vec<Answer>> {
        let answers =
            wit::process_all(jobs.into_iter().map(lower).collect::<Result<_>>()?, room as u32);
        Ok(answers
            .into_iter()
            .map(|it| it.map(|(outcome, files)| (outcome.into(), files)))
            .collect())
    }
}

fn lower(BatchJob { input, mime_type, context, folder }: BatchJob) -> Result<wit::Job> {
    let input = match input {
        Input::Bytes(bytes) => wit::Input::Bytes(bytes),
        Input::Stored(source) => wit::Input::Stored(into_host_source(source)?),
    };
    let (context, folder) = (context.to_properties(), into_host_folder(folder)?);
    Ok(wit::Job { input, mime_type, context, folder })
}
