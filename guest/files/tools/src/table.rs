//! The table of tools: what the model is told of each, and what runs it. The JS package's types
//! are made from it too.

use crate::{Input, Reply, compare, list, make, place, query, read, search, send, view};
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
    /// For a host that asks before it lets a tool run.
    pub effect: Effect,
}

/// The most that a tool does to the session's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads,
    Adds,
    Replaces,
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

const OVERWRITE: Parameter = ("overwrite", "boolean", "Replace a file that has this path.");
/// Of each item of `parts`, which is the only list. The first is required.
const PART: [Parameter; 3] = [
    ("upload", "string", "An attached file's id or name, or a path in the workspace."),
    ("pages", "string", "In this order, such as 3,1-2. Without it, all."),
    ("rotate", "integer", "Degrees clockwise: 90, 180 or 270."),
];

/// What a tool is of no use without.
#[derive(Clone, Copy)]
enum Need {
    Nothing,
    /// A model that takes pictures or PDFs.
    Sight,
    Workbench,
}

pub(crate) struct Tool {
    name: &'static str,
    description: &'static str,
    parameters: &'static [Parameter],
    /// So many of the first parameters must be given.
    required: usize,
    needs: Need,
    effect: Effect,
    pub run: fn(&Input) -> Result<Reply>,
}

const TOOLS: &[Tool] = &[
    Tool {
        name: "list_uploads",
        description: "List the attached files: ids, types, pages, tables with their columns, and what is unread.",
        parameters: &[CURSOR],
        required: 0,
        needs: Need::Nothing,
        effect: Effect::Reads,
        run: list::run,
    },
    Tool {
        name: "read_upload",
        description: "Read the text of an attached file as Markdown: from its start, or by page, sheet or \
             line range. A long text comes in parts, and each says how to get the next.",
        parameters: &[
            UPLOAD,
            ("pages", "string", "Pages or slides, such as 7 or 1-5,9."),
            ("sheet", "string", "The name of a sheet, or the heading of a section."),
            ("lines", "string", "Lines, such as 200-260."),
            ("range", "string", "Cells of a sheet, such as B2:F20: stored values and formulas."),
            FILE,
            CURSOR,
        ],
        required: 1,
        needs: Need::Nothing,
        effect: Effect::Reads,
        run: read::run,
    },
    Tool {
        name: "search_upload",
        description: "Search one attached file, or all. Gives exact matches, then the best passages, each \
             with its file, page and heading. Use it before reading a long file.",
        parameters: &[
            ("query", "string", "A phrase, keywords or a question. Not a pattern."),
            ("upload", "string", "An attached file's id or name. Without it, all are searched."),
            FILE,
            CURSOR,
        ],
        required: 1,
        needs: Need::Nothing,
        effect: Effect::Reads,
        run: search::run,
    },
    Tool {
        name: "query_upload",
        description: "Run one SQLite SELECT over the tables of attached files, to count, add up, filter or \
             join. A table is \"sales.csv\", \"book.xlsx/Sheet1\" or \"report.pdf/table 2\", in \
             double quotes. Dates are ISO text. A wrong query is answered with the tables and columns.",
        parameters: &[
            ("sql", "string", "The query."),
            (
                "upload",
                "string",
                "An attached file's id or name. A sheet's own name then names its table.",
            ),
        ],
        required: 1,
        needs: Need::Workbench,
        effect: Effect::Reads,
        run: query::run,
    },
    Tool {
        name: "compare_uploads",
        description: "List what changed between two attached files of any type, by word and by cell.",
        parameters: &[
            ("upload", "string", "The older file's id or name."),
            ("with", "string", "The newer file's id or name."),
            CURSOR,
        ],
        required: 2,
        needs: Need::Nothing,
        effect: Effect::Reads,
        run: compare::run,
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
        needs: Need::Sight,
        effect: Effect::Reads,
        run: view::run,
    },
    Tool {
        name: "place_upload",
        description: "Copy an attached file's original into the workspace, for other tools to work on. \
             Nothing is overwritten: the answer gives the path that was used.",
        parameters: &[UPLOAD, ("path", "string", "Where to put it. A folder ends in a slash.")],
        required: 1,
        needs: Need::Nothing,
        effect: Effect::Adds,
        run: place::run,
    },
    Tool {
        name: "create_document",
        description: "Write a file in the workspace, of the type that its path ends in: Markdown as .docx, .pdf, \
             .html or .txt; its tables, or a query's whole result, as .xlsx or .csv. A picture is \
             ![](an upload's name or a path). Other text, such as .md or .svg, is written as given.",
        parameters: &[
            ("path", "string", "Such as report.docx."),
            ("markdown", "string", "The content."),
            ("sql", "string", "In place of markdown, a query as for query_upload."),
            ("upload", "string", "As for query_upload."),
            OVERWRITE,
        ],
        required: 1,
        needs: Need::Workbench,
        effect: Effect::Replaces,
        run: make::run_create,
    },
    Tool {
        name: "edit_pdf",
        description: "Write a PDF of pages from PDFs and pictures, to join, split, reorder or turn them, and \
             fill its form. Without a path, it lists the form's fields, labels and choices.",
        parameters: &[
            ("parts", "array", "In their order."),
            ("path", "string", "Such as joined.pdf."),
            (
                "fields",
                "object",
                "Values by field name: a text, true or false, a choice, or a list of choices.",
            ),
            OVERWRITE,
        ],
        required: 1,
        needs: Need::Workbench,
        effect: Effect::Replaces,
        run: make::run_edit,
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
        needs: Need::Nothing,
        effect: Effect::Adds,
        run: send::run,
    },
];

