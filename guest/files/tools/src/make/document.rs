//! `create_document`.

use super::Made;
use super::new_file::{Destination, NewFile};
use crate::{Input, query};
use satchel_io::{Error, ImageTarget, Result, Source};
use satchel_markdown::picture_targets;

/// The types that the workbench lays out from the Markdown. Any other text is written as it is
/// given.
const LAID_OUT: [&str; 6] =
    [media::DOCX, media::PDF, media::XLSX, media::CSV, media::HTML, media::TEXT];
/// Some 280 dots to the inch across a page's text.
const PICTURE: ImageTarget = ImageTarget { max_edge: 1800, max_bytes: 2 << 20 };

/// Of a target that an error quotes. A `data:` URL may be very long.
const QUOTED_TARGET_BYTES: usize = 80;

pub fn make(input: &Input) -> Result<Made> {
    input.required("path")?;
    match (input.text("markdown")?, input.text("sql")?) {
        (Some(markdown), None) => from_markdown(input, &markdown),
        (None, Some(statement)) => from_query(input, &statement),
        _ => Err(Error::invalid_argument("Give either \"markdown\" or \"sql\".")),
    }
}

fn from_markdown(input: &Input, markdown: &str) -> Result<Made> {
    let is_verbatim = |it: &str| {
        (media::is_text(it) || it == media::SVG) && ![media::TSV, media::RTF].contains(&it)
    };
    let endings =
        ".docx, .pdf, .xlsx, .csv, .html or .txt, or in that of another text, such as .md or .json";
    let to = Destination::of(input, |it| LAID_OUT.contains(&it) || is_verbatim(it), endings)?;
    let max = input.session.limits().tables.max_document_bytes;
    if markdown.len() as u64 > max {
        return Err(Error::too_large(format!(
            "The Markdown has more than {max} bytes (maxDocumentBytes)."
        )));
    }
    let (mut new_file, mut remarks) = (NewFile::new(input.session)?, String::new());
    if !LAID_OUT.contains(&to.mime_type) {
        let (file, ()) = new_file.fill(|_, sink| sink.write(markdown.as_bytes()))?;
        return new_file.save(&*file, to, remarks);
    }
    let targets = picture_targets(markdown);
    if targets.len() as u64 > input.session.limits().convert.max_images {
        return Err(Error::limit_exceeded(
            "The Markdown has more pictures than allowed (maxImages).",
        ));
    }
    let pictures = targets.iter().map(|target| picture(input, &mut new_file, target, &mut remarks));
    let pictures = pictures.collect::<Result<_>>()?;
    let workbench = input.session.host.workbench;
    let (file, own) = new_file.fill(|new_file, sink| {
        workbench.write_document(markdown, to.mime_type, pictures, &new_file.options()?, sink)
    })?;
    new_file.save(&*file, to, own + &remarks)
}

/// Draws the picture that a Markdown image names. Its target may end in `#page=2`.
fn picture(
    input: &Input,
    new_file: &mut NewFile,
    target: &str,
    remarks: &mut String,
) -> Result<Box<dyn Source>> {
    if target.contains("://") || target.starts_with("data:") {
        let start = &target[..target.floor_char_boundary(QUOTED_TARGET_BYTES)];
        return Err(Error::invalid_argument(format!(
            "A picture must be an upload or a file in the workspace, which {start:?} is not."
        )));
    }
    let (given, page) =
        target.rsplit_once("#page=").map_or((target, None), |(given, page)| (given, Some(page)));
    let decoded = percent_encoding::percent_decode_str(given).decode_utf8_lossy();
    let material = new_file
        .find(input, &decoded)
        .or_else(|error| if decoded == given { Err(error) } else { new_file.find(input, given) })?;
    let page = new_file.choose_pages(&material, page)?.first().copied().unwrap_or(1);
    new_file.draw(&material, page, PICTURE, remarks)
}

fn from_query(input: &Input, statement: &str) -> Result<Made> {
    let is_table = |mime_type: &str| matches!(mime_type, media::XLSX | media::CSV);
    let to = Destination::of(input, is_table, ".xlsx or .csv for \"sql\"")?;
    let workbench = input.session.host.workbench;
    let mut new_file = NewFile::new(input.session)?;
    let (file, answer) = new_file.fill(|_, sink| {
        query::with_tables(input, |tables, options, scratch| {
            workbench.write_result(statement, to.mime_type, tables, options, scratch, sink)
        })
    })?;
    new_file.ancestors = answer.ancestors;
    new_file.save(&*file, to, answer.text)
}
