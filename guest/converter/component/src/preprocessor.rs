//! Exports the built-in formats as one preprocessor.

use crate::Converter;
use crate::wit::exports::satchel::files::preprocessor::{
    Description, Guest, GuestPreprocessor, Preprocessor,
};
use satchel_bindings::types::{Error, Outcome, Properties};
use satchel_bindings::{upload_source::Source, watched_budget, workspace::Folder};
use satchel_io::Context;

pub struct Builtins;

impl Guest for Converter {
    type Preprocessor = Builtins;

    fn preprocessors() -> Vec<Preprocessor> {
        vec![Preprocessor::new(Builtins)]
    }
}

impl GuestPreprocessor for Builtins {
    fn describe(&self) -> Description {
        Description {
            name: satchel_formats::NAME.into(),
            mime_types: satchel_formats::MIME_TYPES.map(String::from).into(),
            roles: satchel_formats::ROLES.map(String::from).into(),
        }
    }

    fn process(
        &self,
        source: &Source,
        mime_type: String,
        context: Properties,
        folder: &Folder,
    ) -> Result<Outcome, Error> {
        let context = Context::from_properties(&context)?;
        let budget = watched_budget(&context.options.limits);
        Ok(satchel_formats::process(source, &mime_type, &context, folder, &budget)?.into())
    }
}
