//! Where a part of a text stands: under which headings, and in which boxes.

use satchel_document::Area;
use satchel_document::index::{Entry, Kind};
use satchel_io::Result;
use satchel_markdown::Reader;
use serde::Serialize;
use std::ops::Range;

/// Lines further apart than so many times their height get a box each.
const MAX_LINE_GAP: f32 = 1.5;
/// A block's text differs from what its lines show by a list's marker and by hyphens, so a range of
/// it is only roughly one of theirs. It is narrowed by that difference, up to so many bytes at each
/// end.
const MAX_SLACK_BYTES: u64 = 3;

/// The headings above an entry.
#[derive(Clone, Default, Serialize)]
pub struct Section {
    /// The member, where an archive's members follow in its text.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sheet: Option<String>,
    #[serde(skip)]
    headings: Vec<(u8, String)>,
}

impl Section {
    pub fn headings(&self) -> Vec<String> {
        self.headings.iter().map(|(_, title)| title.clone()).collect()
    }

    fn enter(&mut self, entry: &Entry) {
        let level = match entry.kind {
            Kind::Member => {
                *self = Self { file: Some(entry.title.clone()), ..Self::default() };
                return;
            }
            Kind::Sheet => {
                self.sheet = Some(entry.title.clone());
                0
            }
            Kind::Heading(level) => level,
            _ => return,
        };
        self.headings.retain(|(outer, _)| *outer < level);
        self.headings.push((level, entry.title.clone()));
    }
}

/// Visits the entries with text that end after `cursor`, until `visit` answers false.
pub fn walk(
    reader: &Reader,
    cursor: u64,
    mut visit: impl FnMut(Entry, &Section) -> Result<bool>,
) -> Result<()> {
    let mut section = Section::default();
    for entry in reader.entries_in(|segment| segment.has_headings || segment.span.end > cursor) {
        let entry = entry?;
        section.enter(&entry);
        let has_text = !matches!(entry.kind, Kind::Page | Kind::Slide | Kind::Rule | Kind::Blank);
        if has_text && entry.span.end > cursor && !visit(entry, &section)? {
            break;
        }
    }
    Ok(())
}

/// The bytes of a text, white space aside: the measure of [`Area::text_bytes`].
pub fn text_bytes(text: &str) -> u64 {
    text.split_whitespace().map(|word| word.len() as u64).sum()
}

/// The areas that hold a part of an entry's text. `part` is measured as [`text_bytes`] is, and so
/// is `whole`, the entry's text. Each area knows how much text it shows, so the part is scaled to
/// their sum and laid over them in order.
pub fn areas_of(entry: &Entry, part: Range<u64>, whole: u64) -> Vec<Area> {
    let areas = &entry.origin.areas;
    let shown: u64 = areas.iter().map(|area| u64::from(area.text_bytes)).sum();
    if part.start == 0 && part.end >= whole {
        return areas.clone();
    }
    let [start, end] = [part.start, part.end].map(|at| at * shown / whole.max(1));
    let slack = shown.abs_diff(whole).min(MAX_SLACK_BYTES).min(end.saturating_sub(start + 1) / 2);
    let (start, end) = (start + slack, (end - slack).max(start + 1));
    let mut reached = 0;
    let is_touched = |area: &&Area| {
        let from = reached;
        reached += u64::from(area.text_bytes);
        from < end && reached > start
    };
    areas.iter().filter(is_touched).copied().collect()
}

/// A box as users get it.
#[derive(Serialize)]
pub struct PageBox {
    page: u32,
    left: f32,
    top: f32,
    right: f32,
    bottom: f32,
}

impl From<Area> for PageBox {
    fn from(Area { page, left, top, right, bottom, .. }: Area) -> Self {
        Self { page, left, top, right, bottom }
    }
}

/// One box for each run of lines that stand under one another, or for the rows of a table.
pub fn joined_boxes(kind: Kind, areas: &[Area]) -> Vec<PageBox> {
    let mut runs: Vec<Area> = Vec::new();
    for area in areas {
        let is_below = |run: &Area| {
            let is_near = area.top - run.bottom < MAX_LINE_GAP * (area.bottom - area.top);
            is_near && area.top >= run.top && area.left < run.right && area.right > run.left
        };
        let joins = |run: &Area| run.page == area.page && (kind == Kind::Table || is_below(run));
        match runs.last_mut().filter(|run| joins(run)) {
            Some(run) => *run = run.union(*area),
            None => runs.push(*area),
        }
    }
    runs.into_iter().map(PageBox::from).collect()
}
