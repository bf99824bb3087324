//! Leaves out the resources that a page does not use. Many writers share one list among all pages.

use crate::file::Document;
use crate::syntax::{Dict, Object, Stream, is_regular, unescape_name};
use satchel_io::{Error, Result};
use std::collections::BTreeSet;
use std::rc::Rc;

/// The kinds whose entries are large, and are named only by instructions.
const PRUNED: [&str; 4] = ["XObject", "Font", "Pattern", "Shading"];
/// Names are limited to 127 bytes, each of which may be escaped.
const MAX_NAME_BYTES: usize = 3 * 127;

/// The resources of a page or form, without those that its `parts` never name.
pub fn used(document: &Document, owner: &Dict, parts: &[Rc<Stream>]) -> Dict {
    let all = document.dict(owner, "Resources");
    let lists = PRUNED.map(|kind| document.dict(&all, kind));
    let mut names = BTreeSet::new();
    let mut open = parts.to_vec();
    while let Some(stream) = open.pop() {
        let note = |name: &[u8]| {
            if lists.iter().all(|list| list.raw(name).is_null()) || !names.insert(name.to_vec()) {
                return;
            }
            // A form without resources of its own uses these.
            let object = document.get(&lists[0], name);
            let is_dependent = |it: &&Rc<Stream>| {
                document.get(&it.dict, "Subtype").is("Form") && !it.dict.has("Resources")
            };
            open.extend(object.stream().filter(is_dependent).cloned());
        };
        if document.tolerate(each_name(document, &stream, note)).is_none() {
            document.note_loss();
        }
    }
    let present = PRUNED.iter().zip(&lists).filter(|(_, list)| !list.is_empty());
    present.fold(all.clone(), |kept, (kind, list)| {
        document.spend(list.entries().len());
        kept.with(kind, Object::Dict(list.filtered(|name| names.contains(name))))
    })
}

/// Calls `note` for all that looks like a name. One too many, out of a string, does no harm.
fn each_name(document: &Document, stream: &Stream, mut note: impl FnMut(&[u8])) -> Result<()> {
    let mut reader = document.decoded(stream)?;
    let (mut name, mut is_in_name, mut total) = (Vec::new(), false, 0);
    loop {
        let chunk = reader.fill_buf()?;
        let length = chunk.len();
        document.budget.spend(length as u64 / 2)?;
        total += length as u64;
        if total > document.limits.pdf.max_page_bytes {
            return Err(Error::limit_exceeded("A page of the PDF is too large (maxPageBytes)."));
        }
        for &byte in if length == 0 { b" " } else { chunk } {
            if is_in_name && is_regular(byte) && name.len() < MAX_NAME_BYTES {
                name.push(byte);
                continue;
            }
            if is_in_name {
                note(&unescape_name(&name));
                name.clear();
            }
            is_in_name = byte == b'/';
        }
        if length == 0 {
            return Ok(());
        }
        reader.consume(length);
    }
}
