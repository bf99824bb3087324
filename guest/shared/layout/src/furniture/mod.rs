//! Running headers, footers and page numbers: known from a sample of pages and from the pages
//! just before, and let through once.

mod content;

use crate::geometry::{Frame, quantile};
use crate::text::{Line, Sheet, Span, lines};
use std::collections::{BTreeSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

/// The share of the page's height, at the top and at the bottom, in which they stand.
const MARGIN: f32 = 0.18;
/// The share that lies outside the text of most documents.
const OUTER_MARGIN: f32 = 0.085;
/// The most lines that a header or a footer has.
const MAX_LINES: usize = 4;
/// A header may stand on every other page, and give way once to a plate.
const RECENT_PAGES: u32 = 4;
/// No more numbers of a line are taken for the page's.
const MAX_NUMBERS: usize = 16;
/// A chapter's header first shows on the page after its heading, which may have many more.
const MAX_HEADINGS: usize = 40;
const MAX_HEADING_LETTERS: usize = 100;

/// A line in the margin of a page.
struct Sighting {
    page: u32,
    /// From the top, or negative from the bottom, so that pages of any size agree.
    y: f32,
    text: u64,
    /// Its text without numbers.
    pattern: u64,
    /// By how much each of its numbers that may be the page's exceeds the number of the page.
    offsets: Vec<i64>,
    /// Its text without those.
    rest: u64,
}

impl Sighting {
    fn is_level_with(&self, other: &Self) -> bool {
        self.page != other.page && (self.y - other.y).abs() < 3.0
    }
}

/// What the sample says of a line.
struct Evidence {
    /// On how many pages a line stands at its height, and how many of those read like it.
    level: usize,
    repeats: usize,
    /// Its number that goes up with the pages, if that is the page's.
    folio: Option<String>,
    /// Whether it has another number that changes from page to page.
    has_own_number: bool,
}

/// The page that is looked at.
#[derive(Clone, Copy)]
pub(crate) struct PageText<'a> {
    pub sheet: &'a Sheet,
    pub frame: Frame,
    pub number: u32,
}

#[derive(Default)]
pub(crate) struct Furniture {
    sampled: Vec<Sighting>,
    pages: usize,
    /// The lines of the last few pages that may run: a header may change with each chapter.
    recent: Vec<Sighting>,
    shown: BTreeSet<u64>,
    /// The letters of the last lines in large type.
    headings: VecDeque<String>,
}

impl Furniture {
    pub fn learn(&mut self, page: PageText, spans: &[Span]) {
        self.pages += 1;
        let mut spans = spans.to_vec();
        self.sampled
            .extend(page.margins(&lines(&mut spans)).iter().flatten().map(|line| page.sight(line)));
    }

    /// Takes the running lines out of `spans`, and gives what is to be shown of the header and
    /// of the footer.
    pub fn remove(&mut self, page: PageText, spans: &mut Vec<Span>, body: f32) -> [Vec<Span>; 2] {
        self.recent
            .retain(|line| (1..=RECENT_PAGES).contains(&page.number.wrapping_sub(line.page)));
        let lines = lines(spans);
        for line in lines.iter().filter(|line| line.size() > 1.1 * body) {
            self.headings.truncate(MAX_HEADINGS);
            self.headings.push_front(page.letters(line.spans).take(MAX_HEADING_LETTERS).collect());
        }
        let (mut shown, mut removed) = ([Vec::new(), Vec::new()], [0, 0]);
        for (side, margin) in page.margins(&lines).iter().enumerate() {
            let count = if side == 0 {
                margin.len()
            } else {
                content::lines_below_notes(page.sheet, margin)
            };
            for (index, line) in margin[..count].iter().enumerate() {
                let is_row = |next: &Line| {
                    line.spans.len().min(next.spans.len()) > 1
                        && next.rect.top - line.rect.bottom < 2.0 * line.size()
                };
                let is_content = |next: &Line| {
                    index + 1 == margin.len() || self.evidence(&page.sight(next)).repeats == 0
                };
                let heads_table = side == 0
                    && lines.get(index + 1).is_some_and(|next| is_row(next) && is_content(next));
                let inner = lines.get(if side == 0 {
                    index + 1
                } else {
                    lines.len().wrapping_sub(index + 2)
                });
                if self.is_entry(page, line, inner) {
                    break;
                }
                let Some(kept) = self.judge(page, line, &lines, body, index == 0, heads_table)
                else {
                    break;
                };
                shown[side].extend(kept);
                removed[side] += line.spans.len();
            }
        }
        // Lines that are all there is on a page are its content.
        if removed[0] + removed[1] >= spans.len() {
            return Default::default();
        }
        spans.truncate(spans.len() - removed[1]);
        spans.drain(..removed[0]);
        shown
    }

