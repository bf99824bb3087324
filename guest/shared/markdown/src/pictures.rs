//! The pictures in Markdown that is to become a document.

use pulldown_cmark::{Event, Options, Parser, Tag};
use std::collections::HashSet;

/// What such Markdown may have beyond CommonMark. Maths is left out: `$` is mostly money.
pub const DIALECT: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS);

/// Each once, in their order.
pub fn picture_targets(markdown: &str) -> Vec<String> {
    let target = |event| match event {
        Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    };
    if !markdown.contains("![") {
        return Vec::new();
    }
    let mut seen = HashSet::new();
    Parser::new_ext(markdown, DIALECT)
        .filter_map(target)
        .filter(|it| seen.insert(it.clone()))
        .collect()
}
