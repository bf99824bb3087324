//! Weighs a file's bytes against its name and its declared type.

use crate::{BINARY, PDF, TEXT, essence, from_name, is_text, ole, signature, text, zip};
use memchr::memmem::find;
use satchel_io::{Result, Source};

/// How much of a file's start is looked at.
const HEAD_BYTES: usize = 8 << 10;
/// Readers accept this much before a PDF's header.
const PDF_JUNK_BYTES: usize = 1024;

/// The type of a file. The bytes decide; the name and the declared type only break ties.
///
/// Bytes that are neither text nor of a known type keep the binary type that they claim, so that
/// its reader can report them as damaged.
pub fn sniff(source: &dyn Source, name: &str, declared: Option<&str>) -> Result<String> {
    let declared = declared.and_then(essence).filter(|declared| declared != BINARY);
    // Browsers derive the declared type from the name, and on Windows often wrongly.
    let claim = match (from_name(name), declared.as_deref()) {
        (Some(TEXT), Some(declared)) if is_text(declared) => declared,
        (named, declared) => named.or(declared).unwrap_or_default(),
    };
    let head = source.read(0, HEAD_BYTES)?;
    let found = if head.is_empty() {
        if claim.is_empty() { TEXT } else { claim }
    } else if zip::SIGNATURES.iter().any(|signature| head.starts_with(signature)) {
        zip::kind(source, &head, claim)?
    } else if head.starts_with(ole::SIGNATURE) {
        ole::kind(source, &head, claim)?
    } else if let Some(found) = signature::certain(&head) {
        signature::refine(found, declared.as_deref().unwrap_or(claim))
    } else if is_pdf(&head, claim) {
        PDF
    } else if let Some(found) = signature::likely(&head).filter(|_| head.contains(&0)) {
        // A bright picture has as few control bytes as text has.
        found
    } else if let Some(found) = text::kind(&head, claim) {
        found
    } else {
        let claimed = Some(claim).filter(|claim| !claim.is_empty() && !is_text(claim));
        signature::likely(&head).or(claimed).unwrap_or(BINARY)
    };
    Ok(found.into())
}

/// Text about PDF may quote the header, so one after junk needs more to speak for it.
fn is_pdf(head: &[u8], claim: &str) -> bool {
    let Some(start) = find(head, b"%PDF-") else { return false };
    let is_first = head[..start].iter().all(|byte| !byte.is_ascii_graphic());
    let has_object = find(&head[start..], b" obj").is_some();
    claim == PDF || (start <= PDF_JUNK_BYTES && (is_first || (has_object && !is_text(claim))))
}

/// The little-endian number of `length` bytes at `offset`.
pub(crate) fn number(bytes: &[u8], offset: usize, length: usize) -> Option<u64> {
    let bytes = bytes.get(offset..)?.get(..length)?;
    Some(bytes.iter().rev().fold(0, |sum, byte| sum << 8 | u64::from(*byte)))
}
