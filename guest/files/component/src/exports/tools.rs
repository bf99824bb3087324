use super::session;
use crate::wit::exports::satchel::files::models;
use crate::wit::exports::satchel::files::tools::{Answer, Definition, Guest, SentFile};
use crate::{Files, imports::host};
use satchel_bindings::types::{Error, Properties};

fn lower(
    satchel_tools::Definition { name, description, input_schema, .. }: satchel_tools::Definition,
) -> Definition {
    Definition { name: name.into(), description: description.into(), input_schema }
}

impl models::Guest for Files {
    fn usable_tools(options: Properties) -> Result<Vec<Definition>, Error> {
        Ok(satchel_tools::usable(host().control.settings(), &options)?
            .into_iter()
            .map(lower)
            .collect())
    }
}

impl Guest for Files {
    fn definitions() -> Vec<Definition> {
        satchel_tools::definitions().into_iter().map(lower).collect()
    }

    fn call(
        session_id: String,
        name: String,
        input: String,
        options: Properties,
    ) -> Result<Answer, Error> {
        let satchel_tools::Answer { text, content, is_error, directive, sent } =
            satchel_tools::call(&session(&session_id, &options)?, &name, &input)?;
        let sent = sent.map(|satchel_tools::SentFile { upload_id, name, mime_type, size, url }| {
            SentFile { upload_id, name, mime_type, size, url }
        });
        Ok(Answer { text, content, is_error, directive, sent })
    }
}