/// All tools.
pub fn definitions() -> Vec<Definition> {
    TOOLS.iter().map(Tool::definition).collect()
}

/// None if there is no such tool.
pub fn effect_of(name: &str) -> Option<Effect> {
    TOOLS.iter().find(|tool| tool.name == name).map(|tool| tool.effect)
}

/// Those that are of use to the model that `options` choose. `settings` are the host's.
pub fn usable(settings: Properties, options: &[(String, String)]) -> Result<Vec<Definition>> {
    let settings = Settings::new(settings, options)?;
    check_choice(&settings)?;
    let can_see = settings.provider.can_see();
    let is_usable = |tool: &&Tool| {
        tool.is_offered(&settings) && (can_see || !matches!(tool.needs, Need::Sight))
    };
    Ok(TOOLS.iter().filter(is_usable).map(Tool::definition).collect())
}

/// Refuses a host's choice of tools that names one that there is not.
pub(crate) fn check_choice(settings: &Settings) -> Result<()> {
    let mut chosen = settings.chosen_tools().into_iter().flatten();
    let unknown = chosen.find(|name| TOOLS.iter().all(|tool| tool.name != name));
    unknown
        .map_or(Ok(()), |name| Err(Error::invalid_argument(format!("There is no tool {name:?}."))))
}

impl Definition {
    /// As MCP and the routes list it.
    pub fn to_json(&self) -> Value {
        let schema: Value = serde_json::from_str(&self.input_schema).unwrap_or_default();
        json!({ "name": self.name, "description": self.description, "inputSchema": schema })
    }
}

impl Tool {
    pub fn named(name: &str, settings: &Settings) -> Result<&'static Self> {
        let missing = || Error::not_found(format!("There is no tool {name:?}."));
        TOOLS.iter().find(|tool| tool.name == name && tool.is_offered(settings)).ok_or_else(missing)
    }

    fn is_offered(&self, settings: &Settings) -> bool {
        settings.offers(self.name)
            && (settings.has_workbench() || !matches!(self.needs, Need::Workbench))
    }

    fn definition(&self) -> Definition {
        let input_schema = schema(self.parameters, self.required).to_string();
        Definition {
            name: self.name,
            description: self.description,
            input_schema,
            effect: self.effect,
        }
    }
}

fn schema(parameters: &[Parameter], required: usize) -> Value {
    let property = |(name, kind, description): &Parameter| {
        let mut property = json!({ "type": kind, "description": description });
        if *kind == "array" {
            property["items"] = schema(&PART, 1);
        }
        ((*name).to_owned(), property)
    };
    let properties: Map<String, Value> = parameters.iter().map(property).collect();
    let required: Vec<_> = parameters[..required].iter().map(|(name, ..)| name).collect();
    json!({ "type": "object", "properties": properties, "required": required })
}
