//! Contacts (vCard) and calendars (iCalendar), each entry under its name.

mod field;
mod line;

use crate::{member_name, write_headers, write_plain_body};
use line::Line;
use satchel_document::{Block, Text};
use satchel_draft::Draft;
use satchel_io::memory::MemorySource;
use satchel_io::{Error, Result, Source, piece_too_long};
use satchel_text::{Decoded, transfer};
use satchel_web::picture;
use std::io::{BufReader, Read};

/// Rules for time zones, and reminders.
const UNSHOWN: [&str; 2] = ["VTIMEZONE", "VALARM"];
/// What a held line costs beyond its value.
const LINE_BYTES: usize = 256;
/// So much of a file is enough to tell a picture.
const SNIFFED_BYTES: usize = 1024;

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let max_bytes = draft.options.limits.formats.max_piece_bytes;
    let mut text = BufReader::new(Decoded::new(source, draft)?);
    let (mut entry, mut held, mut depth) = (Vec::new(), 0, 0u32);
    // The depth at which the part began that is being skipped.
    let mut unshown = None;
    while let Some(line) = Line::read(&mut text, max_bytes)? {
        draft.budget.spend((LINE_BYTES + line.value.len()) as u64)?;
        let kind = || line.value.trim().to_uppercase();
        match &*line.name {
            "BEGIN" if unshown.is_some() || UNSHOWN.contains(&&*kind()) => {
                unshown.get_or_insert(depth);
                depth += 1;
            }
            "END" if unshown.is_some() => {
                depth -= 1;
                unshown = unshown.filter(|outer| *outer < depth);
            }
            _ if unshown.is_some() => {}
            name @ ("BEGIN" | "END") => {
                depth = if name == "END" { depth.saturating_sub(1) } else { depth + 1 };
                write_entry(&std::mem::take(&mut entry), draft)?;
                held = 0;
            }
            _ if (held + line.value.len()) as u64 > max_bytes => {
                return Err(piece_too_long("An entry"));
            }
            _ => {
                held += LINE_BYTES + line.value.len();
                entry.push(line);
            }
        }
    }
    write_entry(&entry, draft)?;
    text.get_ref().report(&mut draft.outcome);
    match depth {
        1.. => Err(Error::corrupt("The file is cut off.")),
        0 if draft.has_text() => Ok(()),
        0 => draft.notice("The file holds no contact and no event."),
    }
}

fn write_entry(lines: &[Line], draft: &mut Draft) -> Result<()> {
    let find = |name| {
        lines
            .iter()
            .filter(|it| it.name == name)
            .map(|it| field::value(it).trim().to_owned())
            .find(|it| !it.is_empty())
    };
    let title = ["FN", "SUMMARY", "X-WR-CALNAME", "N", "ORG", "EMAIL"].into_iter().find_map(find);
    let is_long = |line: &Line| matches!(&*line.name, "NOTE" | "DESCRIPTION");
    let mut fields = Vec::new();
    for line in lines.iter().filter(|line| line.base64().is_none() && !is_long(line)) {
        let value = field::value(line).trim().replace("\r\n", "\n").replace('\n', ", ");
        let is_title = matches!(&*line.name, "FN" | "SUMMARY" | "X-WR-CALNAME" | "N")
            && Some(&value) == title.as_ref();
        fields.extend(field::label(line).filter(|_| !is_title).map(|label| (label, value)));
    }
    let is_entry = lines.iter().any(|line| matches!(&*line.name, "DTSTART" | "TEL"));
    write_headers(
        2,
        title.as_deref().unwrap_or(if is_entry { "Untitled" } else { "" }),
        &fields,
        draft,
    )?;
    for line in lines {
        if let Some(data) = line.base64() {
            write_file(line, data, draft)?;
        } else if is_long(line) {
            write_plain_body(&line.text(), draft)?;
            draft.end_block()?;
        }
    }
    Ok(())
}

/// A photo is shown, and any other file becomes a member.
fn write_file(line: &Line, data: &str, draft: &mut Draft) -> Result<()> {
    let (mut bytes, name) = (Vec::new(), line.name.to_lowercase());
    if let Err(error) = transfer::base64(data.as_bytes()).read_to_end(&mut bytes) {
        return draft.skip_member(&name, &error.into());
    }
    let head = MemorySource::new(&bytes[..bytes.len().min(SNIFFED_BYTES)]);
    let mime_type = media::sniff(&head, "", None)?;
    if matches!(&*name, "photo" | "logo") && media::is_image(&mime_type) {
        let mut text = Text::new();
        picture::store(&mime_type, &mut &bytes[..], draft)?
            .inspect(|path| text.push_image(&name, path));
        return draft.block(&Block::body(text));
    }
    let given = ["X-FILENAME", "FILENAME", "X-APPLE-FILENAME"]
        .into_iter()
        .find_map(|it| line.parameter(it));
    draft.add_member(&member_name(given.unwrap_or(&name)), &mut &bytes[..])
}
