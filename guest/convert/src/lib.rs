//! The built-in preprocessor: picks the format for a file's type, and runs it.

use satchel_io::{Budget, Context, Folder, Outcome, Result, Source, media, role};
use satchel_markdown::Convert;

/// Makes a PDF or an image fit for a model.
pub mod prepare {
    pub use satchel_formats::image::{fit as fit_image, inspect as inspect_image};
    pub use satchel_pdf::{cut as cut_pdf, inspect as inspect_pdf};
}

pub const NAME: &str = "builtins";
/// A type that no format reads still gets a line that says what the file is.
pub const MIME_TYPES: [&str; 1] = ["*/*"];
/// Pictures and scans are left to a host's preprocessor: nothing built in can read them.
pub const ROLES: [&str; 2] = [role::UPLOAD, role::MEMBER];

/// Writes `content.md` and the artifacts of one file into `folder`.
pub fn process(
    source: &dyn Source,
    mime_type: &str,
    context: &Context,
    folder: &dyn Folder,
    budget: &Budget,
) -> Result<Outcome> {
    satchel_markdown::convert(format(mime_type), source, mime_type, context, folder, budget)
}

/// The reader of a type.
pub fn format(mime_type: &str) -> Convert {
    match mime_type {
        media::PDF => satchel_pdf::convert,
        _ => {
            satchel_office::format(mime_type).unwrap_or_else(|| satchel_formats::format(mime_type))
        }
    }
}
