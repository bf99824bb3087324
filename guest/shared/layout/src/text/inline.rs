//! Writes lines as inline text.

use super::{Span, Word, bidi, script};
use crate::scene::Scene;
use satchel_document::{Style, Text};

/// In ems: spans that are nearer have no space between them.
const TOUCHING: f32 = 0.1;

impl Scene<'_> {
    /// Appends spans that stand side by side, without the styles in `muted`.
    pub fn write_line(&self, spans: &[Span], muted: Style, out: &mut Text) {
        let opens_spaced = |index: usize| {
            let touches = |before: &Span| {
                (spans[index].rect.left - before.rect.right).abs() < TOUCHING * spans[index].size
            };
            index.checked_sub(1).is_some_and(|before| !touches(&spans[before]))
        };
        if self.sheet.has_right_to_left {
            let words = spans.iter().enumerate().flat_map(|(index, span)| {
                let words = self.sheet.words(span).iter().enumerate();
                words.map(move |(at, word)| {
                    (word, if at == 0 { opens_spaced(index) } else { word.is_spaced })
                })
            });
            return self.write_reordered(words.collect(), muted, out);
        }
        let mut before: Option<&Word> = None;
        for (index, span) in spans.iter().enumerate() {
            let (mut words, mut is_spaced) = (self.sheet.words(span), opens_spaced(index));
            while let [word, ..] = words {
                if let Some(before) = before.replace(word).filter(|_| is_spaced) {
                    let is_alike = (before.style, before.link) == (word.style, word.link);
                    self.write(" ", &if is_alike { *word } else { Word::default() }, muted, out);
                }
                let (count, text) = self.sheet.phrase(words);
                if word.is_latex && !word.style.has(Style::HIDDEN) {
                    out.push_math(text);
                } else {
                    self.write(text, word, muted, out);
                }
                words = &words[count..];
                is_spaced = words.first().is_some_and(|next| next.is_spaced);
            }
        }
    }

    /// Appends a line that the one `above` it runs on into.
    pub fn write_wrapped(&self, above: &[Span], spans: &[Span], muted: Style, out: &mut Text) {
        let Some(word) = spans.first().and_then(|span| self.sheet.words(span).first()) else {
            return;
        };
        let before = above.last().and_then(|span| self.sheet.words(span).last());
        let code_before = before.filter(|before| {
            word.style.has(Style::CODE) && (before.style, before.link) == (word.style, word.link)
        });
        // Long names and paths in code are broken behind these signs.
        let is_one_name = code_before.is_some_and(|before| {
            let head = self.sheet.text(before).strip_suffix(['_', '/']);
            head.is_some_and(|head| head.ends_with(char::is_alphanumeric))
        });
        let is_one_word = out.as_str().ends_with(script::is_hangul)
            && self.sheet.ends_lines_spaced
            && !word.is_spaced;
        if !is_one_name && !is_one_word && self.vocabulary.close_line(out, self.sheet.text(word)) {
            let style = word.style.with(Style::SUPERSCRIPT, false);
            let style = style.with(Style::CODE, code_before.is_some());
            self.write(" ", &Word { style, ..*word }, muted, out);
        }
        self.write_line(spans, muted, out);
    }

    fn write_reordered(&self, mut words: Vec<(&Word, bool)>, muted: Style, out: &mut Text) {
        let is_mirrored = self.frame.is_mirrored;
        if is_mirrored {
            words.reverse();
        }
        let mut seen = Vec::new();
        for (word, is_spaced) in words {
            let space = is_spaced.then_some((' ', word));
            seen.extend(space.filter(|_| !is_mirrored));
            seen.extend(self.sheet.text(word).chars().map(|c| (c, word)));
            seen.extend(space.filter(|_| is_mirrored));
        }
        let has_right_to_left = seen.iter().any(|(c, _)| script::is_right_to_left(*c));
        if has_right_to_left {
            let text: String = seen.iter().map(|(c, _)| c).collect();
            seen = bidi::to_logical(&seen, is_mirrored || script::is_mostly_right_to_left(&text));
        }
        for (c, word) in seen {
            self.write(c.encode_utf8(&mut [0; 4]), word, muted, out);
        }
    }

    fn write(&self, text: &str, word: &Word, muted: Style, out: &mut Text) {
        let link = word.link.and_then(|index| self.page.links.get(usize::from(index)));
        let style = word.style.with(muted, false);
        out.push_linked(text, style, link.map(|link| link.target.as_str()));
    }
}
