//! What starts a list item or a caption.

use crate::text::{Line, Sheet, Span, Word, script};
use satchel_document::{Marker, Style};

/// In ems: a wider gap behind a marker is a tab, and no space.
const TAB: f32 = 0.6;
/// The longest counter with its brackets, such as `(xviii)`.
const MAX_COUNTER_BYTES: usize = 7;
/// A caption's name and its number are both shorter.
const MAX_CAPTION_WORD_BYTES: usize = 16;

fn parse(text: &str) -> Option<Marker> {
    let mut chars = text.chars();
    match (chars.next()?, chars.next()) {
        ('☐', None) => return Some(Marker::Task { done: false }),
        ('☑' | '☒' | '⊠', None) => return Some(Marker::Task { done: true }),
        (c, None) if script::is_bullet(c) || "-–−*✓✔█".contains(c) => {
            return Some(Marker::Bullet);
        }
        _ if text == "[ ]" || text == "[x]" => return Some(Marker::Task { done: text == "[x]" }),
        _ => {}
    }
    let body = text.strip_suffix(['.', ')', ']']).filter(|_| text.len() <= MAX_COUNTER_BYTES)?;
    if let (Ok(number @ ..1000), true) = (body.parse(), text.ends_with('.')) {
        return Some(Marker::Number(number));
    }
    // Three digits in parentheses start a telephone number.
    let max_digits = if text.starts_with('(') { 2 } else { 3 };
    let body = body.trim_start_matches(['(', '[']);
    let all = |test: fn(char) -> bool| !body.is_empty() && body.chars().all(test);
    let is_counter = (body.len() <= max_digits && all(|c| c.is_ascii_digit()))
        || (body.len() == 1 && all(|c| c.is_ascii_alphabetic()))
        || all(|c| "ivx".contains(c))
        || all(|c| "IVX".contains(c));
    is_counter.then(|| Marker::Label(text.into()))
}

/// The start of a list item.
pub(crate) struct Opening {
    pub marker: Marker,
    /// The line without its marker.
    pub rest: Vec<Span>,
    /// Whether running text could not start a line like this by chance.
    pub is_certain: bool,
}

pub(crate) fn opening(sheet: &Sheet, line: &Line) -> Option<Opening> {
    let (span, others) = line.spans.split_first()?;
    let words = sheet.words(span);
    let text = sheet.text(words.first()?);
    // Nearly every line starts with a word.
    if text.len() > 1 && text.ends_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let is_bullet = sheet.is_bullet(&words[0]);
    // Word processors draw their hollow bullet as a typewriter's "o".
    let is_ring = text == "o" && words[0].style.has(Style::CODE);
    let is_sign = words.len() == 1 && others.len() == 1 && is_ornament(text);
    let marker = parse(text).or((is_ring || is_sign).then_some(Marker::Bullet))?;
    let is_box = |word: &Word| matches!(parse(sheet.text(word)), Some(Marker::Task { .. }));
    if is_box(&words[0]) && line.spans.iter().flat_map(|span| sheet.words(span)).skip(1).any(is_box)
    {
        return None;
    }
    let mut rest = others.to_vec();
    if let Some(next) = words.get(1) {
        if !next.is_spaced && !is_bullet {
            return None;
        }
        rest.insert(0, sheet.split(span, 1).1);
    }
    let gap = rest.first()?.rect.left - words[0].right;
    let is_certain = is_bullet || matches!(marker, Marker::Task { .. }) || gap > TAB * span.size;
    let is_initial = text.len() == 2 && text.ends_with('.') && text.starts_with(char::is_uppercase);
    let is_contents_entry = words.len() == 1 && span.has_leader;
    (!is_contents_entry && (is_certain || !is_initial)).then_some(Opening {
        marker,
        rest,
        is_certain,
    })
}

/// Whether a word is one symbol that says nothing before a line. A bullet from a font with a
/// wrong encoding can be any of them.
fn is_ornament(text: &str) -> bool {
    let is_meaningless = |c: char| {
        !c.is_ascii()
            && !c.is_alphanumeric()
            && !script::is_currency(c)
            && !"§¶†‡©≤≥≈≠±×✗✘".contains(c)
    };
    text.chars().map(is_meaningless).eq([true])
}

/// Whether a span only marks an item or a note.
pub(crate) fn is_marker(sheet: &Sheet, span: &Span) -> bool {
    let [word] = sheet.words(span) else { return false };
    let text = sheet.text(word);
    parse(text).is_some()
        || text == "o"
        || is_ornament(text)
        || text.chars().all(|c| "*†‡§¶".contains(c))
}

pub(crate) fn starts_caption(sheet: &Sheet, line: &Line) -> bool {
    let words = line.spans.iter().flat_map(|span| sheet.words(span)).take(4);
    // The name is followed by a number, which spares most lines the rest.
    if !words.clone().any(|word| sheet.text(word).bytes().any(|byte| byte.is_ascii_digit())) {
        return false;
    }
    let short = |word| {
        Some(sheet.text(word)).filter(|text| text.len() < MAX_CAPTION_WORD_BYTES).unwrap_or("")
    };
    let spaced = words.flat_map(|word| [if word.is_spaced { " " } else { "" }, short(word)]);
    is_caption(&spaced.collect::<String>())
}

/// Whether a text starts as the caption of a table or a figure does.
pub(crate) fn is_caption(text: &str) -> bool {
    const NAMES: [&str; 10] = [
        "table",
        "figure",
        "fig.",
        "exhibit",
        "chart",
        "tableau",
        "tabelle",
        "abbildung",
        "tabla",
        "figura",
    ];
    let mut words = text.split_ascii_whitespace();
    words.next().is_some_and(|word| {
        word.starts_with(char::is_uppercase)
            && NAMES.iter().any(|name| word.trim_end_matches(':').eq_ignore_ascii_case(name))
    }) && words.next().is_some_and(|number| number.contains(|c: char| c.is_ascii_digit()))
}
