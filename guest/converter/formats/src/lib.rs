//! The built-in preprocessor: the table of formats, and the call that runs one.

use satchel_draft::{Convert, Draft};
use satchel_io::{Budget, Context, Folder, Outcome, Result, Sink, Source, flag, role};

/// Makes a PDF or an image fit for a model.
pub mod prepare {
    pub use satchel_image::{fit as fit_image, inspect as inspect_image};
    pub use satchel_pdf::{cut as cut_pdf, cut_page, inspect as inspect_pdf};

    use satchel_io::{Budget, Options, Result, Source};

    /// Of a PDF or an image.
    pub fn count_pages(source: &dyn Source, options: &Options, budget: &Budget) -> Result<u32> {
        match media::sniff(source, "", None)?.as_str() {
            media::PDF => satchel_pdf::count_pages(source, options, budget),
            _ => satchel_image::count_pages(source, budget),
        }
    }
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
    satchel_draft::convert(format(mime_type), source, mime_type, context, folder, budget)
}

/// Writes the stored values of a file that [has them](media::has_cells).
pub fn store_cells(
    source: &dyn Source,
    mime_type: &str,
    context: &Context,
    scratch: &dyn Folder,
    budget: &Budget,
    sink: Box<dyn Sink>,
) -> Result<()> {
    let format = match mime_type {
        media::JSON | media::JSON_LINES => satchel_data::records::store,
        _ => format(mime_type),
    };
    satchel_draft::store_cells(format, source, mime_type, context, scratch, budget, sink)
}

/// The table of formats. A type without a reader is kept as an asset, and named for what it is.
pub fn format(mime_type: &str) -> Convert {
    match mime_type {
        media::PDF => satchel_pdf::convert,
        media::DOCX => satchel_office::docx,
        media::DOC => satchel_office::doc,
        media::RTF => satchel_office::rtf,
        media::XLSX | media::XLSM | media::XLSB => satchel_office::xlsx,
        media::XLS => satchel_office::xls,
        media::XML_SPREADSHEET => satchel_office::xml_spreadsheet,
        media::PPTX => satchel_office::pptx,
        media::PPT => satchel_office::ppt,
        media::ODT | media::ODS | media::ODP => satchel_office::odf,
        media::EPUB => satchel_office::epub,
        media::OLE => satchel_office::unknown_container,
        media::CSV | media::TSV => satchel_data::csv::convert,
        media::HTML | media::XHTML => satchel_web::html::convert,
        media::NOTEBOOK => satchel_web::notebook::convert,
        media::EML => satchel_mail::eml::convert,
        media::MBOX => satchel_mail::mbox::convert,
        media::MSG => satchel_mail::msg::convert,
        media::TNEF => satchel_mail::tnef::convert,
        media::VCARD | media::CALENDAR => satchel_mail::cards::convert,
        media::ZIP => satchel_archive::zip::convert,
        media::TAR => satchel_archive::tar::convert,
        media::GZIP => satchel_archive::gzip::convert,
        media::MARKDOWN => satchel_text::markdown,
        media::JSON | media::JSON_LINES => satchel_text::json::convert,
        _ if media::is_extra(mime_type) => leave_to_extras,
        _ if media::is_decodable_image(mime_type) => satchel_image::convert,
        _ if mime_type.ends_with("+json") => satchel_text::json::convert,
        _ if mime_type.ends_with("+xml") || media::language(mime_type).is_some() => {
            satchel_text::code
        }
        _ if media::is_text(mime_type) => satchel_text::plain,
        _ => satchel_draft::keep_as_asset,
    }
}

/// It stays an asset where no pipeline follows.
fn leave_to_extras(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    draft.outcome.raise(flag::FOR_EXTRAS);
    satchel_draft::keep_as_asset(source, draft)
}
