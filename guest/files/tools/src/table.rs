//! The table of tools: what the model is told of each, and what runs it. The JS package's types
//! are made from it too.

use crate::{Input, Reply, place, read, search, send, view};
use satchel_io::{Error, Properties, Result};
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

pub(crate) struct Tool {
    name: &'static str,
    description: &'static str,
    parameters: &'static [Parameter],
    /// So many of the first parameters must be given.
    required: usize,
    /// Whether it is of use only to a model that takes pictures or PDFs.
    needs_sight: bool,
    pub run: fn(&Input) -> Result<Reply>,
}

const TOOLS: &[Tool] = &[
    Tool {
        name: "read_upload",
        description: "Read the text of an attached file as Markdown: from its start, or by page, sheet or \
             line range. A long text comes in parts, and each says how to get the next.",
        parameters: &[
            UPLOAD,
            ("pages", "string", "Pages or slides, such as 7 or 1-5,9."),
            ("sheet", "string", "The name of a sheet, or the heading of a section."),
            ("lines", "string", "Lines, such as 200-260."),
            FILE,
            CURSOR,
        ],
        required: 1,
        needs_sight: false,
        run: read::run,
    },
    Tool {
        name: "search_upload",
        description: "Find a word or phrase in an attached file and in the files inside it. Answers with the \
             file, the page, the line and the words around each match. Use it before reading a \
             long file.",
        parameters: &[
            UPLOAD,
            ("query", "string", "Plain text, not a pattern. Case is ignored."),
            FILE,
            CURSOR,
        ],
        required: 2,
        needs_sight: false,
        run: search::run,
    },
    Tool {
        name: "view_pages",
        description: "Look at pages of a PDF or a fax, at an image, or at the pictures of slides or a \
             document. Use it for figures, scans and layout; read_upload costs less for text.",
        parameters: &[
            UPLOAD,
            ("pages", "string", "Pages or slides, such as 7 or 1-5,9; at most 20."),
            ("file", "string", "A member of an archive or a mail, or a picture's path."),
            (
                "region",
                "string",
                "Zooms in: left,top,right,bottom from 0 to 1. 0.5,0,1,0.5 is the top right quarter.",
            ),
        ],
        required: 1,
        needs_sight: true,
        run: view::run,
    },
    Tool {
        name: "place_upload",
        description: "Copy an attached file's original into the workspace, for other tools to work on. \
             Nothing is overwritten: the answer gives the path that was used.",
        parameters: &[UPLOAD, ("path", "string", "Where to put it. A folder ends in a slash.")],
        required: 1,
        needs_sight: false,
        run: place::run,
    },
    Tool {
        name: "send_file",
        description: "Give the person a file from the workspace to download. It is sent as it is now; later \
             changes do not reach them.",
        parameters: &[
            ("path", "string", "The file's path in the workspace."),
            ("name", "string", "The name that the person sees, if not the file's own."),
        ],
        required: 1,
        needs_sight: false,
        run: send::run,
    },
];

/// All tools.
pub fn definitions() -> Vec<Definition> {
    TOOLS.iter().map(Tool::definition).collect()
}

/// Those that are of use to the model that `options` choose. `settings` are the host's.
pub fn usable(settings: Properties, options: &[(String, String)]) -> Result<Vec<Definition>> {
    let can_see = Settings::new(settings, options)?.provider.can_see();
    Ok(TOOLS.iter().filter(|tool| can_see || !tool.needs_sight).map(Tool::definition).collect())
}

impl Tool {
    pub fn named(name: &str) -> Result<&'static Self> {
        let missing = || Error::not_found(format!("There is no tool {name:?}."));
        TOOLS.iter().find(|tool| tool.name == name).ok_or_else(missing)
    }

    fn definition(&self) -> Definition {
        let property = |(name, kind, description): &Parameter| {
            ((*name).to_owned(), json!({ "type": kind, "description": description }))
        };
        let properties: Map<String, Value> = self.parameters.iter().map(property).collect();
        let required: Vec<_> =
            self.parameters[..self.required].iter().map(|(name, ..)| name).collect();
        let schema = json!({ "type": "object", "properties": properties, "required": required });
        Definition {
            name: self.name,
            description: self.description,
            input_schema: schema.to_string(),
        }
    }
}
