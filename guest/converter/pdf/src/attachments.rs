//! Files inside a PDF, such as an invoice's XML, which become members.

use crate::file::Document;
use crate::syntax::{Dict, Id};
use satchel_document::Block;
use satchel_draft::Draft;
use satchel_io::{Error, Result};
use std::collections::BTreeSet;

/// Several entries can name one file, so at least this many are read however small `maxMembers` is.
const MIN_ENTRIES: usize = 5_000;

/// Lists and unpacks the files pinned to the pages and, if `is_whole`, those of the document.
pub fn write(
    document: &Document,
    pinned: Vec<Dict>,
    is_whole: bool,
    draft: &mut Draft,
) -> Result<()> {
    let catalog = document.catalog();
    let mut listed = Vec::new();
    if is_whole {
        let tree = document.dict(&document.dict(&catalog, "Names"), "EmbeddedFiles");
        // One more than is allowed, so that the draft tells of the limit.
        listed = document.tree_values(&tree, max_entries(document).saturating_add(1));
        listed.extend_from_slice(document.get(&catalog, "AF").array());
    }
    let mut seen: BTreeSet<Id> = BTreeSet::new();
    for specification in listed.iter().map(|it| document.resolve(it).dict()).chain(pinned) {
        let preferred = |dict: &Dict| document.get(dict, if dict.has("UF") { "UF" } else { "F" });
        let file = preferred(&document.dict(&specification, "EF"));
        let Some(stream) = file.stream().filter(|stream| seen.insert(stream.id)) else { continue };
        if seen.len() == 1 {
            draft.block(&Block::heading(2, "Attached files"))?;
        }
        let path = preferred(&specification).text();
        let name = path.rsplit(['/', '\\']).find(|name| !name.is_empty()).unwrap_or("attachment");
        match document.decoded(stream) {
            Ok(mut reader) => draft.add_member(name, &mut reader)?,
            Err(error) if Error::is_damage(&error) => draft.skip_member(name, &error)?,
            Err(error) => return Err(error),
        }
    }
    document.check()
}

/// How many entries of a list of attachments are read.
pub fn max_entries(document: &Document) -> usize {
    usize::try_from(document.limits.convert.max_members).unwrap_or(usize::MAX).max(MIN_ENTRIES)
}
