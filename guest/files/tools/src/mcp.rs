//! The tools in the shapes of the Model Context Protocol: `wit/mcp.wit`.

use crate::{Answer, Definition, Effect, call, usable};
use satchel_host::Host;
use satchel_io::{Properties, Result, Sink, memory::MemorySource};
use satchel_library::Session;
use satchel_model::messages::for_model;
use serde_json::{Value, json};

/// The result of `tools/list`.
pub fn list_tools(host: Host, options: &[(String, String)]) -> Result<String> {
    let annotated = |definition: &Definition| {
        let mut tool = definition.to_json();
        tool["annotations"] = json!({
            "readOnlyHint": definition.effect == Effect::Reads,
            "destructiveHint": definition.effect == Effect::Replaces,
            "openWorldHint": false,
        });
        tool
    };
    let tools = usable(host.control.settings(), &in_format(options))?;
    Ok(json!({ "tools": tools.iter().map(annotated).collect::<Vec<Value>>() }).to_string())
}

/// Writes the result of `tools/call`. A client resolves no reference, so pictures are in it.
pub fn call_tool(
    host: Host,
    session_id: &str,
    name: &str,
    input: &str,
    options: &[(String, String)],
    output: &mut dyn Sink,
) -> Result<()> {
    let mut session = Session::new(host, session_id, &in_format(options))?;
    // Clients show their model a picture, but few a PDF.
    session.settings.provider.max_documents = 0;
    let Answer { content, is_error, .. } = call(&session, name, input)?;
    let result = MemorySource::new(format!(r#"{{"content":{content},"isError":{is_error}}}"#));
    for_model(&session, &result, output).map(drop)
}

fn in_format(options: &[(String, String)]) -> Properties {
    [options, &[("format".into(), "mcp".into())]].concat()
}