    /// Whether this is the first time that a text is met, as for a stamp on every page.
    pub fn is_new(&mut self, text: &str) -> bool {
        self.shown.insert(hash(text))
    }

    /// Whether a line belongs to a form that is filled in anew on each page. `inner` is the next
    /// line towards the middle.
    fn is_entry(&self, page: PageText, line: &Line, inner: Option<&Line>) -> bool {
        let changes = |values: &Line| {
            let here = page.sight(values);
            let mut level =
                self.sampled.iter().filter(|other| other.is_level_with(&here)).peekable();
            level.peek().is_some() && level.all(|other| other.rest != here.rest)
        };
        let is_label = inner
            .is_some_and(|values| content::may_label(page.sheet, line, values) && changes(values));
        (is_label || content::is_entry(page.sheet, line))
            && self.evidence(&page.sight(line)).folio.is_none()
    }

    /// What to show of a running line; `None` if the line is content.
    fn judge(
        &mut self,
        page: PageText,
        line: &Line,
        all: &[Line],
        body: f32,
        is_first: bool,
        heads_table: bool,
    ) -> Option<Vec<Span>> {
        let here = page.sight(line);
        let evidence = self.evidence(&here);
        let rest: Vec<Span> = line
            .spans
            .iter()
            .filter(|span| !page.is_folio(span, line, &evidence))
            .copied()
            .collect();
        let has_own_folio = rest.len() < line.spans.len();
        let Evidence { level, repeats, folio, has_own_number } = evidence;
        if folio.is_none() && (heads_table || has_own_number || line.spans.len() > 3) {
            return None;
        }
        let is_small = line.size() < 1.1 * body;
        let is_outer = here.y.abs() < OUTER_MARGIN * page.frame.height() && is_small;
        let is_running = has_own_folio
            || repeats >= self.repeats_needed(line.size() / body, is_outer, is_first)
            || (folio.is_some() && line.size() < body);
        // Where most pages have a line, one that the sample has missed may be a chapter's header.
        let may_run = is_outer || (is_first && is_small && 3 * level >= 2 * self.pages);
        if !is_running && !may_run {
            return None;
        }
        let text = page.sheet.plain(&rest);
        // A number that counts up in the area of the text is that of a heading such as "Question 3".
        let is_margin = is_outer || line.size() < 0.95 * body || here.y < 0.0;
        let folio = folio.filter(|_| is_margin);
        let keys = keys(&text, folio.as_deref());
        let is_new = keys.iter().filter(|key| self.is_new(key)).count() == keys.len();
        let is_like =
            |other: &Sighting| other.pattern == here.pattern && other.is_level_with(&here);
        let is_recent = self.recent.iter().any(is_like);
        self.recent.push(here);
        if !is_running {
            return (is_recent && !is_new).then(Vec::new);
        }
        // Beside a page number, a line that keeps changing names the section, as a heading has.
        let names_section = || {
            has_own_folio && level >= 4 && 5 * repeats < level && self.is_heading(page, &rest, all)
        };
        Some(if is_new && !names_section() { rest } else { Vec::new() })
    }

