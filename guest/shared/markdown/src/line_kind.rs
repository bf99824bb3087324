//! What kind of block a line of Markdown starts.

use satchel_document::index::Kind;

/// The kind and the number of a page's or a slide's marker.
pub(super) fn marker(line: &str) -> Option<(Kind, u32)> {
    let place = line.strip_prefix("<!-- ")?.trim_end().strip_suffix(" -->")?;
    let (kind, number) = match place.split_once(' ')? {
        ("page", number) => (Kind::Page, number),
        ("slide", number) => (Kind::Slide, number),
        _ => return None,
    };
    Some((kind, number.parse().ok()?))
}

/// The block that a line starts, whatever stands above it.
pub(super) fn opened_by(text: &str) -> Option<Kind> {
    let first = *text.as_bytes().first()?;
    let run = text.bytes().take_while(|byte| *byte == first).count();
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let is_spaced = |at: usize| text[at..].is_empty() || text[at..].starts_with([' ', '\t']);
    let is_rule = || {
        let marks = text.bytes().filter(|byte| *byte != b' ');
        marks.clone().all(|byte| byte == first) && marks.count() >= 3
    };
    Some(match first {
        b'#' if run <= 6 && is_spaced(run) => Kind::Heading(run as u8),
        b'-' | b'*' | b'_' if is_rule() => Kind::Rule,
        b'-' | b'*' | b'+' if text.len() > 1 && is_spaced(1) => Kind::Item,
        b'0'..=b'9'
            if digits <= 9 && text[digits..].starts_with(['.', ')']) && is_spaced(digits + 1) =>
        {
            Kind::Item
        }
        b'>' => Kind::Quote,
        b'[' if text.starts_with("[^") && text.split(' ').next()?.ends_with("]:") => Kind::Note,
        _ => return None,
    })
}

pub(super) fn paragraph_kind(text: &str) -> Kind {
    let is_between = |start, end| text.starts_with(start) && text.ends_with(end);
    if is_between("$$", "$$") && text.len() > 4 {
        Kind::Math
    } else if is_between("*[", "]*") {
        Kind::Notice
    } else if is_between("![", ")") && text.matches("](").count() == 1 {
        Kind::Image
    } else {
        Kind::Paragraph
    }
}
