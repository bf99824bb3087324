//! Exports the built-in formats as one preprocessor.

use crate::Converter;
use crate::wit::exports::satchel::files::preprocessor::{
    Description, Guest, GuestPreprocessor, Preprocessor,
};
use satchel_bindings::types::{Error, Outcome, Properties};
use satchel_bindings::{lent_folder, upload_source::Source, watched_budget, workspace::Folder};
use satchel_io::{Context, File, gather};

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
        Ok(process(source, &mime_type, &context, folder, 0)?.0.into())
    }
}

/// Returns up to `room` bytes of the files, in place of writing them.
pub fn process(
    source: &dyn satchel_io::Source,
    mime_type: &str,
    context: &Properties,
    folder: &Folder,
    room: u32,
) -> satchel_io::Result<(satchel_io::Outcome, Vec<File>)> {
    let context = Context::from_properties(context)?;
    let budget = watched_budget(&context.options.limits);
    gather(lent_folder(folder), &context, room as usize, |folder| {
        satchel_formats::process(source, mime_type, &context, folder, &budget)
    })
}
