//! Running headers, footers and page numbers: known from a sample of pages and from the pages
//! just before, and let through once.
//!
//! The lines in the top and bottom margins of the sampled pages are remembered, each by its height
//! and by hashes of its text. A line of a later page is furniture if enough sampled pages have one
//! like it at that height, or if it has a number that goes up with the pages. Each margin is taken
//! off from the edge inwards, up to the first line that is content.

mod content;
mod margin_line;

pub(crate) use margin_line::PageText;

use crate::text::{Line, Span, lines};
use margin_line::{MarginLine, OUTER_MARGIN, hash};
use std::collections::{BTreeSet, VecDeque};

/// A header may stand on every other page, and give way once to a plate.
const RECENT_PAGES: u32 = 4;
/// A chapter's header first shows on the page after its heading, which may have many more.
const MAX_HEADINGS: usize = 40;
const MAX_HEADING_LETTERS: usize = 100;
/// From so many times the body's size on, a line may be a heading.
const HEADING_SIZE: f32 = 1.1;
/// From this share of the body's size on, a line looks like text.
const BODY_SIZE: f32 = 0.95;
/// From so many times the body's size on, a line looks like a slide's title.
const TITLE_SIZE: f32 = 1.25;
/// A header has a left, a middle and a right part at most. More are a table's row.
const MAX_SPANS: usize = 3;
/// A shorter heading could be found in a header by chance.
const MIN_HEADING_LETTERS: usize = 4;

/// What the sample says of a line.
struct Evidence {
    /// How many lines of other pages stand at its height.
    at_same_height: usize,
    /// How many of those have the same text, digits aside.
    repeats: usize,
    /// Its number that goes up with the pages, if that is the page's.
    page_number: Option<String>,
    /// Whether it has another number that changes from page to page.
    has_own_number: bool,
}

#[derive(Default)]
pub(crate) struct Furniture {
    sampled: Vec<MarginLine>,
    pages: usize,
    /// The lines of the last few pages that may run: a header may change with each chapter.
    recent: Vec<MarginLine>,
    shown: BTreeSet<u64>,
    /// The letters of the last lines in large type.
    headings: VecDeque<String>,
}

impl Furniture {
    pub fn learn(&mut self, page: PageText, spans: &[Span]) {
        self.pages += 1;
        let mut spans = spans.to_vec();
        self.sampled.extend(
            page.margins(&lines(&mut spans)).iter().flatten().map(|line| page.margin_line(line)),
        );
    }