    /// Whether a recent heading, or another line of the page, says what these spans do.
    fn is_heading(&self, page: PageText, spans: &[Span], all: &[Line]) -> bool {
        let own: String = page.letters(spans).collect();
        let is_apart = |other: &&Span| spans.iter().all(|span| span.baseline != other.baseline);
        let mut others = all.iter().flat_map(|line| line.spans).filter(is_apart);
        self.headings.iter().any(|heading| heading.len() > 3 && own.contains(heading))
            || others.any(|other| page.letters(std::slice::from_ref(other)).eq(own.chars()))
    }

    /// How many other sampled pages must have a line of this `scale` to the body's type. The more
    /// it looks like text, the more: a few slides may share their title, and a common heading may
    /// happen to open some pages.
    fn repeats_needed(&self, scale: f32, is_outer: bool, is_first: bool) -> usize {
        let percent = match scale {
            1.25.. => 90,
            0.95.. if !is_outer && is_first => 40,
            0.95.. if !is_outer => 70,
            _ => 25,
        };
        (percent * self.pages.saturating_sub(1)).div_ceil(100).max(1)
    }

    fn evidence(&self, here: &Sighting) -> Evidence {
        let level = || self.sampled.iter().filter(|other| other.is_level_with(here));
        let votes = |offset: &&i64| {
            level()
                .filter(|other| other.text != here.text && other.offsets.contains(offset))
                .count()
        };
        // The numbers of a date may agree with those of another page by chance.
        let offset = here
            .offsets
            .iter()
            .max_by_key(votes)
            .filter(|offset| votes(offset) >= 1.max(self.pages / 4));
        let is_renumbered =
            |other: &Sighting| other.pattern == here.pattern && other.rest != here.rest;
        Evidence {
            has_own_number: 2 * level().filter(|other| is_renumbered(other)).count()
                > level().count(),
            level: level().count(),
            repeats: level().filter(|other| other.pattern == here.pattern).count(),
            folio: offset.map(|offset| (offset + i64::from(here.page)).to_string()),
        }
    }
}

impl PageText<'_> {
    /// The lines at the top and those at the bottom, each from the edge inwards.
    fn margins<'a>(&self, lines: &[Line<'a>]) -> [Vec<Line<'a>>; 2] {
        let height = self.frame.height();
        let gaps = lines.windows(2).map(|pair| pair[1].rect.top - pair[0].rect.bottom);
        let usual_gap = quantile(gaps, 0.3).filter(|_| lines.len() > 2 * MAX_LINES).unwrap_or(0.0);
        [
            margin(self.sheet, lines.iter().copied(), |y| y / height, usual_gap),
            margin(self.sheet, lines.iter().rev().copied(), |y| 1.0 - y / height, usual_gap),
        ]
    }

    fn sight(&self, line: &Line) -> Sighting {
        let (height, text) = (self.frame.height(), self.sheet.plain(line.spans));
        let (mut offsets, mut rest) = (Vec::new(), String::new());
        for (index, span) in line.spans.iter().enumerate() {
            // A label may stand apart from its number.
            let label =
                index.checked_sub(1).map(|before| self.sheet.plain(&line.spans[before..index]));
            let label = label.filter(|it| content::is_label(it)).unwrap_or_default();
            self.find_numbers(
                &format!("{label} {}", self.sheet.plain(&[*span])),
                label.len(),
                &mut offsets,
                &mut rest,
            );
        }
        Sighting {
            page: self.number,
            y: if line.baseline() < height / 2.0 {
                line.baseline()
            } else {
                line.baseline() - height
            },
            text: hash(&text),
            pattern: hash(&text.replace(|c: char| c.is_ascii_digit() || c == ' ', "")),
            offsets,
            rest: hash(&rest),
        }
    }

    /// Sorts `text` from `start` on into the numbers that may be the page's, and the `rest`.
    fn find_numbers(
        &self,
        text: &str,
        mut start: usize,
        offsets: &mut Vec<i64>,
        rest: &mut String,
    ) {
        for piece in text.as_bytes()[start..]
            .chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit())
        {
            let (before, own, after) =
                (&text[..start], &text[start..start + piece.len()], &text[start + piece.len()..]);
            let offset =
                own.parse::<u16>().ok().map(|number| i64::from(number) - i64::from(self.number));
            match offset.filter(|offset| {
                offsets.len() < MAX_NUMBERS && content::is_page_number(before, after, *offset)
            }) {
                Some(offset) => offsets.push(offset),
                None => rest.push_str(own),
            }
            start += piece.len();
        }
    }

    /// The letters of some spans, in lower case.
    fn letters(&self, spans: &[Span]) -> impl Iterator<Item = char> {
        let letters = spans.iter().flat_map(|span| self.sheet.chars(span));
        letters.filter(|c| c.is_alphabetic()).map(|c| c.to_ascii_lowercase())
    }

    /// Whether a span is the page's number and nothing else.
    fn is_folio(&self, span: &Span, line: &Line, evidence: &Evidence) -> bool {
        let text = self.sheet.plain(&[*span]);
        let text = text.trim_matches([' ', '-', '–', '—']);
        let is_roman = (1..8).contains(&text.len()) && text.chars().all(|c| "ivxl".contains(c));
        Some(text) == evidence.folio.as_deref()
            || (is_roman && evidence.level > 0)
            || (line.spans.len() == 1 && text == self.number.to_string())
    }
}

