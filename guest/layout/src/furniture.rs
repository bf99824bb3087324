//! Running headers, footers and page numbers: known from a sample of pages, and let through once.

use crate::geometry::Frame;
use crate::text::{Line, Sheet, Span, lines};
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

/// The share of the page's height, at the top and at the bottom, in which they stand.
const MARGIN: f32 = 0.16;
/// The most lines that a header or a footer has.
const MAX_LINES: usize = 4;

/// A line in the margin of a sampled page.
struct Sighting {
    page: u32,
    /// From the top, or negative from the bottom, so that pages of any size agree.
    y: f32,
    /// Its text without numbers.
    pattern: u64,
    /// By how much each of its numbers exceeds the number of the page.
    offsets: Vec<i64>,
}

#[derive(Default)]
pub(crate) struct Furniture {
    sightings: Vec<Sighting>,
    pages: usize,
    shown: BTreeSet<u64>,
}

/// What is known of the page that is looked at.
#[derive(Clone, Copy)]
pub(crate) struct Leaf<'a> {
    pub sheet: &'a Sheet,
    pub frame: Frame,
    pub number: u32,
}

impl Furniture {
    pub fn learn(&mut self, leaf: Leaf, spans: &[Span]) {
        self.pages += 1;
        let mut spans = spans.to_vec();
        let lines = lines(&mut spans);
        let sight = |line: &Line| leaf.sight(line, &leaf.sheet.plain(line.spans));
        self.sightings.extend(leaf.margins(&lines).iter().flatten().map(sight));
    }

    /// Takes the page numbers out of `spans`, and the running lines that have been shown before.
    /// Gives those that are shown now: the header and the footer.
    pub fn remove(&mut self, leaf: Leaf, spans: &mut Vec<Span>, body: f32) -> [Vec<Span>; 2] {
        let mut shown = [Vec::new(), Vec::new()];
        let lines = lines(spans);
        let mut removed = [0, 0];
        for (side, margin) in leaf.margins(&lines).iter().enumerate() {
            for (index, line) in margin.iter().enumerate() {
                let is_head = |next: &Line| {
                    side == 0
                        && line.spans.len() > 1
                        && next.spans.len() > 1
                        && next.rect.top - line.rect.bottom < 2.0 * line.size()
                };
                let heads_table =
                    lines.get(index + 1).is_some_and(is_head) && (index + 1 == margin.len());
                let Some(kept) = self.judge(leaf, line, body, heads_table) else { break };
                shown[side].extend(kept);
                removed[side] += line.spans.len();
            }
        }
        spans.truncate(spans.len() - removed[1]);
        spans.drain(..removed[0].min(spans.len()));
        shown
    }

    /// Whether this is the first time that a text is met, as for a stamp on every page.
    pub fn is_new(&mut self, text: &str) -> bool {
        self.shown.insert(hash(text))
    }

    /// What to show of a running line; `None` if the line is content.
    fn judge(
        &mut self,
        leaf: Leaf,
        line: &Line,
        body: f32,
        heads_table: bool,
    ) -> Option<Vec<Span>> {
        let text = leaf.sheet.plain(line.spans);
        let here = leaf.sight(line, &text);
        let level = || {
            self.sightings
                .iter()
                .filter(|other| other.page != here.page && (other.y - here.y).abs() < 3.0)
        };
        let repeats = level().filter(|other| other.pattern == here.pattern).count();
        let counts_on = |offset: &&i64| {
            level().filter(|other| other.offsets.contains(offset)).count() >= 1.max(self.pages / 4)
        };
        let folio = here
            .offsets
            .iter()
            .find(counts_on)
            .map(|offset| (offset + i64::from(leaf.number)).to_string());
        let is_folio = |span: &Span| {
            let text = leaf.sheet.plain(&[*span]);
            let text = text.trim_matches([' ', '-', '–', '—']);
            let is_roman = (1..6).contains(&text.len()) && text.chars().all(|c| "ivxl".contains(c));
            Some(text) == folio.as_deref()
                || (is_roman && level().next().is_some())
                || (line.spans.len() == 1 && text == leaf.number.to_string())
        };
        let rest: Vec<Span> = line.spans.iter().filter(|span| !is_folio(span)).copied().collect();
        let stands_alone = rest.len() < line.spans.len();
        let is_running = repeats >= 1.max(self.pages / 6)
            || stands_alone
            || (folio.is_some() && line.size() < body);
        if !is_running
            || (folio.is_none() && (heads_table || line.spans.len() > 3))
            || (line.size() > 1.25 * body && !stands_alone && 10 * (repeats + 1) < 9 * self.pages)
        {
            return None;
        }
        // Beside a page number, a line that keeps changing names the section, as a heading has.
        let is_section = stands_alone && level().count() >= 4 && 5 * repeats < level().count();
        let mut key = leaf.sheet.plain(&rest);
        // A long number that counts up is more likely an invoice's than a page's.
        if let Some(folio) = folio.filter(|folio| {
            !stands_alone && (folio.len() <= leaf.number.to_string().len() + 2 || text.len() > 40)
        }) {
            key = key.replacen(&folio, "", 1).replace([' ', '0'], "");
        }
        Some(if !is_section && self.is_new(&key) { rest } else { Vec::new() })
    }
}

impl Leaf<'_> {
    /// The lines at the top and those at the bottom, each from the edge inwards, that a gap
    /// parts from the rest.
    fn margins<'a>(&self, lines: &[Line<'a>]) -> [Vec<Line<'a>>; 2] {
        let height = self.frame.height();
        let margin = |lines: &mut dyn Iterator<Item = &Line<'a>>, is_in: &dyn Fn(f32) -> bool| {
            let lines: Vec<Line> = lines.take(MAX_LINES + 1).copied().collect();
            let inside = lines
                .iter()
                .take(MAX_LINES)
                .take_while(|line| is_in(line.rect.center_y() / height))
                .count();
            let is_apart = |at: &usize| {
                lines.get(at + 1).is_none_or(|next| {
                    -next.rect.overlap_y(lines[*at].rect) > 0.7 * lines[*at].size().min(next.size())
                })
            };
            lines[..(0..inside).rfind(is_apart).map_or(0, |last| last + 1)].to_vec()
        };
        [
            margin(&mut lines.iter(), &|y| y < MARGIN),
            margin(&mut lines.iter().rev(), &|y| y > 1.0 - MARGIN),
        ]
    }

    fn sight(&self, line: &Line, text: &str) -> Sighting {
        let height = self.frame.height();
        let numbers = text
            .split(|c: char| !c.is_ascii_digit())
            .filter_map(|digits| digits.parse::<u16>().ok());
        Sighting {
            page: self.number,
            y: if line.baseline() < height / 2.0 {
                line.baseline()
            } else {
                line.baseline() - height
            },
            pattern: hash(&text.replace(|c: char| c.is_ascii_digit() || c == ' ', "")),
            offsets: numbers
                .take(16)
                .map(|number| i64::from(number) - i64::from(self.number))
                .collect(),
        }
    }
}

fn hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
