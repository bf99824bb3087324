//! `create_document`.

use super::Made;
use super::workshop::{Destination, Workshop};
use crate::{Input, query};
use satchel_io::{Error, ImageTarget, Result, Source};
use satchel_markdown::picture_targets;

/// Those that are written from blocks. Any other type of text is written as it is given.
const LAID_OUT: [&str; 6] =
    [media::DOCX, media::PDF, media::XLSX, media::CSV, media::HTML, media::TEXT];
/// Some 280 dots to the inch across a page's text.
const PICTURE: ImageTarget = ImageTarget { max_edge: 1800, max_bytes: 2 << 20 };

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
    let (mut workshop, mut remarks) = (Workshop::new(input.session)?, String::new());
    if !LAID_OUT.contains(&to.mime_type) {
        let (file, ()) = workshop.fill(|_, sink| sink.write(markdown.as_bytes()))?;
        return workshop.land(&*file, to, remarks);
    }
    let targets = picture_targets(markdown);
    if targets.len() as u64 > input.session.limits().convert.max_images {
        return Err(Error::limit_exceeded(
            "The Markdown has more pictures than allowed (maxImages).",
        ));
    }
    let pictures = targets.iter().map(|target| picture(input, &mut workshop, target, &mut remarks));
    let pictures = pictures.collect::<Result<_>>()?;
    let (file, own) = workshop.fill(|workshop, sink| {
        input.session.host.workbench.write_document(
            markdown,
            to.mime_type,
            pictures,
            &workshop.options()?,
            sink,
        )
    })?;
    workshop.land(&*file, to, own + &remarks)
}

/// A target may end in `#page=2`.
fn picture(
    input: &Input,
    workshop: &mut Workshop,
    target: &str,
    remarks: &mut String,
) -> Result<Box<dyn Source>> {
    if target.contains("://") || target.starts_with("data:") {
        let start = &target[..target.floor_char_boundary(80)];
        return Err(Error::invalid_argument(format!(
            "A picture must be an upload or a file in the workspace, which {start:?} is not."
        )));
    }
    let (given, page) =
        target.rsplit_once("#page=").map_or((target, None), |(given, page)| (given, Some(page)));
    let decoded = percent_encoding::percent_decode_str(given).decode_utf8_lossy();
    let material = workshop
        .find(input, &decoded)
        .or_else(|error| if decoded == given { Err(error) } else { workshop.find(input, given) })?;
    let page = workshop.choose_pages(&material, page)?.first().copied().unwrap_or(1);
    workshop.draw(&material, page, PICTURE, remarks)
}

fn from_query(input: &Input, statement: &str) -> Result<Made> {
    let to = Destination::of(
        input,
        |it| matches!(it, media::XLSX | media::CSV),
        ".xlsx or .csv for \"sql\"",
    )?;
    let (session, mut workshop) = (input.session, Workshop::new(input.session)?);
    let (file, answer) = workshop.fill(|_, sink| {
        query::with_tables(input, |tables, options, scratch| {
            session.host.workbench.write_result(
                statement,
                to.mime_type,
                tables,
                options,
                scratch,
                sink,
            )
        })
    })?;
    workshop.ancestors = answer.ancestors;
    workshop.land(&*file, to, answer.text)
}
