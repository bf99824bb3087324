//! The blocks of a page, each with its place, until their order is settled and they are written.

use crate::flow::marker::Label;
use crate::geometry::{Rect, share};
use crate::structure::Structure;
use crate::text::{Span, Vocabulary, script};
use crate::{Page, StorePicture};
use satchel_io::{Budget, Result};
use satchel_markdown::{Block, Draft, Style, Text};

pub(crate) enum Content {
    Heading {
        level: u8,
        text: Text,
    },
    Paragraph(Text),
    Footnote(Text),
    Item {
        depth: u8,
        label: Label,
        text: Text,
    },
    Code(String),
    Table(Vec<Vec<Text>>),
    /// An index into [`Page::pictures`].
    Picture(usize),
    /// An index into [`Page::comments`].
    Comment(usize),
}

pub(crate) struct Part {
    pub content: Content,
    pub rect: Rect,
    tag: Option<u16>,
}

impl Part {
    pub fn new<'a>(content: Content, spans: impl IntoIterator<Item = &'a Span>) -> Self {
        let mut spans = spans.into_iter().peekable();
        let tag = spans.peek().and_then(|span| span.tag);
        Self { content, rect: Rect::around(spans.map(|span| span.rect)), tag }
    }

    pub fn at(content: Content, rect: Rect) -> Self {
        Self { content, rect, tag: None }
    }

    pub fn write(&self, page: &Page, draft: &mut Draft, store: &mut StorePicture) -> Result<()> {
        match &self.content {
            Content::Heading { level, text } => draft.block(Block::Heading { level: *level, text }),
            Content::Paragraph(text) | Content::Footnote(text) => {
                draft.block(Block::Paragraph(text))
            }
            Content::Item { depth, label, text } => {
                draft.block(Block::Item { depth: *depth, marker: label.marker(), text })
            }
            Content::Code(code) => draft.block(Block::Code { language: "", code }),
            Content::Table(rows) => draft.block(Block::Table(rows)),
            Content::Picture(index) => {
                let (picture, mut text) = (&page.pictures[*index], Text::new());
                if let Some(path) = store(draft, picture.id)? {
                    text.push_image(&picture.alt, &path);
                }
                draft.block(Block::Paragraph(&text))
            }
            Content::Comment(index) => {
                let comment = &page.comments[*index];
                let by = if comment.author.is_empty() { "" } else { " by " };
                let text = format!("Comment{by}{}: {}", comment.author, comment.text);
                draft.block(Block::Quote(&text.as_str().into()))
            }
        }
    }
}

/// Puts the parts in the order of their tags, unless that would read a column upwards.
pub(crate) fn follow_tags(parts: &mut Vec<Part>, structure: &Structure) {
    if share(&*parts, |part| structure.place(part.tag).is_some()) < 0.8 {
        return;
    }
    let orders = parts.iter().scan(0, |order, part| {
        *order = structure.place(part.tag).map_or(*order, |place| place.order);
        Some(*order)
    });
    let mut sorted: Vec<(u32, usize)> = orders.zip(0..).collect();
    sorted.sort_unstable();
    let climbs = |pair: &[(u32, usize)]| {
        let (one, next) = (parts[pair[0].1].rect, parts[pair[1].1].rect);
        next.bottom <= one.top && next.left < one.right
    };
    if !sorted.windows(2).any(climbs) {
        let mut slots: Vec<Option<Part>> = parts.drain(..).map(Some).collect();
        parts.extend(sorted.iter().filter_map(|(_, index)| slots[*index].take()));
    }
}

/// Moves the footnotes under one column behind the text of the next, and joins up the
/// paragraphs that a column's end has cut.
pub(crate) fn mend_columns(parts: Vec<Part>, vocabulary: &Vocabulary) -> Vec<Part> {
    let (mut mended, mut notes): (Vec<Part>, Vec<Part>) =
        (Vec::with_capacity(parts.len()), Vec::new());
    for part in parts {
        let is_new_column = |last: &Part| {
            part.rect.top < last.rect.top.max(last.rect.bottom - 1.0)
                && part.rect.left >= last.rect.right
        };
        if mended.last().is_some_and(is_new_column) {
            let is_note = |part: &&Part| matches!(part.content, Content::Footnote(_));
            let count = mended.iter().rev().take_while(is_note).count();
            notes.extend(mended.drain(mended.len() - count..));
            if let (Some(last), Content::Paragraph(rest)) = (mended.last_mut(), &part.content)
                && let Content::Paragraph(text) | Content::Item { text, .. } = &mut last.content
                && rest.as_str().starts_with(char::is_lowercase)
                && !script::ends_sentence(text.as_str())
            {
                match text.as_str().strip_suffix('-') {
                    Some(head) if !vocabulary.keeps_hyphen(head, rest.as_str()) => {
                        text.truncate(head.len())
                    }
                    Some(_) => {}
                    None => text.push(" ", Style::PLAIN),
                }
                text.append(rest);
                last.rect = part.rect;
                continue;
            }
        }
        if matches!(part.content, Content::Footnote(_)) {
            mended.append(&mut notes);
        }
        mended.push(part);
    }
    mended.append(&mut notes);
    mended
}

/// Puts a picture or a comment behind the nearest part that starts above it in its column.
pub(crate) fn place(parts: &mut Vec<Part>, part: Part, budget: &Budget) -> Result<()> {
    budget.spend(2 * parts.len() as u64)?;
    let rect = part.rect;
    let line =
        if matches!(part.content, Content::Comment(_)) { rect.center_y() } else { rect.top + 1.0 };
    let in_column =
        || parts.iter().enumerate().filter(|(_, other)| other.rect.overlap_x(rect) > 0.0);
    let above = in_column()
        .filter(|(_, other)| other.rect.top < line)
        .max_by(|one, other| one.1.rect.top.total_cmp(&other.1.rect.top));
    let below = || in_column().next().map(|(index, _)| index);
    let beside =
        || parts.iter().rposition(|other| other.rect.top < line).map_or(0, |index| index + 1);
    let is_far = |(_, other): &(usize, &Part)| rect.top - other.rect.bottom > 100.0;
    let index = match above {
        Some(above) if is_far(&above) => beside(),
        Some((index, _)) => index + 1,
        None => below().map_or_else(beside, |below| below.min(beside())),
    };
    parts.insert(index, part);
    Ok(())
}
