//! What a file's scans become before they are offered, and what is said of them afterwards.

use crate::CONVERTED;
use crate::check::remark;
use crate::join::{Child, Verdict};
use crate::offer::Offer;
use crate::pictures::DrawRequest;
use satchel_host::Host;
use satchel_io::{Artifact, ImageTarget, Options, Outcome, PageSet, Result, flag, role, warning};
use std::collections::BTreeMap;

/// Whether a scan is a picture of a document, which a describer takes if no text is found in it.
pub fn is_embedded(artifact: &Artifact) -> bool {
    artifact.role == role::SCAN && artifact.path.starts_with("images/")
}

/// Draws a scan of a type that no preprocessor takes: a page of outlined text, say, or a metafile.
pub fn draw(host: Host, scan: &Artifact, parent: &Offer) -> Result<Artifact> {
    let (folder, source) = (parent.folder, parent.folder.open(&scan.path)?);
    let options = Options { limits: parent.context.options.limits.clone(), ..Options::default() };
    let request = DrawRequest {
        host,
        source: &*source,
        mime_type: &scan.mime_type,
        options,
        target: ImageTarget::SCAN,
    };
    let stem = scan.path.strip_suffix(".pdf").unwrap_or(&scan.path);
    let (path, drawing) = request.draw_into(folder, stem)?;
    let size = folder.open(&path)?.size();
    Ok(Artifact { path, mime_type: drawing.image.mime_type, size, ..scan.clone() })
}

/// Raises `ocr` for scans that were read and `needsOcr` for the others. A photo need hold no text,
/// so an image is flagged only if some was found.
pub fn flag_unread(outcome: &mut Outcome, children: &BTreeMap<usize, Child>) {
    let is_image = outcome.has(flag::ASSET_ONLY);
    let (mut any_read, mut unread) = (false, Vec::new());
    // Scans inside a member have been judged with that member.
    let is_own = |artifact: &Artifact| !artifact.path.starts_with(&format!("{CONVERTED}/"));
    for (index, artifact) in outcome.artifacts.iter().enumerate() {
        if artifact.role == role::SCAN && is_own(artifact) {
            match children.get(&index).map(|child| &child.verdict) {
                Some(Verdict::Text { .. }) => any_read = true,
                Some(Verdict::Blank) => any_read |= !is_image,
                Some(Verdict::Unread | Verdict::Failed(_)) | None => unread.push(artifact.page),
            }
        }
    }
    if any_read {
        outcome.flags.retain(|name| name != flag::ASSET_ONLY);
        outcome.raise(flag::OCR);
    }
    if !unread.is_empty() && (any_read || !is_image) {
        outcome.raise(flag::NEEDS_OCR);
        outcome.warn(
            warning::NEEDS_OCR,
            remark(&unread_message(&unread.into_iter().flatten().collect())),
        );
    }
}

fn unread_message(pages: &PageSet) -> String {
    match pages.label() {
        _ if pages.is_empty() => "Its pictures may hold text, which was not read.".into(),
        label if pages.is_single() => format!("{label} is a scan and holds no text."),
        label => format!("{label} are scans and hold no text."),
    }
}
