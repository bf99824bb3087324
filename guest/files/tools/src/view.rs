//! `view_pages`. It answers with a reference, and the pages are cut or drawn when a request needs
//! them.

use crate::lookup::path_in;
use crate::{Input, Reply};
use satchel_io::{Error, PageSet, Result};
use satchel_json::{quote, with_members};
use satchel_library::{
    Address, MAX_PICTURES, Member, Origin, Session, StoredFile, Subject, View, members,
};
use satchel_providers::Format;
use serde_json::json;

/// So many files are named to a model that must choose one.
const LISTED_FILES: usize = 20;

pub(crate) fn run(input: &Input) -> Result<Reply> {
    let (session, upload) = (input.session, input.subject()?);
    let file = input.text("file")?.map(|given| find_file(session, &upload, &given)).transpose()?;
    let view = Some(View { file, region: input.region()? });
    let mut subject =
        Subject::find(session, &Address { view, pages: None, ..upload.address }, None)?;
    let text = choose(session, &mut subject, input.ranges("pages")?)?;
    let reference = Some(reference(session.settings.format(), &subject));
    Ok(Reply { text, reference, ..Reply::default() })
}

/// The path of the member or the picture that a model names as it has read of it.
fn find_file(session: &Session, upload: &Subject, given: &str) -> Result<String> {
    let artifacts = match &upload.origin {
        Origin::Upload(upload) => session.uploads.get(&upload.upload_id)?.artifacts,
        Origin::Stored(_) => Vec::new(),
    };
    let (given, members) = (path_in(&upload.address.key, given), members(&artifacts));
    let is_named = |it: &&Member| {
        it.name == given || it.file.path == given || it.markdown.is_some_and(|it| it.path == given)
    };
    // A picture inside a member is named by the member's name and its own path there.
    let in_members = members
        .iter()
        .filter_map(|it| Some(it.home.clone() + given.strip_prefix(&it.name)?.strip_prefix('/')?));
    let is_picture = |path: &String| {
        artifacts.iter().any(|it| it.path == *path && it.mime_type.starts_with("image/"))
    };
    let member = members.iter().find(is_named).map(|it| it.file.path.clone());
    member.or_else(|| in_members.chain([given.into()]).find(is_picture)).ok_or_else(|| {
        let choices = choices(&members);
        Error::not_found(format!("{} holds no file {}.{choices}", upload.name, quote(given)))
    })
}

fn choices(members: &[Member]) -> String {
    let mut members: Vec<_> = members.iter().collect();
    members.sort_by_key(|it| !media::can_be_drawn(&it.file.mime_type));
    let names: Vec<_> = members.iter().take(LISTED_FILES).map(|it| quote(&it.name)).collect();
    let more = if members.len() > names.len() { " and others" } else { "" };
    match names.is_empty() {
        true => String::new(),
        false => format!(" As \"file\", it has {}{more}.", names.join(", ")),
    }
}

/// Narrows the subject to the first of the wanted pages, and says which they are.
fn choose(session: &Session, subject: &mut Subject, wanted: Option<PageSet>) -> Result<String> {
    let (name, pages) = (subject.name.clone(), subject.count_pages(session)?);
    let is_drawn = media::can_be_drawn(&subject.mime_type) || subject.is_image();
    // In a document without pages, the pictures are counted.
    let count = match pages {
        Some(count) => count,
        None if is_drawn => 1,
        None => require_pictures(session, subject)?.len() as u32,
    };
    let unit = if is_drawn || pages.is_some() { "page" } else { "picture" };
    if wanted.as_ref().is_some_and(|wanted| wanted.require_all_of(count).is_err()) {
        let plural = if count == 1 { "" } else { "s" };
        return Err(Error::not_found(format!("{name} has only {count} {unit}{plural}.")));
    }
    if pages.is_none() && is_drawn {
        return Ok(format!("The image {name}."));
    }
    subject.narrow_to(&wanted.unwrap_or(PageSet::range(1, count)))?;
    let wanted = subject.address.pages.clone().unwrap_or_default();
    // Slides have no picture or several.
    let places: Vec<u32> = match is_drawn {
        true => wanted.within(count).collect(),
        false => require_pictures(session, subject)?,
    };
    // The last page whose pictures all fit into one answer, and at least the first that has any.
    let end = places.get(MAX_PICTURES).map_or(count, |next| (next - 1).max(places[0]));
    let [shown, rest] = [(1, end), (end + 1, count)]
        .map(|(first, last)| wanted.intersection(&PageSet::range(first, last)));
    let mut text = match (is_drawn, pages) {
        (true, _) => format!("{} of {name}, which has {count}.", shown.label()),
        (false, Some(_)) => format!(
            "The pictures on {} of {name}, which has {count}.",
            shown.label().to_lowercase()
        ),
        (false, None) => format!("The pictures {shown} of {name}, which has {count}."),
    };
    if !rest.is_empty() {
        text += &format!(" For more, call again with \"pages\": \"{rest}\".");
    }
    subject.address.pages = Some(shown);
    Ok(text)
}

/// The slide or the number of each picture of a document, in order. Fails if it has none.
fn require_pictures(session: &Session, subject: &Subject) -> Result<Vec<u32>> {
    let mut places: Vec<_> = subject.embedded_pictures(session)?.iter().map(|it| it.0).collect();
    places.sort_unstable();
    if !places.is_empty() {
        return Ok(places);
    }
    let artifacts = match subject.upload().filter(|_| subject.address.pages.is_none()) {
        Some(upload) => session.uploads.get(&upload.upload_id)?.artifacts,
        None => Vec::new(),
    };
    let place =
        subject.address.pages.as_ref().map(|it| format!(" on {}", it.label().to_lowercase()));
    Err(Error::unsupported(format!(
        "No picture of {}{} was kept. Use read_upload for its text.{}",
        subject.name,
        place.unwrap_or_default(),
        choices(&members(&artifacts)),
    )))
}

fn reference(format: Format, subject: &Subject) -> String {
    let Subject { address, mime_type, name, .. } = subject;
    let item = match &subject.origin {
        _ if format == Format::AiSdk => {
            return json!({ "type": "file-url", "url": address.url(), "mediaType": mime_type })
                .to_string();
        }
        Origin::Stored(_) if subject.is_image() => {
            return StoredFile::image_item(&address.url(), None, Some(name));
        }
        Origin::Stored(file) => file.reference(Some(name), None),
        Origin::Upload(_) => json!({ "type": "upload", "uploadId": address.key }).to_string(),
    };
    let member = |(name, value): (_, String)| format!(r#","{name}":{}"#, quote(&value));
    with_members(item, &address.parameters().map(member).collect::<String>())
}
