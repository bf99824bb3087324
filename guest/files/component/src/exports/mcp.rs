use crate::wit::exports::satchel::files::mcp::Guest;
use crate::{Files, imports::host};
use satchel_bindings::types::{Error, Properties};
use satchel_bindings::{lent_sink, workspace::Sink};
use satchel_tools::mcp;

impl Guest for Files {
    fn list_tools(options: Properties) -> Result<String, Error> {
        Ok(mcp::list_tools(host(), &options)?)
    }

    fn call_tool(
        session_id: String,
        name: String,
        input: String,
        options: Properties,
        output: &Sink,
    ) -> Result<(), Error> {
        Ok(mcp::call_tool(host(), &session_id, &name, &input, &options, &mut *lent_sink(output))?)
    }
}
