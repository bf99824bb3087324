//! Breaks a shaped paragraph into lines. Each line takes as many words as fit, and a word that is
//! wider than a whole line is broken between its characters.

use crate::line::Line;
use crate::paragraph::{Atom, Paragraph};
use std::ops::Range;

/// In points: added to a width, so that a column that is just as wide as its text holds that.
const ROUNDING: f32 = 0.01;

impl Paragraph {
    /// The widths of its longest word and of its longest line.
    pub fn widths(&self) -> (f32, f32) {
        let widest = |ranges: Vec<Range<usize>>| {
            ranges.into_iter().map(|it| self.width_of(self.trimmed(it))).fold(0.0, f32::max)
        };
        (widest(self.words().map(|(atoms, _)| atoms).collect()), widest(self.break_lines(f32::MAX)))
    }

    /// Its lines at this width. Even an empty paragraph has one.
    pub fn lines(&self, width: f32) -> Vec<Line> {
        self.break_lines(width)
            .into_iter()
            .map(|atoms| Line::new(self, self.trimmed(atoms), width))
            .collect()
    }

    fn break_lines(&self, width: f32) -> Vec<Range<usize>> {
        let width = width + ROUNDING;
        let (mut lines, mut start, mut used) = (Vec::new(), 0, 0.0);
        for (word, ends_line) in self.words() {
            let shown = self.trimmed(word.clone());
            if start < word.start && used + self.width_of(shown.clone()) > width {
                lines.push(start..word.start);
                (start, used) = (word.start, 0.0);
            }
            for at in word.clone() {
                let starts_cluster =
                    || self.atoms[at].glyph.text_range != self.atoms[at - 1].glyph.text_range;
                if at > start
                    && at < shown.end
                    && used + self.atoms[at].width > width
                    && starts_cluster()
                {
                    lines.push(start..at);
                    (start, used) = (at, 0.0);
                }
                used += self.atoms[at].width;
            }
            if ends_line {
                lines.push(start..word.end);
                (start, used) = (word.end, 0.0);
            }
        }
        if lines.is_empty() {
            lines.push(0..0);
        }
        lines
    }

    /// The atoms up to each place where a line may end, and whether it must.
    fn words(&self) -> impl Iterator<Item = (Range<usize>, bool)> {
        let mut start = 0;
        let breaks = unicode_linebreak::linebreaks(&self.text);
        // A break after a hyphen or a slash would make two words of one for whoever copies the text.
        let breaks = breaks
            .filter(|(at, _)| *at == self.text.len() || !self.text[..*at].ends_with(['-', '/']));
        breaks.map(move |(offset, kind)| {
            let atoms = self.atoms[start..].iter();
            let end = start + atoms.take_while(|it| it.glyph.text_range.start < offset).count();
            let word = std::mem::replace(&mut start, end)..end;
            (word, kind == unicode_linebreak::BreakOpportunity::Mandatory)
        })
    }

    fn trimmed(&self, atoms: Range<usize>) -> Range<usize> {
        let is_space =
            |atom: &&Atom| matches!(self.text.get(atom.glyph.text_range.clone()), Some(" " | "\n"));
        atoms.start..atoms.end - self.atoms[atoms].iter().rev().take_while(is_space).count()
    }

    fn width_of(&self, atoms: Range<usize>) -> f32 {
        self.atoms[atoms].iter().map(|atom| atom.width).sum()
    }
}
