//! Character styles that inherit from one another.

use satchel_document::Style;

const MARKS: [Style; 6] =
    [Style::BOLD, Style::ITALIC, Style::STRIKE, Style::CODE, Style::SUPERSCRIPT, Style::SUBSCRIPT];

/// Marks that are on, off, or left to the parent.
#[derive(Clone, Copy, Default)]
pub struct Emphasis {
    pub style: Style,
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

    pub fn inherit(&mut self, parent: Self) {
        for mark in MARKS {
            if parent.decided.has(mark) && !self.decided.has(mark) {
                self.set(mark, parent.style.has(mark));
            }
        }
    }
}
