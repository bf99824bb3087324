//! Character styles that inherit from one another.

use satchel_document::Style;

const MARKS: [Style; 7] = [
    Style::BOLD,
    Style::ITALIC,
    Style::STRIKE,
    Style::CODE,
    Style::SUPERSCRIPT,
    Style::SUBSCRIPT,
    Style::HIDDEN,
];

/// Half points by which a run is raised or lowered to be a script. Less only lines text up.
const SCRIPT_OFFSET: i32 = 6;

/// Marks that are on, off, or left to the parent.
#[derive(Clone, Copy, Default)]
pub struct Emphasis {
    pub style: Style,
    /// The marks that were set, on or off. The others are left to the parent.
    decided: Style,
}

impl Emphasis {
    /// What a well-known character style stands for.
    pub fn of_style(name: &str) -> Self {
        let code = ["Verbatim Char", "HTML Code", "Inline Code", "Source_20_Text", "Source_Text"];
        let style = Style::PLAIN.with(Style::CODE, code.contains(&name));
        Self { style, decided: style }
    }

    pub fn set(&mut self, mark: Style, is_on: bool) {
        self.style = self.style.with(mark, is_on);
        self.decided = self.decided | mark;
    }

    /// The script that a run is if it is raised by so many half points.
    pub fn of_offset(half_points: i32) -> Style {
        Style::PLAIN
            .with(Style::SUPERSCRIPT, half_points >= SCRIPT_OFFSET)
            .with(Style::SUBSCRIPT, half_points <= -SCRIPT_OFFSET)
    }

    pub fn inherit(&mut self, parent: Self) {
        self.inherit_marks(parent, &MARKS);
    }

    /// Inherits from a paragraph's style only the marks that change what the text says. Its bold or
    /// italic is decoration, and not emphasis.
    pub fn inherit_meaning(&mut self, paragraph: Self) {
        self.inherit_marks(paragraph, &[Style::STRIKE, Style::HIDDEN]);
    }

    fn inherit_marks(&mut self, parent: Self, marks: &[Style]) {
        for &mark in marks {
            if parent.decided.has(mark) && !self.decided.has(mark) {
                self.set(mark, parent.style.has(mark));
            }
        }
    }
}
