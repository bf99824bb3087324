//! `compare_uploads`.

mod version;

use crate::{Input, Reply, cut, max_answer_bytes, more_items};
use satchel_compare::{Comparison, compare};
use satchel_io::{Error, Result, flag};
use satchel_library::caveat_line;
use version::Version;

pub(crate) fn run(input: &Input) -> Result<Reply> {
    let session = input.session;
    let old = input.subject()?;
    let new = input.subject_named("with")?;
    if old.address.key == new.address.key {
        return Err(Error::invalid_argument(
            "Both are the same upload. Give the ids of two; list_uploads has them.",
        ));
    }
    let names = format!("from {} to {}", old.name, new.name);
    if old.sha256().is_some()
        && old.sha256() == new.sha256()
        && old.address.pages == new.address.pages
    {
        return Ok(format!("Nothing changed {names}: they have the same bytes.").into());
    }
    let by_cells =
        [&old, &new].iter().all(|it| it.has_cells() && media::is_workbook(&it.mime_type));
    let before = Version::of(session, &old, by_cells)?;
    let after = Version::of(session, &new, by_cells)?;
    let Comparison { changes, unseen } =
        compare(&|visit| before.blocks(visit), &|visit| after.blocks(visit), session.limits())?;

    let mut text = match changes.len() {
        0 if unseen == 0 => format!("No text changed {names}."),
        1 => format!("1 change {names}:"),
        count => format!("{count} changes {names}:"),
    };
    let start = input.cursor()? as usize;
    for (index, change) in changes.iter().enumerate().skip(start) {
        if index > start && text.len() + change.len() > max_answer_bytes(session) {
            text += &more_items(index);
            break;
        }
        text += &format!("\n- {}", cut(change, max_answer_bytes(session)));
    }
    if unseen > 0 {
        text += &format!(
            "\n[Too much differs to list it all: {unseen} later lines and rows are left out.]"
        );
    }
    for subject in [&old, &new] {
        let mut caveats = subject.caveats(&[flag::EMBEDDED_IMAGES]);
        if subject.links_to_members {
            caveats += " The files inside it are not compared.";
        }
        if !caveats.is_empty() {
            text += &caveat_line(&format!("{}:{caveats}", subject.name));
        }
    }
    Ok((text + "\n[Pictures and formatting are not compared.]").into())
}
