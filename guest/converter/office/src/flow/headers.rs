//! Headers and footers, of which a document has several that are mostly alike.

use super::Flow;
use satchel_document::{Block, Role};
use satchel_io::Result;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

/// Drops page numbers, and the blocks that an earlier header or footer had.
#[derive(Default)]
pub struct HeaderFilter(HashSet<u64>);

impl HeaderFilter {
    /// Ends the capture of a header or footer, and writes what is new in it.
    pub fn end_capture(&mut self, flow: &mut Flow) -> Result<()> {
        let blocks = self.take_new(flow);
        flow.replay(blocks)
    }

    /// Ends the capture of a header or footer, and returns what is new in it.
    pub fn take_new(&mut self, flow: &mut Flow) -> Vec<Block> {
        let mut blocks = flow.end_capture();
        blocks.retain_mut(|block| {
            let mut hasher = DefaultHasher::new();
            match block {
                Block::Paragraph(_, text) if is_page_number(text.as_str()) => return false,
                Block::Paragraph(role, text) => {
                    text.as_str().hash(&mut hasher);
                    // A heading here would open a section that the document does not have.
                    if matches!(role, Role::Heading { .. }) {
                        *role = Role::Body;
                    }
                }
                Block::Table(rows) => {
                    rows.iter().flatten().for_each(|cell| cell.content.as_str().hash(&mut hasher));
                }
                _ => {}
            }
            self.0.insert(hasher.finish())
        });
        blocks
    }
}

/// Whether a line is no more than `3`, `- 3 -` or `Page 3 of 12`.
fn is_page_number(line: &str) -> bool {
    let is_filler = |word: &str| {
        ["page", "of"].iter().any(|filler| word.eq_ignore_ascii_case(filler))
            || (word.len() < 4 && word.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let mut words = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    !line.trim().is_empty() && words.clone().count() <= 4 && words.all(is_filler)
}
