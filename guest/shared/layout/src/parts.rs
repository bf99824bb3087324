//! The blocks of a page, each with its place, until their order is settled and they are written.

use crate::frame::Frame;
use crate::geometry::Rect;
use crate::scene::Scene;
use crate::statistics::share;
use crate::structure::Structure;
use crate::text::Span;
use crate::{Page, StorePicture};
use satchel_document::{Area, Block, Origin, Role, Text};
use satchel_draft::Draft;
use satchel_io::{Budget, Result};

/// The share of a page's parts that must have tags for those to give the order.
const MIN_TAGGED: f32 = 0.8;
/// In points: a picture that is further below the text of its column does not follow that text.
const MAX_PICTURE_GAP: f32 = 100.0;

pub(crate) struct Part {
    pub block: Block,
    pub origin: Origin,
    /// An index into [`Page::pictures`]. The block is made of it once it has been stored.
    pub picture: Option<usize>,
    pub rect: Rect,
    /// The size of its longest span.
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
        let lines = lines.into_iter();
        let (mut first, mut around, mut areas) =
            (None, None, Vec::with_capacity(lines.size_hint().0));
        let (mut longest, mut size) = (0.0, 0.0);
        for line in lines {
            let mut line_area = None;
            for span in line {
                first.get_or_insert(span);
                if span.rect.width() > longest {
                    (longest, size) = (span.rect.width(), span.size);
                }
                around = Some(around.map_or(span.rect, |rect: Rect| rect.union(span.rect)));
                let area = scene.area_of(span);
                line_area = Some(line_area.map_or(area, |others: Area| others.union(area)));
            }
            areas.extend(line_area);
        }
        let tag = first.and_then(|span| span.tag);
        let origin = Origin { areas, cells: None };
        Self { block, origin, picture: None, rect: around.unwrap_or_default(), size, tag }
    }

    /// A block that fills a rectangle of the page.
    pub fn at(block: Block, page: &Page, frame: Frame, rect: Rect) -> Self {
        let origin = Origin { areas: vec![page.area(rect, 1)], cells: None };
        Self { block, origin, picture: None, rect: frame.rect(rect), size: 0.0, tag: None }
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
    if share(&*parts, |part| structure.place(part.tag).is_some()) < MIN_TAGGED {
        return;
    }
    let orders = parts.iter().scan(0, |order, part| {
        *order = structure.place(part.tag).map_or(*order, |place| place.order);
        Some(*order)
    });
    let mut sorted: Vec<(u32, usize)> = orders.zip(0..).collect();
    sorted.sort_unstable();
    let goes_upwards = |pair: &[(u32, usize)]| {
        let (one, next) = (parts[pair[0].1].rect, parts[pair[1].1].rect);
        next.bottom <= one.top && next.left < one.right
    };
    if !sorted.windows(2).any(goes_upwards) {
        let mut slots: Vec<Option<Part>> = parts.drain(..).map(Some).collect();
        parts.extend(sorted.iter().filter_map(|(_, index)| slots[*index].take()));
    }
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
    let is_far = |(_, other): &(usize, &Part)| rect.top - other.rect.bottom > MAX_PICTURE_GAP;
    let index = match above {
        Some(above) if is_far(&above) => beside(),
        Some((index, _)) => index + 1,
        None => below().map_or_else(beside, |below| below.min(beside())),
    };
    parts.insert(index, part);
    Ok(())
}
