//! The import `preprocessor`.

use super::wit::{preprocessor, types};
use super::workspace::FolderHandle;
use super::{call::State, loan::Loan, supervisor::supervise};
use crate::options::{Properties, TIMEOUT, property};
use crate::{Job, Preprocessor, Result, UploadSource, clock};
use std::sync::Arc;
use wasmtime::component::Resource;

pub type Listed = Arc<dyn Preprocessor>;

/// For a call that names no deadline, under settings that name no timeout.
const FALLBACK_TIMEOUT_MS: u64 = 600_000;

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
        let (table, loan) = (&self.sandbox.table, Loan::default());
        let job = Job {
            source: table.get(&source)?.clone(),
            folder: loan.lend(Arc::clone(table.get(&folder)?)),
            watch: Arc::clone(&self.sandbox.watch),
            deadline: self.deadline(&context),
            mime_type,
            context,
        };
        let (preprocessor, deadline) = (Arc::clone(table.get(&this)?), job.deadline);
        let outcome = supervise(&self.sandbox.watch, deadline, move || preprocessor.process(&job));
        loan.end();
        self.sandbox.watch.reclaim_slot();
        outcome.map(Into::into)
    }

    fn drop(&mut self, this: Resource<Listed>) -> wasmtime::Result<()> {
        Ok(self.sandbox.table.delete(this).map(drop)?)
    }
}
