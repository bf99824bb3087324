//! `list_uploads`.

use crate::listing::{self, Listed};
use crate::{Input, Reply, max_answer_bytes, more_items};
use satchel_io::{Result, size_label};
use satchel_library::{Address, Session, Subject, clause, unless_fault};
use satchel_uploads::Status;

/// In one answer. Each may cost a look into its file.
const MAX_UPLOADS: usize = 50;
/// For one upload's tables, and for the names of its members.
const DETAIL_BYTES: usize = 1200;

pub(crate) fn run(input: &Input) -> Result<Reply> {
    let (session, start) = (input.session, input.cursor()? as usize);
    let mut uploads = listing::uploads(session)?;
    // So that a new upload does not shift those that a cursor counts.
    uploads.sort_by(|one, other| one.id.cmp(&other.id));
    let mut text = match uploads.len() {
        0 => "Nothing is attached.".into(),
        1 => "1 upload:".into(),
        count => format!("{count} uploads, oldest first:"),
    };
    for (index, upload) in uploads.iter().enumerate().skip(start) {
        let entry = (index < start + MAX_UPLOADS).then(|| describe(session, upload)).transpose()?;
        let fits = |entry: &String| {
            index == start || text.len() + entry.len() <= max_answer_bytes(session)
        };
        match entry.filter(fits) {
            Some(entry) => text += &entry,
            None => return Ok((text + &more_items(index)).into()),
        }
    }
    Ok(text.into())
}

fn describe(session: &Session, listed: &Listed) -> Result<String> {
    let Ok(upload) = unless_fault(session.upload(&listed.id))? else { return Ok(String::new()) };
    let (Listed { id, name, .. }, size) = (listed, size_label(upload.size));
    let sent = if listed.is_sent { ", sent by you" } else { "" };
    let mut text = format!("\n- {name} (upload \"{id}\"): {}, {size}{sent}", upload.mime_type);
    if upload.status == Status::Processing && session.uploads.converts_on_use() {
        return Ok(text + ".");
    }
    if upload.status != Status::Ready {
        let failure =
            upload.error.map(|error| format!("It could not be read: {}", clause(&error.message)));
        return Ok(format!("{text}. {}.", failure.unwrap_or("It is still being processed".into())));
    }
    let subject = Subject::find(session, &Address::whole(id), None)?;
    text += &subject.extent().map(|extent| format!(", {extent}")).unwrap_or_default();
    text += &format!(".{}", subject.caveats(&[]));
    let members = listed.members(session)?;
    if !members.is_empty() {
        let mut room = DETAIL_BYTES;
        let fits = |name: &String| room.checked_sub(name.len()).map(|left| room = left).is_some();
        let names: Vec<_> =
            members.iter().map(|member| format!("{:?}", member.name)).take_while(fits).collect();
        let more = if names.len() < members.len() { ", …" } else { "" };
        text += &format!("\n  - Files in it ({}): {}{more}", members.len(), names.join(", "));
    }
    for line in listed.describe_tables(session, DETAIL_BYTES)? {
        text += &format!("\n  - {line}");
    }
    Ok(text)
}
