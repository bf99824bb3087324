//! Inline text: one string, and the runs that style it.

use std::ops::{BitAnd, BitOr, Range};

/// A set of marks on a run of text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Style(u16);

impl Style {
    pub const PLAIN: Self = Self(0);
    pub const BOLD: Self = Self(1);
    pub const ITALIC: Self = Self(2);
    pub const STRIKE: Self = Self(4);
    pub const CODE: Self = Self(8);
    pub const SUPERSCRIPT: Self = Self(16);
    pub const SUBSCRIPT: Self = Self(32);
    /// The two sides of a tracked change.
    pub const INSERTED: Self = Self(64);
    pub const DELETED: Self = Self(128);
    /// Text that nobody can see.
    pub const HIDDEN: Self = Self(256);
    /// The marks for hidden text and tracked changes, which decide whether a run is written at all.
    pub const STANDING: Self = Self(Self::INSERTED.0 | Self::DELETED.0 | Self::HIDDEN.0);

    /// Whether any mark of `other` is on.
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// This style with `other` turned on or off.
    #[must_use]
    pub fn with(self, other: Self, on: bool) -> Self {
        Self(if on { self.0 | other.0 } else { self.0 & !other.0 })
    }
}

impl BitAnd for Style {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Style {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.with(other, true)
    }
}

/// What a stretch of a [`Text`] is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Run {
    Styled {
        style: Style,
        link: Option<Box<str>>,
    },
    /// The run's text is the description.
    Image(Box<str>),
    Math,
    Note(Box<str>),
}

impl Run {
    fn bytes(&self) -> usize {
        match self {
            Self::Styled { link: Some(it), .. } | Self::Image(it) | Self::Note(it) => it.len(),
            _ => 0,
        }
    }
}

/// The text of a paragraph or a cell. `\n` is a line break; other white space collapses.
/// [`clear`](Self::clear) keeps the buffers, so one value can serve a whole document.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    string: String,
    /// Each run with the offset at which it ends.
    runs: Vec<(usize, Run)>,
    /// The length of all links and paths in `runs`.
    target_bytes: usize,
}

impl Text {
    pub fn new() -> Self {
        Self::default()
    }

    /// With room for so many bytes.
    pub fn with_capacity(bytes: usize) -> Self {
        Self { string: String::with_capacity(bytes), ..Self::default() }
    }

    /// A text of one run.
    pub fn styled(text: &str, style: Style) -> Self {
        let mut new = Self::new();
        new.push(text, style);
        new
    }

    /// Adds a run.
    pub fn push(&mut self, text: &str, style: Style) {
        self.push_linked(text, style, None);
    }

    /// Adds a run that links to `url`, if there is one.
    pub fn push_linked(&mut self, text: &str, style: Style, url: Option<&str>) {
        if text.is_empty() {
            return;
        }
        self.string.push_str(text);
        if let Some((end, Run::Styled { style: last, link })) = self.runs.last_mut() {
            // A space between two styles shows neither, so it need not end the run.
            let is_alike = *last == style || (text == " " && !last.has(Style::CODE));
            if is_alike && link.as_deref() == url {
                *end = self.string.len();
                return;
            }
        }
        self.push_run("", Run::Styled { style, link: url.map(Into::into) });
    }

    /// A picture in the line. `target` is an artifact's path or a URL.
    pub fn push_image(&mut self, description: &str, target: &str) {
        self.push_run(description, Run::Image(target.into()));
    }

    /// An equation in the line.
    pub fn push_math(&mut self, latex: &str) {
        self.push_run(latex, Run::Math);
    }

    /// A reference to a [`Role::Note`](crate::Role::Note).
    pub fn push_note(&mut self, label: &str) {
        self.push_run("", Run::Note(label.into()));
    }

    /// Adds all runs of `other`.
    pub fn append(&mut self, other: &Self) {
        other.runs().for_each(|(range, kind)| self.push_like(&other.string[range], kind));
    }

    /// Cuts the text to `length` bytes, as when a hyphen at a line's end is dropped.
    pub fn truncate(&mut self, length: usize) {
        let length = self.string.floor_char_boundary(length);
        if length < self.string.len() {
            let kept = self.runs().take_while(|(range, _)| range.start < length).count();
            self.target_bytes -= self.runs.drain(kept..).map(|run| run.1.bytes()).sum::<usize>();
            self.string.truncate(length);
            if let Some((end, _)) = self.runs.last_mut() {
                *end = length;
            }
        }
    }

    pub fn clear(&mut self) {
        self.string.clear();
        self.runs.clear();
        self.target_bytes = 0;
    }

    /// The characters without their styles.
    pub fn as_str(&self) -> &str {
        &self.string
    }

    /// About how much memory the text takes, for readers that must bound what they hold.
    pub fn held_bytes(&self) -> usize {
        self.string.len() + self.target_bytes + self.runs.capacity() * size_of::<(usize, Run)>()
    }

    /// Whether there is nothing to show.
    pub fn is_blank(&self) -> bool {
        self.string.chars().all(|c| c.is_whitespace() || c.is_ascii_control())
            && !self.runs.iter().any(|(_, kind)| matches!(kind, Run::Image(_) | Run::Note(_)))
    }

    /// Whether all words have one of these marks.
    pub fn is_all(&self, marks: Style) -> bool {
        self.runs().all(|(range, kind)| match kind {
            Run::Styled { style, .. } => style.has(marks) || self.string[range].trim().is_empty(),
            _ => true,
        })
    }

    /// Each run, with its place in [`as_str`](Self::as_str).
    pub fn runs(&self) -> impl Iterator<Item = (Range<usize>, &Run)> {
        let mut start = 0;
        self.runs.iter().map(move |(end, kind)| (std::mem::replace(&mut start, *end)..*end, kind))
    }

    /// A copy in which the text of each run is changed.
    pub fn map(&self, change: fn(&str) -> String) -> Self {
        let mut new = Self::new();
        self.runs().for_each(|(range, kind)| new.push_like(&change(&self.string[range]), kind));
        new
    }

    /// A copy in which each run of words has the style that `change` gives it, or is left out.
    pub fn restyled(&self, mut change: impl FnMut(&str, Style) -> Option<Style>) -> Self {
        let mut new = Self::new();
        for (range, kind) in self.runs() {
            let words = &self.string[range];
            let Run::Styled { style, link } = kind else {
                new.push_like(words, kind);
                continue;
            };
            if let Some(style) = change(words, *style) {
                new.push_linked(words, style, link.as_deref());
            }
        }
        new
    }

    fn push_like(&mut self, text: &str, kind: &Run) {
        match kind {
            Run::Styled { style, link } => self.push_linked(text, *style, link.as_deref()),
            _ => self.push_run(text, kind.clone()),
        }
    }

    fn push_run(&mut self, text: &str, kind: Run) {
        self.string.push_str(text);
        self.target_bytes += kind.bytes();
        self.runs.push((self.string.len(), kind));
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::styled(text, Style::PLAIN)
    }
}