    /// Takes the running lines out of `spans`, and gives what is to be shown of the header and
    /// of the footer.
    pub fn remove(&mut self, page: PageText, spans: &mut Vec<Span>, body: f32) -> [Vec<Span>; 2] {
        self.recent
            .retain(|line| (1..=RECENT_PAGES).contains(&page.number.wrapping_sub(line.page)));
        let lines = lines(spans);
        for line in lines.iter().filter(|line| line.size() > HEADING_SIZE * body) {
            self.headings.truncate(MAX_HEADINGS);
            self.headings.push_front(page.letters(line.spans).take(MAX_HEADING_LETTERS).collect());
        }
        let (mut shown, mut removed) = ([Vec::new(), Vec::new()], [0, 0]);
        for (side, margin) in page.margins(&lines).iter().enumerate() {
            let is_top = side == 0;
            let count =
                if is_top { margin.len() } else { content::lines_below_notes(page.sheet, margin) };
            for (index, line) in margin[..count].iter().enumerate() {
                let is_row = |next: &Line| {
                    line.spans.len().min(next.spans.len()) > 1
                        && next.rect.top - line.rect.bottom < 2.0 * line.size()
                };
                let is_content = |next: &Line| {
                    index + 1 == margin.len() || self.evidence(&page.margin_line(next)).repeats == 0
                };
                let heads_table = is_top
                    && lines.get(index + 1).is_some_and(|next| is_row(next) && is_content(next));
                let inner_index =
                    if is_top { index + 1 } else { lines.len().wrapping_sub(index + 2) };
                let inner = lines.get(inner_index);
                if self.is_entry(page, line, inner) {
                    break;
                }
                let Some(kept) =
                    self.running_text_to_show(page, line, &lines, body, index == 0, heads_table)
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
            let here = page.margin_line(values);
            let mut at_same_height =
                self.sampled.iter().filter(|other| other.is_level_with(&here)).peekable();
            at_same_height.peek().is_some() && at_same_height.all(|other| other.rest != here.rest)
        };
        let is_label = inner
            .is_some_and(|values| content::may_label(page.sheet, line, values) && changes(values));
        (is_label || content::is_entry(page.sheet, line))
            && self.evidence(&page.margin_line(line)).page_number.is_none()
    }

    /// What to show of a running line; `None` if the line is content.
    fn running_text_to_show(
        &mut self,
        page: PageText,
        line: &Line,
        all: &[Line],
        body: f32,
        is_first: bool,
        heads_table: bool,
    ) -> Option<Vec<Span>> {
        let here = page.margin_line(line);
        let evidence = self.evidence(&here);
        let rest: Vec<Span> = line
            .spans
            .iter()
            .filter(|span| !page.is_page_number(span, line, &evidence))
            .copied()
            .collect();
        let has_own_page_number = rest.len() < line.spans.len();
        let Evidence { at_same_height, repeats, page_number, has_own_number } = evidence;
        if page_number.is_none() && (heads_table || has_own_number || line.spans.len() > MAX_SPANS)
        {
            return None;
        }
        let is_small = line.size() < HEADING_SIZE * body;
        let is_outer = here.y.abs() < OUTER_MARGIN * page.frame.height() && is_small;
        let is_running = has_own_page_number
            || repeats >= self.repeats_needed(line.size() / body, is_outer, is_first)
            || (page_number.is_some() && line.size() < body);
        // Where most pages have a line, one that the sample has missed may be a chapter's header.
        let may_run = is_outer || (is_first && is_small && 3 * at_same_height >= 2 * self.pages);
        if !is_running && !may_run {
            return None;
        }
        let text = page.sheet.plain(&rest);
        // A number that counts up in the area of the text is that of a heading such as "Question 3".
        let is_margin = is_outer || line.size() < BODY_SIZE * body || here.y < 0.0;
        let page_number = page_number.filter(|_| is_margin);
        let keys = keys(&text, page_number.as_deref());
        let is_new = keys.iter().filter(|key| self.is_new(key)).count() == keys.len();
        let is_like =
            |other: &MarginLine| other.pattern == here.pattern && other.is_level_with(&here);
        let is_recent = self.recent.iter().any(is_like);
        self.recent.push(here);
        if !is_running {
            return (is_recent && !is_new).then(Vec::new);
        }
        // A line beside the page number that seldom repeats names the current section. It is left
        // out if a heading has said the same.
        let names_section = || {
            has_own_page_number
                && at_same_height >= 4
                && 5 * repeats < at_same_height
                && self.is_heading(page, &rest, all)
        };
        Some(if is_new && !names_section() { rest } else { Vec::new() })
    }

    /// Whether a recent heading, or another line of the page, says what these spans do.
    fn is_heading(&self, page: PageText, spans: &[Span], all: &[Line]) -> bool {
        let own: String = page.letters(spans).collect();
        let is_apart = |other: &&Span| spans.iter().all(|span| span.baseline != other.baseline);
        let mut others = all.iter().flat_map(|line| line.spans).filter(is_apart);
        self.headings
            .iter()
            .any(|heading| heading.len() >= MIN_HEADING_LETTERS && own.contains(heading))
            || others.any(|other| page.letters(std::slice::from_ref(other)).eq(own.chars()))
    }

    /// How many other sampled pages must have a line of this `scale` to the body's type. The more
    /// it looks like text, the more: a few slides may share their title, and a common heading may
    /// happen to open some pages.
    fn repeats_needed(&self, scale: f32, is_outer: bool, is_first: bool) -> usize {
        let percent = match scale {
            TITLE_SIZE.. => 90,
            BODY_SIZE.. if !is_outer && is_first => 40,
            BODY_SIZE.. if !is_outer => 70,
            _ => 25,
        };
        (percent * self.pages.saturating_sub(1)).div_ceil(100).max(1)
    }

    fn evidence(&self, here: &MarginLine) -> Evidence {
        let at_same_height = || self.sampled.iter().filter(|other| other.is_level_with(here));
        let votes = |offset: &&i64| {
            at_same_height()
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
            |other: &MarginLine| other.pattern == here.pattern && other.rest != here.rest;
        Evidence {
            has_own_number: 2 * at_same_height().filter(|other| is_renumbered(other)).count()
                > at_same_height().count(),
            at_same_height: at_same_height().count(),
            repeats: at_same_height().filter(|other| other.pattern == here.pattern).count(),
            page_number: offset.map(|offset| (offset + i64::from(here.page)).to_string()),
        }
    }
}

/// The keys under which a running line is remembered as shown: its text without spaces, and the
/// same without each number that may be the page's.
fn keys(text: &str, page_number: Option<&str>) -> Vec<String> {
    let pieces: Vec<&str> = text.split_inclusive(|c: char| !c.is_ascii_digit()).collect();
    let is_page_number = |at: &usize| {
        Some(pieces[*at].trim_start_matches('0').trim_end_matches(|c: char| !c.is_ascii_digit()))
            == page_number
    };
    let without = |at: usize| {
        let behind = pieces[at].trim_start_matches(|c: char| c.is_ascii_digit());
        [&pieces[..at].concat(), behind, &pieces[at + 1..].concat()].concat()
    };
    let masked = (0..pieces.len()).filter(is_page_number).take(4).map(without);
    masked.chain([text.into()]).map(|key| key.replace(' ', "")).collect()
}
