//! Renders the text of one block or cell.

use crate::emphasis::{self, MARKS};
use crate::escape::{
    block_opener, has_controls, is_markup, longest_backticks, plain_length, without_controls,
};
use crate::link::{is_unsafe_target, link_target};
use satchel_document::{Run, Style, Text};
use std::ops::Range;

/// Where the text stands, which decides what is markup and how a line breaks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place<'a> {
    /// Lines after the first start with this prefix.
    Block(&'a str),
    Heading,
    Cell,
    /// One line that may end up anywhere, a link's text included.
    Label,
}

/// White space that is pending, and is written only if something follows it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    None,
    Space,
    Break,
}

const SCRIPTS: [(Style, &str, &str); 2] =
    [(Style::SUPERSCRIPT, "<sup>", "</sup>"), (Style::SUBSCRIPT, "<sub>", "</sub>")];
/// The tags for hidden text and tracked changes, the outermost first. Unlike emphasis, they stay
/// open from one run to the next.
const STANDING_TAGS: [(Style, &str, &str); 3] = [
    (Style::HIDDEN, "<hidden>", "</hidden>"),
    (Style::INSERTED, "<ins>", "</ins>"),
    (Style::DELETED, "<del>", "</del>"),
];

pub(crate) struct Inline<'a> {
    out: &'a mut String,
    place: Place<'a>,
    start: usize,
    line_start: usize,
    gap: Gap,
    in_link: bool,
    /// Those of the [`STANDING_TAGS`] that are open.
    standing: Style,
}

impl<'a> Inline<'a> {
    pub fn new(out: &'a mut String, place: Place<'a>) -> Self {
        let (start, gap, standing) = (out.len(), Gap::None, Style::PLAIN);
        Self { start, line_start: start, out, place, gap, in_link: false, standing }
    }

    pub fn plain(mut self, text: &str) {
        if has_controls(text) {
            return self.plain(&without_controls(text));
        }
        self.words(text, 0..text.len());
        self.end_line();
    }

    pub fn text(mut self, text: &Text) {
        let string = text.as_str();
        if has_controls(string) {
            return self.text(&text.map(without_controls));
        }
        let mut open_link = None;
        for (range, kind) in text.runs() {
            let link = match kind {
                Run::Styled { link, .. } => link.as_deref(),
                _ => None,
            };
            if open_link != link || !matches!(kind, Run::Styled { .. }) {
                self.close_standing();
                self.close_link(open_link.take());
            }
            let is_blank = || string[range.clone()].trim_start().is_empty();
            if open_link.is_none() && link.is_some_and(|url| !is_unsafe_target(url) && !is_blank())
            {
                self.note_gap(leading_space(&string[range.clone()]));
                self.open_link("[");
                open_link = link;
            }
            match kind {
                Run::Styled { style, .. } => self.styled(string, range, *style),
                Run::Image(target) => self.image(&string[range], target),
                Run::Math => self.literal(&string[range].replace('<', "< "), "$"),
                Run::Note(label) => {
                    self.write_gap();
                    let opens_line = self.out.len() == self.line_start;
                    self.out.push_str(&note_reference(label));
                    // Without a space, a `(` would make the reference a link, and a `:` would make
                    // it the note itself.
                    let next = string.as_bytes().get(range.end);
                    if next == Some(&b'(') || (opens_line && next == Some(&b':')) {
                        self.gap = Gap::Space;
                    }
                }
            }
        }
        self.close_standing();
        self.close_link(open_link);
        self.end_line();
    }

    fn styled(&mut self, string: &str, range: Range<usize>, style: Style) {
        let style = style.with(Style::BOLD, style.has(Style::BOLD) && self.place != Place::Heading);
        let run = &string[range.clone()];
        if style & Style::STANDING != self.standing && !run.trim_start().is_empty() {
            self.close_standing();
            self.note_gap(leading_space(run));
            self.open_standing(style);
            let start = range.start + leading_space(run).len();
            return self.styled(string, start..range.end, style);
        }
        let style = style.with(Style::STANDING, false);
        // Inside a link, `]:` would turn the line into a link definition. A code span cannot escape
        // it, so the run is written as plain text.
        let style = if self.in_link && run.contains("]:") { Style::PLAIN } else { style };
        if style == Style::PLAIN {
            return self.words(string, range);
        }
        // Marks must touch their words, so the white space at both ends stays outside.
        let (lead, core) = (leading_space(run), run.trim());
        self.note_gap(lead);
        if core.is_empty() {
            return;
        }
        let start = range.start + lead.len();
        let core = start..start + core.len();
        self.write_gap();
        match SCRIPTS.iter().find(|(script, ..)| style.has(*script)) {
            Some((_, open, close)) => {
                self.out.push_str(open);
                self.emphasised(string, core.clone(), style, None);
                self.out.push_str(close);
            }
            None => self.emphasised(string, core.clone(), style, string[core.end..].chars().next()),
        }
        self.note_gap(&string[core.end..range.end]);
    }

    fn open_standing(&mut self, style: Style) {
        self.write_gap();
        self.standing = style & Style::STANDING;
        self.out
            .extend(STANDING_TAGS.iter().filter(|it| style.has(it.0)).map(|(_, open, _)| *open));
    }

    fn close_standing(&mut self) {
        let open = std::mem::take(&mut self.standing);
        self.out.extend(
            STANDING_TAGS.iter().rev().filter(|it| open.has(it.0)).map(|(.., close)| *close),
        );
    }

