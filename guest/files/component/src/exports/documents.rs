use super::session;
use crate::{Files, wit::exports::satchel::files::documents::Guest};
use satchel_bindings::types::{Error, Properties};
use satchel_bindings::{lent_sink, upload_source::Source, workspace::Sink};
use satchel_model::documents;

impl Guest for Files {
    fn store_file(session_id: String, file: &Source, options: Properties) -> Result<String, Error> {
        Ok(documents::store_file(&session(&session_id, &options)?, file)?)
    }

    fn store_messages(
        session_id: String,
        messages: &Source,
        options: Properties,
        output: &Sink,
    ) -> Result<(), Error> {
        let session = session(&session_id, &options)?;
        Ok(documents::store_messages(&session, messages, &mut *lent_sink(output))?)
    }

    fn fork(session_id: String, target_session_id: String) -> Result<(), Error> {
        Ok(documents::fork(&session(&session_id, &[])?, &target_session_id)?)
    }
}
