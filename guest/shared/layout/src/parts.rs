//! The blocks of a page, each with its place, until their order is settled and they are written.

use crate::flow::marker::{self};
use crate::geometry::{Frame, Rect, share};
use crate::scene::Scene;
use crate::structure::Structure;
use crate::text::{Span, Vocabulary, script};
use crate::{Page, StorePicture};
use satchel_document::{Area, Block, Origin, Role, Style, Text};
use satchel_draft::Draft;
use satchel_io::{Budget, Result};

/// How far back the start of a cut paragraph is looked for, in parts.
const MAX_ASIDES: usize = 12;

pub(crate) struct Part {
    pub block: Block,
    pub origin: Origin,
    /// An index into [`Page::pictures`]. The block is made of it once it has been stored.
    pub picture: Option<usize>,
    pub rect: Rect,
    /// The size of its first words.
    pub size: f32,
    pub tag: Option<u16>,
}

impl Part {
    /// `lines` are the spans of each line, or of each row.
    pub fn new<'a>(
        scene: &Scene,
        block: Block,
        lines: impl IntoIterator<Item = impl IntoIterator<Item = &'a Span>>,
    ) -> Self {
        let (mut first, mut around, mut areas) = (None, None, Vec::new());
        for line in lines {
            let mut line_area = None;
            for span in line {
                first.get_or_insert(span);
                around = Some(around.map_or(span.rect, |rect: Rect| rect.union(span.rect)));
                let area = scene.area_of(span);
                line_area = Some(line_area.map_or(area, |others: Area| others.union(area)));
            }
            areas.extend(line_area);
        }
        let (size, tag) = first.map_or((0.0, None), |span| (span.size, span.tag));
        let origin = Origin { areas, cells: None };
        Self { block, origin, picture: None, rect: around.unwrap_or_default(), size, tag }
    }

    /// A block that fills a rectangle of the page.
    pub fn at(block: Block, page: &Page, frame: Frame, rect: Rect) -> Self {
        let origin = Origin { areas: vec![page.area(rect, 1)], cells: None };
        Self { block, origin, picture: None, rect: frame.rect(rect), size: 0.0, tag: None }
    }

    /// Whether this is a note, a caption or a table, which running `text` may pass by.
    fn is_aside_to(&self, text: &Self) -> bool {
        match &self.block {
            Block::Paragraph(Role::Body | Role::Item { .. }, own) => {
                self.size < 0.95 * text.size || marker::is_caption(own.as_str())
            }
            Block::Table(_) => true,
            _ => false,
        }
    }

    /// Whether `next` starts a column further on, or stands right below this.
    fn leads_to(&self, next: &Self) -> bool {
        let (rect, em) = (self.rect, next.size);
        let is_next_column = next.rect.top < rect.bottom - 2.0 * em && next.rect.left >= rect.right;
        let is_below = (0.0..0.5 * em).contains(&(next.rect.top - rect.bottom))
            && (next.rect.left - rect.left).abs() < em;
        (self.size - em).abs() < 0.05 * em
            && rect.width() > 10.0 * em
            && (is_next_column || is_below)
    }

    pub fn write(&self, page: &Page, draft: &mut Draft, store: &mut StorePicture) -> Result<()> {
        let Some(picture) = self.picture.map(|index| &page.pictures[index]) else {
            return draft.block_at(&self.block, &self.origin);
        };
        let mut text = Text::new();
        if let Some(path) = store(draft, picture.id)? {
            text.push_image(&picture.alt, &path);
        }
        draft.block_at(&Block::body(text), &self.origin)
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

/// Joins up the paragraphs that the end of a column has cut, or a box that they flow around.
/// Footnotes, captions and tables that stood between the halves then follow the whole.
pub(crate) fn mend(parts: Vec<Part>, vocabulary: &Vocabulary) -> Vec<Part> {
    let mut mended: Vec<Part> = Vec::with_capacity(parts.len());
    for part in parts {
        if let Block::Paragraph(Role::Body, rest) = &part.block
            && let Some(start) =
                mended.iter_mut().rev().take(MAX_ASIDES).find(|start| !start.is_aside_to(&part))
            && let Some(is_tall) = start
                .leads_to(&part)
                .then(|| start.rect.height().min(part.rect.height()) > 2.0 * part.size)
            && let Block::Paragraph(Role::Body | Role::Item { .. }, text) = &mut start.block
            && runs_on(text.as_str(), rest.as_str(), is_tall)
        {
            if vocabulary.close_line(text, rest.as_str()) {
                text.push(" ", Style::PLAIN);
            }
            text.append(rest);
            start.rect = part.rect;
            start.origin.extend(&part.origin);
        } else {
            mended.push(part);
        }
    }
    mended
}

/// Whether `rest` goes on with a sentence. Between paragraphs of several lines, an open end is enough.
fn runs_on(text: &str, rest: &str, are_tall: bool) -> bool {
    let is_open = text.ends_with(|c: char| c.is_lowercase() || c == ',' || script::is_caseless(c));
    !script::ends_sentence(text) && (rest.starts_with(char::is_lowercase) || (are_tall && is_open))
}

pub(crate) fn place_pictures_and_comments(
    parts: &mut Vec<Part>,
    page: &Page,
    frame: Frame,
    budget: &Budget,
) -> Result<()> {
    for (index, picture) in page.pictures.iter().enumerate() {
        let part = Part::at(Block::body(""), page, frame, picture.rect);
        place(parts, Part { picture: Some(index), ..part }, budget)?;
    }
    for comment in &page.comments {
        let by = if comment.author.is_empty() { "" } else { " by " };
        let text = format!("Comment{by}{}: {}", comment.author, comment.text);
        let block = Block::Paragraph(Role::Quote, text.as_str().into());
        place(parts, Part::at(block, page, frame, comment.rect), budget)?;
    }
    Ok(())
}

/// Puts a picture or a comment behind the nearest part that starts above it in its column.
fn place(parts: &mut Vec<Part>, part: Part, budget: &Budget) -> Result<()> {
    budget.spend(2 * parts.len() as u64)?;
    let rect = part.rect;
    let line = if part.picture.is_none() { rect.center_y() } else { rect.top + 1.0 };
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
