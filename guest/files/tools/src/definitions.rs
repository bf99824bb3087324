//! What the model is told about the tools.

use satchel_io::{Properties, Result};
use satchel_library::Settings;
use serde_json::{Map, Value, json};

/// A tool, as a provider's request lists it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// What `call` knows it by.
    pub name: &'static str,
    /// For the model.
    pub description: &'static str,
    /// A JSON Schema.
    pub input_schema: String,
}

/// A name, a JSON type and a description.
type Parameter = (&'static str, &'static str, &'static str);

const UPLOAD: Parameter = ("upload", "string", "The attached file's id or name.");
const FILE: Parameter = (
    "file",
    "string",
    "A file inside the upload: a member of an archive or a mail, or a sheet's CSV.",
);
const CURSOR: Parameter = ("cursor", "integer", "Where to go on, as an earlier answer gave it.");

/// The five tools. The first parameters of each are required.
pub fn definitions() -> Vec<Definition> {
    vec![
        define(
            "read_upload",
            "Read the text of an attached file as Markdown: from its start, or by page, sheet or \
             line range. A long text comes in parts, and each says how to get the next.",
            1,
            &[
                UPLOAD,
                ("pages", "string", "Pages or slides, such as 7 or 1-5,9."),
                ("sheet", "string", "The name of a sheet, or the heading of a section."),
                ("lines", "string", "Lines, such as 200-260."),
                FILE,
                CURSOR,
            ],
        ),
        define(
            "search_upload",
            "Find a word or phrase in an attached file and in the files inside it. Answers with the \
             file, the page, the line and the words around each match. Use it before reading a \
             long file.",
            2,
            &[
                UPLOAD,
                ("query", "string", "Plain text, not a pattern. Case is ignored."),
                FILE,
                CURSOR,
            ],
        ),
        define(
            "view_pages",
            "Look at pages of an attached PDF as they are printed, or at an attached image. Use it \
             for figures, scans and layout; read_upload costs less for text.",
            1,
            &[UPLOAD, ("pages", "string", "A PDF's pages, such as 7 or 1-5,9; at most 20.")],
        ),
        define(
            "place_upload",
            "Copy an attached file's original into the workspace, for other tools to work on. \
             Nothing is overwritten: the answer gives the path that was used.",
            1,
            &[UPLOAD, ("path", "string", "Where to put it. A folder ends in a slash.")],
        ),
        define(
            "send_file",
            "Give the person a file from the workspace to download. It is sent as it is now; later \
             changes do not reach them.",
            1,
            &[
                ("path", "string", "The file's path in the workspace."),
                ("name", "string", "The name that the person sees, if not the file's own."),
            ],
        ),
    ]
}

/// Those that are of use to the model that `options` choose. `settings` are the host's.
pub fn usable(settings: Properties, options: &[(String, String)]) -> Result<Vec<Definition>> {
    let can_see = Settings::new(settings, options)?.provider.can_see();
    Ok(definitions().into_iter().filter(|tool| can_see || tool.name != "view_pages").collect())
}

fn define(
    name: &'static str,
    description: &'static str,
    required: usize,
    parameters: &[Parameter],
) -> Definition {
    let property = |(name, kind, description): &Parameter| {
        ((*name).to_owned(), json!({ "type": kind, "description": description }))
    };
    let properties: Map<String, Value> = parameters.iter().map(property).collect();
    let required: Vec<_> = parameters[..required].iter().map(|(name, ..)| name).collect();
    let schema = json!({ "type": "object", "properties": properties, "required": required });
    Definition { name, description, input_schema: schema.to_string() }
}