    fn emphasised(&mut self, string: &str, range: Range<usize>, style: Style, after: Option<char>) {
        let before = self.out[self.line_start..].chars().next_back();
        let placed = emphasis::place(&string[range.clone()], style, before, after);
        // Bold and italics may be dropped where their marks cannot stand. A strike changes the
        // meaning, so it falls back to a tag.
        let is_whole = placed.as_ref().is_some_and(|(inner, _)| inner.len() == range.len());
        if style.has(Style::STRIKE) && !is_whole {
            self.out.push_str("<del>");
            self.emphasised(string, range, style.with(Style::STRIKE, false), Some('<'));
            return self.out.push_str("</del>");
        }
        let (inner, shown) = placed.unwrap_or((0..range.len(), Style::PLAIN));
        let inner = range.start + inner.start..range.start + inner.end;
        let marks = MARKS.iter().filter(|(mark, _)| shown.has(*mark)).map(|(_, mark)| *mark);
        self.words(string, range.start..inner.start);
        self.write_gap();
        self.out.extend(marks.clone());
        if style.has(Style::CODE) {
            let code = &string[inner.clone()];
            self.literal(code, &"`".repeat(longest_backticks(code) + 1));
        } else {
            self.words(string, inner.clone());
        }
        self.out.extend(marks.rev());
        self.words(string, inner.end..range.end);
    }

    /// Code or LaTeX, in which a backslash escapes nothing but a table's bar.
    fn literal(&mut self, text: &str, fence: &str) {
        let text = text.trim();
        if text.is_empty() {
            return;
        }
        self.write_gap();
        if self.out.len() > self.line_start && self.out.ends_with(['`', '\\']) {
            self.out.push(' ');
        }
        let padding = if fence.len() > 1 { " " } else { "" };
        self.out.extend([fence, padding]);
        let is_special =
            |byte: u8| byte.is_ascii_control() || (byte == b'|' && self.place == Place::Cell);
        let mut rest = text;
        while let Some(at) = rest.bytes().position(is_special) {
            self.out.extend([&rest[..at], if rest.as_bytes()[at] == b'|' { "\\|" } else { " " }]);
            rest = &rest[at + 1..];
        }
        self.out.push_str(rest);
        self.out.extend([padding, fence]);
    }

    fn image(&mut self, description: &str, target: &str) {
        if is_unsafe_target(target) {
            return self.words(description, 0..description.len());
        }
        self.open_link("![");
        Inline::new(self.out, Place::Label).plain(description);
        self.close_link(Some(target));
    }

    fn open_link(&mut self, opener: &str) {
        self.write_gap();
        let line = &self.out[self.line_start..];
        if line.ends_with('!') && !line.ends_with("<\\!") {
            self.out.insert(self.out.len() - 1, '\\');
        }
        self.out.push_str(opener);
        self.in_link = true;
    }

    fn close_link(&mut self, target: Option<&str>) {
        if let Some(target) = target {
            self.out.extend(["](", &link_target(target), ")"]);
            self.in_link = false;
        }
    }

    /// Writes `range` of `text`. The bytes around it count in deciding what is markup.
    fn words(&mut self, text: &str, range: Range<usize>) {
        let bytes = text.as_bytes();
        let mut at = range.start;
        while at < range.end {
            let start = at;
            at += plain_length(&bytes[at..range.end]);
            if at > start {
                self.write_gap();
                self.out.push_str(&text[start..at]);
            }
            if at < range.end {
                self.special(bytes, at, &range);
                at += 1;
            }
        }
    }

    fn special(&mut self, bytes: &[u8], at: usize, run: &Range<usize>) {
        let byte = bytes[at];
        let is_escaped = match byte {
            b'\n' | b'\r' | 0x0b | 0x0c => return self.gap = Gap::Break,
            b' ' | b'\t' => return self.gap = self.gap.max(Gap::Space),
            b'|' => matches!(self.place, Place::Cell | Place::Label),
            b'*' if self.place == Place::Label => true,
            b'[' | b']' if self.in_link || self.place == Place::Label => true,
            // At a run's edge, the neighbour may be a mark of ours.
            b'\\' | b'*' | b'_' | b'~' if at == run.start || at + 1 == run.end => true,
            _ => is_markup(bytes, at),
        };
        self.write_gap();
        if is_escaped {
            self.out.push('\\');
        }
        self.out.push(char::from(byte));
    }

    fn note_gap(&mut self, space: &str) {
        if !space.is_empty() {
            self.gap = self.gap.max(if space.contains('\n') { Gap::Break } else { Gap::Space });
        }
    }

    #[inline]
    fn write_gap(&mut self) {
        let gap = std::mem::replace(&mut self.gap, Gap::None);
        if gap == Gap::None || self.out.len() == self.start {
            return;
        }
        match (gap, self.place) {
            _ if self.in_link && self.out.ends_with('[') => {}
            (Gap::Break, Place::Cell) => self.out.push_str("<br>"),
            (Gap::Break, Place::Block(prefix)) => {
                self.end_line();
                self.out.extend(["  \n", prefix]);
                self.line_start = self.out.len();
            }
            _ => self.out.push(' '),
        }
    }

    /// Keeps the finished line from opening a block, or from closing its heading.
    fn end_line(&mut self) {
        let line = &self.out[self.line_start..];
        let at = match self.place {
            Place::Cell => None,
            Place::Heading => {
                let open = line.trim_end_matches('#');
                (open.len() < line.len() && (open.is_empty() || open.ends_with(' ')))
                    .then_some(open.len())
            }
            Place::Block(_) | Place::Label => block_opener(line.as_bytes()),
        };
        if let Some(at) = at {
            self.out.insert(self.line_start + at, '\\');
        }
    }
}

fn leading_space(text: &str) -> &str {
    &text[..text.len() - text.trim_start().len()]
}

pub(crate) fn note_reference(label: &str) -> String {
    format!("[^{}]", label.replace(|c: char| !c.is_alphanumeric(), "-"))
}
