//! What stands for a text that is too long: its opening, and its headings.

use satchel_document::index::{Entry, Kind};
use satchel_markdown::{Fence, escape};

/// The start of a text. It ends at a line's end if one is near, and outside any code fence.
pub fn opening(start: &[u8]) -> String {
    let end = memchr::memrchr(b'\n', start).filter(|end| *end > start.len() / 2);
    let text = String::from_utf8_lossy(&start[..end.unwrap_or(start.len())]);
    let text = text.trim_end_matches(char::REPLACEMENT_CHARACTER).trim_end();
    let open = text.lines().fold(None, Fence::after);
    open.map_or_else(|| text.into(), |fence| format!("{text}\n{fence}"))
}

/// Markdown has so many levels of heading.
const LEVELS: usize = 6;
/// An outline with fewer headings says too little, as when it has only the title.
const MIN_HEADINGS: usize = 3;

struct Heading {
    level: usize,
    /// Its place among the headings of its level, from 0.
    index: usize,
    entry: String,
}

/// Collects headings from entries that stream by.
#[derive(Default)]
pub struct Outline {
    max: usize,
    /// At most `max` of each level, spread evenly, and how many each level has.
    headings: Vec<Heading>,
    counts: [usize; LEVELS],
    has_slides: bool,
}

impl Outline {
    pub fn new(max: usize) -> Self {
        Self { max, ..Self::default() }
    }

    /// Keeps every heading of a level, then every second, and so on, as they get too many.
    pub fn add(&mut self, entry: &Entry) {
        if entry.kind.is_marker() {
            self.has_slides = entry.kind == Kind::Slide;
        }
        let Some(level) = entry.kind.heading_level().map(usize::from) else { return };
        let index = self.counts[level - 1];
        self.counts[level - 1] += 1;
        let stride = (index + 1).div_ceil(self.max.max(1)).next_power_of_two();
        if index.is_multiple_of(stride) {
            let unit = if self.has_slides { "slide" } else { "page" };
            let place = entry.page.map(|page| format!("{unit} {page}, ")).unwrap_or_default();
            let entry = format!("{} ({place}line {})", escape(&entry.title), entry.line);
            self.headings.push(Heading { level, index, entry });
        }
        self.headings.retain(|kept| kept.level != level || kept.index.is_multiple_of(stride));
    }

    /// Lists as many whole levels as fit, and a sample of one more if they say too little.
    pub fn render(&self) -> String {
        let up_to = |level: usize| self.counts[..level].iter().sum::<usize>();
        let Some(top) = (1..=LEVELS).find(|level| up_to(*level) > 0) else { return String::new() };
        let fitting = (top..=LEVELS).take_while(|level| up_to(*level) <= self.max).last();
        let depth = match fitting {
            None => top,
            Some(level) if up_to(level) < MIN_HEADINGS && level < LEVELS => level + 1,
            Some(level) => level,
        };
        let shown: Vec<_> = self.headings.iter().filter(|heading| heading.level <= depth).collect();
        let mut text = match up_to(depth) {
            all if all > shown.len() => format!("\n\nOutline ({} of {all} headings):", shown.len()),
            _ => "\n\nOutline:".into(),
        };
        for Heading { level, entry, .. } in shown {
            text += &format!("\n{}- {entry}", "  ".repeat(level - top));
        }
        text
    }
}
