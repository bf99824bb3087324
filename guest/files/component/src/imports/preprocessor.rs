use super::Imports;
use crate::wit::satchel::files::{extra_formats, preprocessor as wit};
use satchel_bindings::{host_folder, host_source};
use satchel_host::{Description, Preprocessor, Preprocessors};
use satchel_io::{Context, Folder, Outcome, Result, Source};

impl Preprocessors for Imports {
    fn list(&self) -> Vec<Box<dyn Preprocessor>> {
        wit::preprocessors().into_iter().map(|each| Box::new(each) as _).collect()
    }

    fn read_extra(
        &self,
        source: &dyn Source,
        mime_type: &str,
        context: &Context,
        folder: &dyn Folder,
    ) -> Option<Result<Outcome>> {
        let read = || {
            let (source, folder) = (host_source(source)?, host_folder(folder)?);
            Ok(extra_formats::read(source, mime_type, &context.to_properties(), folder)?.into())
        };
        Some(read())
    }
}

impl Preprocessor for wit::Preprocessor {
    fn describe(&self) -> Description {
        let wit::Description { name, mime_types, roles } = self.describe();
        Description { name, mime_types, roles }
    }

    fn process(
        &self,
        source: &dyn Source,
        mime_type: &str,
        context: &Context,
        folder: &dyn Folder,
    ) -> Result<Outcome> {
        let (source, folder) = (host_source(source)?, host_folder(folder)?);
        Ok(self.process(source, mime_type, &context.to_properties(), folder)?.into())
    }
}
