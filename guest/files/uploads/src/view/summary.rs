//! Content that fits before a model: all of it, or its start, an outline and where the rest is.

use satchel_blocks::{Outline, last_line, opening};
use satchel_io::{Limits, Result, size_label};
use satchel_markdown::Reader;

/// However the limit is set, the text must fit into one event.
const MAX_INLINE_BYTES: u64 = 128 << 10;
/// The part of the limit that the start of a long text gets. The outline needs the rest.
const PREVIEW_SHARE: u64 = 4;

pub struct Summary {
    pub text: String,
    /// Page and slide markers in the whole content.
    pub pages: u32,
}

/// `path` is where a reader finds the whole.
pub fn abridge(content: &Reader, path: &str, limits: &Limits) -> Result<Summary> {
    let max = limits.uploads.max_inline_content_bytes.min(MAX_INLINE_BYTES);
    let is_long = content.size() > max;
    let start = content.bytes(0..if is_long { max / PREVIEW_SHARE } else { max })?;
    let mut outline = Outline::new(limits.uploads.max_listed_lines as usize);
    let (mut pages, mut last) = (0, None);
    for entry in content.entries() {
        let entry = last.insert(entry?);
        outline.add(entry);
        pages += u32::from(entry.kind.is_marker());
    }
    let text = if let Some(last) = last.filter(|_| is_long) {
        let (size, lines) = (size_label(content.size()), last_line(content, &last)?);
        let notice =
            format!("[Only the start is shown. All of it is in {path}: {size}, {lines} lines.]");
        format!("{}\n\n{notice}{}", opening(&start), outline.render())
    } else {
        String::from_utf8_lossy(&start).trim_end().into()
    };
    Ok(Summary { text, pages })
}
