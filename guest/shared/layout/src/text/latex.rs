//! Writes the words of a formula as LaTeX. Those in the largest type make the line, and each smaller
//! one is a script of the word before it.

use super::SCRIPT_SIZE;
use super::{Sheet, Word};
use crate::geometry::sort_by;
use crate::statistics::quantile;
use satchel_document::{Style, latex};

/// In ems: a script that is raised by less is a subscript.
const MIN_RISE: f32 = 0.1;
/// In ems: a gap from which on a space is written.
const SPACE: f32 = 0.15;
/// A run of so many upright letters is a word, and no product of variables.
const MIN_WORD_LETTERS: usize = 3;
/// Several times what the longest fraction takes.
const MAX_BYTES: usize = 1000;
pub(super) const BIG_OPERATORS: [char; 8] = ['∑', '∏', '∫', '∬', '∮', '⋃', '⋂', '∐'];

impl Sheet {
    pub(super) fn is_big_operator(&self, word: &Word) -> bool {
        word.text_bytes() == '∑'.len_utf8() && self.text(word).starts_with(BIG_OPERATORS)
    }

    /// Whether the words are few enough to be made one formula. Formulas nest, and each level
    /// copies the text of those inside it, so their length must be bounded.
    pub(super) fn fit_in_formula<'a>(&self, words: impl IntoIterator<Item = &'a Word>) -> bool {
        words.into_iter().map(|word| self.text(word).len()).sum::<usize>() <= MAX_BYTES
    }

    /// Whether it is a word of a language, and no variable or function such as `sin`.
    pub fn is_plain_word(&self, word: &Word) -> bool {
        let letters = self.text(word).trim_matches(|c: char| !c.is_alphabetic());
        !word.is_latex
            && !word.style.has(Style::SUPERSCRIPT | Style::SUBSCRIPT)
            && letters.chars().count() >= MIN_WORD_LETTERS
            && letters.chars().all(char::is_alphabetic)
            && !latex::is_function(letters)
    }

    pub fn latex(&self, mut words: Vec<Word>) -> String {
        sort_by(&mut words, |word| word.left);
        // Signs may come from a font of another size.
        let has_letters = |word: &&Word| self.text(word).contains(char::is_alphanumeric);
        let lettered = words.iter().filter(has_letters).filter(|word| !word.is_latex);
        let em = lettered.clone().map(|word| word.size).fold(0.0, f32::max);
        let is_script = |word: &Word| word.size < SCRIPT_SIZE * em && !word.is_latex;
        let on_line = lettered.filter(|word| !is_script(word));
        let baseline = quantile(on_line.map(|word| word.baseline), 0.5).unwrap_or(0.0);
        let (mut out, mut right) = (String::new(), f32::MAX);
        // A phrase has spaces of its own, which LaTeX keeps only within one `\text`.
        let is_text = |word: &Word| {
            !word.is_latex
                && !word.style.has(Style::ITALIC)
                && !is_script(word)
                && self.text(word).chars().all(char::is_alphabetic)
        };
        let mut atoms = words.chunk_by(|_, next| is_script(next)).peekable();
        while let Some(atom) = atoms.next() {
            if let [first] = atom
                && is_text(first)
                && self.is_plain_word(first)
            {
                let mut phrase =
                    String::from(if out.is_empty() { "" } else { " " }) + self.text(first);
                while let Some([next]) = atoms.next_if(|atom| matches!(atom, [it] if is_text(it))) {
                    phrase.extend([" ", self.text(next)]);
                }
                phrase.extend(atoms.peek().map(|_| ' '));
                out += &latex::text(&phrase);
                right = f32::MAX;
                continue;
            }
            let (word, scripts) = (&atom[0], atom[1..].iter());
            let (above, below) = scripts.partition(|it| baseline - it.baseline > MIN_RISE * em);
            out.extend((word.left - right > SPACE * em).then_some(' '));
            latex::append(&mut out, &self.with_scripts(word, below, above));
            right = atom.iter().map(|it| it.right).fold(f32::MIN, f32::max);
        }
        out
    }

    pub(super) fn with_scripts(&self, word: &Word, below: Vec<Word>, above: Vec<Word>) -> String {
        let base = match self.text(word) {
            text if word.is_latex => text.into(),
            text if self.is_plain_word(word) && !word.style.has(Style::ITALIC) => latex::text(text),
            text => match text.char_indices().next_back() {
                Some((at, '\u{300}'..='\u{30c}')) => {
                    latex::over(&latex::symbols(&text[..at]), &text[at..])
                }
                _ => latex::symbols(text),
            },
        };
        base + &latex::scripts(&self.latex(below), &self.latex(above))
    }
}
