//! `view_pages`. It answers with a reference, and the pages are cut when a request needs them.

use crate::{Input, Reply};
use satchel_io::{Error, PageSet, Result};
use satchel_json::with_members;
use satchel_library::{Facts, Fidelity, Origin, Rendition, Session, Subject};
use satchel_providers::Format;
use serde_json::json;

/// At some 3,000 tokens each, more would crowd out the conversation.
const MAX_PAGES: usize = 20;

pub(crate) fn run(input: &Input) -> Result<Reply> {
    let mut subject = input.subject()?;
    let text = if subject.is_image() {
        format!("The image {}.", subject.name)
    } else if subject.is_pdf() {
        choose_pages(input.session, &mut subject, input.ranges("pages")?)?
    } else {
        let message = format!("{} is neither a PDF nor an image. Use read_upload.", subject.name);
        return Err(Error::unsupported(message));
    };
    let reference = Some(reference(input.session.settings.format(), &subject));
    Ok(Reply { text, reference, ..Reply::default() })
}

/// Narrows the subject to the first of the wanted pages, and says which they are.
fn choose_pages(session: &Session, pdf: &mut Subject, wanted: Option<PageSet>) -> Result<String> {
    let count = page_count(session, pdf)?;
    pdf.narrow_to(&wanted.unwrap_or_else(|| PageSet::range(1, u32::MAX)))?;
    let wanted = pdf.address.pages.take().unwrap_or_default();
    let shown: PageSet = wanted.within(count).take(MAX_PAGES).collect();
    if shown.is_empty() {
        return Err(Error::not_found(format!("{} has only {count} pages.", pdf.name)));
    }
    let mut text = format!("{} of {}, which has {count}.", shown.label(), pdf.name);
    let rest: PageSet = wanted.within(count).skip(MAX_PAGES).collect();
    if !rest.is_empty() {
        text += &format!(" For more, call again with \"pages\": \"{rest}\".");
    }
    pdf.address.pages = Some(shown);
    Ok(text)
}

fn page_count(session: &Session, pdf: &Subject) -> Result<u32> {
    match pdf.upload().map(|upload| upload.pages) {
        Some(Some(pages)) => Ok(pages),
        // Its rendition would count only the pages that the person chose.
        Some(None) => Ok(session.inspect_pdf(&*pdf.unchecked_original(session)?)?.pages),
        None => match Rendition::of(session, pdf, Fidelity::Small)?.facts() {
            Facts::Pdf { pages } => Ok(*pages),
            _ => Ok(1),
        },
    }
}

fn reference(format: Format, subject: &Subject) -> String {
    let Subject { address, mime_type, name, .. } = subject;
    let mut item = match &subject.origin {
        _ if format == Format::AiSdk => {
            return json!({ "type": "file-url", "url": address.url(), "mediaType": mime_type })
                .to_string();
        }
        Origin::Stored(file) => file.reference(Some(name), None),
        Origin::Upload(_) => json!({ "type": "upload", "uploadId": address.key }).to_string(),
    };
    if let Some(pages) = &address.pages {
        item = with_members(item, &format!(r#","pages":"{pages}""#));
    }
    item
}
