use super::session;
use crate::Files;
use crate::wit::exports::satchel::files::making::{Guest, Made};
use satchel_bindings::into_host_source;
use satchel_bindings::types::{Error, Properties};
use satchel_library::Session;

impl Guest for Files {
    fn create_document(
        session_id: String,
        request: String,
        options: Properties,
    ) -> Result<Made, Error> {
        let session = session(&session_id, &options)?;
        lower(&session, satchel_tools::create_document(&session, &request)?)
    }

    fn edit_pdf(session_id: String, request: String, options: Properties) -> Result<Made, Error> {
        let session = session(&session_id, &options)?;
        lower(&session, satchel_tools::edit_pdf(&session, &request)?)
    }
}

fn lower(session: &Session, made: satchel_tools::Made) -> Result<Made, Error> {
    let file = into_host_source(session.folder.open(&made.path)?)?;
    Ok(Made {
        path: made.path,
        mime_type: made.mime_type,
        remarks: made.remarks.trim_start().into(),
        file,
    })
}
