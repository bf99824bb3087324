//! Content that fits before a model: all of it, or its start, an outline and where the rest is.

use crate::landmarks::{Headings, marker};
use satchel_io::{Limits, Result, Source, copy};
use satchel_markdown::size_label;

/// However the limit is set, the text must fit into one event.
const MAX_INLINE_BYTES: u64 = 128 << 10;
/// The part of the limit that the start of a long text gets. The outline needs the rest.
const PREVIEW_SHARE: u64 = 4;
/// How much of a line is looked at.
const HEAD_BYTES: usize = 160;

pub struct Summary {
    pub text: String,
    /// Page and slide markers in the whole content.
    pub pages: u32,
}

/// `path` is where a reader finds the whole.
pub fn abridge(content: &dyn Source, path: &str, limits: &Limits) -> Result<Summary> {
    let max = limits.uploads.max_inline_content_bytes.min(MAX_INLINE_BYTES);
    let is_long = content.size() > max;
    let wanted = if is_long { max / PREVIEW_SHARE } else { max } as usize;
    let mut outline = Outline::new(limits.uploads.max_listed_lines as usize);
    let mut start = Vec::new();
    copy(content, 0..content.size(), |bytes| {
        start.extend_from_slice(&bytes[..bytes.len().min(wanted - start.len())]);
        outline.feed(bytes);
        Ok(())
    })?;
    if !outline.head.is_empty() {
        outline.end_line();
    }
    let text = if is_long {
        let (size, lines) = (size_label(content.size()), outline.lines);
        let notice =
            format!("[Only the start is shown. All of it is in {path}: {size}, {lines} lines.]");
        format!("{}\n\n{notice}{}", opening(&start), outline.render())
    } else {
        String::from_utf8_lossy(&start).trim_end().into()
    };
    Ok(Summary { text, pages: outline.pages })
}

/// The start of a text. It ends at a line's end if one is near, and outside any code fence.
pub fn opening(start: &[u8]) -> String {
    let end = memchr::memrchr(b'\n', start).filter(|end| *end > start.len() / 2);
    let text = String::from_utf8_lossy(&start[..end.unwrap_or(start.len())]);
    let text = text.trim_end_matches(char::REPLACEMENT_CHARACTER).trim_end();
    let mut reader = Headings::default();
    for line in text.lines() {
        reader.read(line);
    }
    reader.open_fence().map_or_else(|| text.into(), |fence| format!("{text}\n{fence}"))
}

struct Heading {
    level: usize,
    /// Its place among the headings of its level, from 0.
    index: usize,
    entry: String,
}

/// Collects headings from Markdown that streams by.
#[derive(Default)]
pub struct Outline {
    max: usize,
    /// At most `max` of each level, spread evenly, and how many each level has.
    headings: Vec<Heading>,
    counts: [usize; 6],
    /// The start of the line that is being read.
    head: Vec<u8>,
    lines: u64,
    reader: Headings,
    /// Such as `page 7`.
    place: Option<String>,
    pages: u32,
}

impl Outline {
    pub fn new(max: usize) -> Self {
        Self { max, ..Self::default() }
    }

    pub fn feed(&mut self, mut bytes: &[u8]) {
        loop {
            let end = memchr::memchr(b'\n', bytes);
            let length = end.unwrap_or(bytes.len()).min(HEAD_BYTES - self.head.len());
            self.head.extend_from_slice(&bytes[..length]);
            let Some(end) = end else { return };
            self.end_line();
            bytes = &bytes[end + 1..];
        }
    }

    fn end_line(&mut self) {
        self.lines += 1;
        if matches!(self.head.first(), Some(b'`' | b'~' | b'#' | b'<')) {
            let head = String::from_utf8_lossy(&self.head).into_owned();
            self.read_line(head.trim_end_matches(char::REPLACEMENT_CHARACTER));
        }
        self.head.clear();
    }

    fn read_line(&mut self, line: &str) {
        if let Some((level, title)) = self.reader.read(line) {
            self.add_heading(level, title);
        } else if let (Some((unit, number)), None) = (marker(line), self.reader.open_fence()) {
            self.place = Some(format!("{unit} {number}"));
            self.pages += 1;
        }
    }

    /// Keeps every heading of a level, then every second, and so on, as they get too many.
    fn add_heading(&mut self, level: usize, title: &str) {
        let index = self.counts[level - 1];
        self.counts[level - 1] += 1;
        let stride = (index + 1).div_ceil(self.max.max(1)).next_power_of_two();
        if index.is_multiple_of(stride) {
            let place = self.place.as_ref().map(|place| format!("{place}, ")).unwrap_or_default();
            let entry = format!("{title} ({place}line {})", self.lines);
            self.headings.push(Heading { level, index, entry });
        }
        self.headings.retain(|kept| kept.level != level || kept.index.is_multiple_of(stride));
    }

    /// Lists as many whole levels as fit, and a sample of one more if they say too little.
    pub fn render(&self) -> String {
        let up_to = |level: usize| self.counts[..level].iter().sum::<usize>();
        let Some(top) = (1..=6).find(|level| up_to(*level) > 0) else { return String::new() };
        let fitting = (top..=6).take_while(|level| up_to(*level) <= self.max).last();
        let has_substance = |level: &usize| up_to(*level) > 2 || *level == 6;
        let depth = fitting.filter(has_substance).unwrap_or(fitting.map_or(top, |level| level + 1));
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