/// The first few lines that are in the margin, up to a gap or a typed rule that parts them from
/// the rest. `depth` tells how far into the page a height is.
fn margin<'a>(
    sheet: &Sheet,
    lines: impl Iterator<Item = Line<'a>>,
    depth: impl Fn(f32) -> f32,
    usual_gap: f32,
) -> Vec<Line<'a>> {
    let mut lines: Vec<Line> = lines.take(MAX_LINES + 1).collect();
    let depth = |line: &Line| depth(line.rect.center_y());
    let inside = lines.iter().take(MAX_LINES).take_while(|line| depth(line) < MARGIN).count();
    let is_apart = |at: &usize| {
        let line = &lines[*at];
        lines.get(at + 1).is_some_and(|next| {
            let (gap, size) = (-next.rect.overlap_y(line.rect), line.size().min(next.size()));
            if depth(line) < OUTER_MARGIN {
                gap > 0.7 * size || (gap > 0.0 && line.size() < 0.9 * next.size())
            } else {
                gap > (0.7 * size).max(1.3 * usual_gap)
            }
        })
    };
    // Under several spans, such a rule closes the head of a table.
    let is_rule = |at: &usize| *at == 1 && lines[0].spans.len() == 1 && sheet.is_divider(&lines[1]);
    let count = (0..inside).rfind(|at| is_apart(at) || is_rule(at)).map_or(0, |last| last + 1);
    lines.truncate(count);
    lines
}

/// What a running line is remembered by: its text without spaces, once without each number
/// that may be the page's.
fn keys(text: &str, folio: Option<&str>) -> Vec<String> {
    let pieces: Vec<&str> = text.split_inclusive(|c: char| !c.is_ascii_digit()).collect();
    let is_folio = |at: &usize| {
        Some(pieces[*at].trim_start_matches('0').trim_end_matches(|c: char| !c.is_ascii_digit()))
            == folio
    };
    let without = |at: usize| {
        let behind = pieces[at].trim_start_matches(|c: char| c.is_ascii_digit());
        [&pieces[..at].concat(), behind, &pieces[at + 1..].concat()].concat()
    };
    let masked = (0..pieces.len()).filter(is_folio).take(4).map(without);
    masked.chain([text.into()]).map(|key| key.replace(' ', "")).collect()
}

fn hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
