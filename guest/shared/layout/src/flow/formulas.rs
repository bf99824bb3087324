//! Formulas that are displayed on lines of their own: set in from the column's edge, with a
//! relation, variables and hardly a word.

use super::Flow;
use crate::text::SCRIPT_SIZE;
use crate::text::{Line, Word};
use satchel_document::{Block, Role, Style};

const RELATIONS: [char; 14] =
    ['=', '≤', '≥', '<', '>', '≈', '≡', '≠', '∼', '∝', '∈', '⊂', '→', '≃'];
/// These show a sentence, or what an OCR program has made of a drawing.
const PROSE_SIGNS: [char; 5] = ['“', '‘', '"', '?', '@'];
/// A superscript or subscript that is set very high or low counts as a line of its own, so a
/// formula may have one above its main line and one below.
const MAX_LINES: usize = 3;
/// No line holds more.
const MAX_WORDS: usize = 300;
/// In ems: its least distance from the column's edge.
const MIN_INSET: f32 = 1.5;
/// In ems: how far the baseline of such a script is from that of its line.
const MAX_SHIFT: f32 = 0.9;
/// At most one in so many of its words is a word of a language.
const WORDS_PER_PLAIN: usize = 6;

impl Flow<'_> {
    /// The formula that `lines` start with, and how many of them it takes.
    pub(super) fn formula(&self, lines: &[Line]) -> Option<(Block, usize)> {
        let sheet = self.scene.sheet;
        let is_inset = |line: &&Line| line.rect.left > self.column.left + MIN_INSET * self.body;
        let near = || lines.iter().take(MAX_LINES).take_while(is_inset);
        let (at, main) =
            near().enumerate().find(|(_, line)| line.size() > SCRIPT_SIZE * self.body)?;
        let is_part = |(index, line): &(usize, &Line)| {
            *index == at
                || (line.size() < SCRIPT_SIZE * main.size()
                    && (line.baseline() - main.baseline()).abs() < MAX_SHIFT * main.size())
        };
        let count = near().enumerate().take_while(is_part).count();
        let is_relation = |word: &Word| word.is_latex || sheet.text(word).contains(RELATIONS);
        let is_variable = |word: &Word| word.is_latex || word.style.has(Style::ITALIC);
        let is_marked = |word: &Word| word.style.has(Style::CODE | Style::STANDING | Style::STRIKE);
        let spans = || lines[..count].iter().flat_map(|line| line.spans);
        if count <= at || !spans().any(|span| sheet.words(span).iter().any(is_variable)) {
            return None;
        }
        let words: Vec<Word> = spans().flat_map(|span| sheet.words(span)).copied().collect();
        let is_formula = words.len() <= MAX_WORDS
            && words.iter().any(is_relation)
            && !words.iter().any(is_marked)
            && !words.first().is_some_and(|it| {
                sheet.is_plain_word(it) && sheet.text(it).starts_with(char::is_lowercase)
            })
            && is_whole(&words.iter().map(|word| sheet.text(word)).collect::<String>())
            && !words.iter().any(|word| sheet.text(word).contains(PROSE_SIGNS))
            && words.iter().filter(|it| sheet.is_plain_word(it)).count() * WORDS_PER_PLAIN
                <= words.len();
        is_formula
            .then(|| (Block::Paragraph(Role::Math, sheet.latex(words).as_str().into()), count))
    }
}

/// A formula that is too tall to be one line falls into pieces, and a piece must not pass for it.
fn is_whole(text: &str) -> bool {
    text.matches(['(', '[']).count() == text.matches([')', ']']).count()
        && !text.ends_with(RELATIONS)
}
