//! From glyphs to words, spans and lines, and from those to inline text.

mod bidi;
mod check_boxes;
mod fractions;
mod inline;
mod latex;
mod lines;
mod marks;
mod operators;
pub(crate) mod script;
mod signs;
mod spacing;
mod spans;
mod stretch;
mod vocabulary;
mod words;

pub(crate) use lines::{Line, lines};
pub(crate) use spans::DRAWN_GAP;
pub(crate) use vocabulary::Vocabulary;
pub(crate) use words::slanted_text;

use crate::Page;
use crate::geometry::{Frame, Rect};
use crate::rules::Rules;
use satchel_document::Style;
use satchel_io::{Budget, Result};

/// How far type reaches above its baseline, in ems. The rest of the em is below.
const ASCENT: f32 = 0.8;
/// In ems: edges this near each other line up.
const ALIGNED: f32 = 0.25;

/// Glyphs of one style that touch. Right-to-left text is held in the order in which it is seen.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Word {
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    pub style: Style,
    pub tag: Option<u16>,
    /// Whether a space parts it from the word before. For the first of a span: whether one was drawn.
    pub is_spaced: bool,
    /// Whether its text is LaTeX: a fraction, or a sum with its limits.
    pub is_latex: bool,
    /// Whether its font has them for small letters.
    small_capitals: bool,
    link: Option<u16>,
    text: (u32, u32),
}

impl Word {
    #[inline]
    pub fn text_bytes(&self) -> usize {
        (self.text.1 - self.text.0) as usize
    }

    fn rect(&self) -> Rect {
        let top = self.baseline - ASCENT * self.size;
        Rect { left: self.left, top, right: self.right, bottom: top + self.size }
    }
}

/// Words on one baseline with no wide gap between them: a line of a column, or of a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub rect: Rect,
    pub baseline: f32,
    pub size: f32,
    /// Its place in the order in which the page is drawn.
    pub order: u32,
    pub tag: Option<u16>,
    /// Whether a row of dots leads from it to the next.
    pub has_leader: bool,
    words: (u32, u32),
}

impl Span {
    pub fn is(&self, other: &Self) -> bool {
        self.words == other.words
    }

    /// What it costs to look at each of its words.
    pub fn work(&self) -> u64 {
        10 + u64::from(self.words.1 - self.words.0)
    }

    /// Whether two spans have the same left edge, right edge or middle.
    pub fn lines_up_with(&self, other: &Self) -> bool {
        let (one, other) = (self.rect, other.rect);
        let offsets =
            [one.left - other.left, one.right - other.right, one.center_x() - other.center_x()];
        offsets.iter().any(|offset| offset.abs() < ALIGNED * self.size)
    }
}

/// The words of one page. Its buffers serve every page in turn.
#[derive(Default)]
pub(crate) struct Sheet {
    text: String,
    words: Vec<Word>,
    /// The words of one frame in drawing order, before they are sorted into spans.
    drawn: Vec<Word>,
    stretch: Box<stretch::Stretch>,
    has_right_to_left: bool,
    /// Whether there may be a fraction or a big operator.
    has_maths: bool,
    has_hangul: bool,
    /// Whether a space is drawn at the end of a Korean line that breaks between words.
    ends_lines_spaced: bool,
}

impl Sheet {
    pub fn clear(&mut self) {
        self.text.clear();
        self.words.clear();
        (self.has_right_to_left, self.has_maths, self.has_hangul) = (false, false, false);
        self.ends_lines_spaced = false;
    }

    /// Reads the text that is upright in `frame`, and mirrors the frame if it runs right to left.
    /// The main frame gets the form fields too. Rules that turn out to be text leave `rules`.
    pub fn read(
        &mut self,
        page: &Page,
        frame: &mut Frame,
        rules: &mut Rules,
        is_main: bool,
        budget: &Budget,
    ) -> Result<Vec<Span>> {
        let start = self.text.len();
        budget.spend(4 * page.glyph_count() as u64)?;
        self.read_words(page, *frame, &rules.level, budget)?;
        self.close_up_letters();
        if is_main {
            self.read_fields(page, *frame, budget)?;
            self.read_check_boxes(page, *frame, rules, budget)?;
            self.read_fractions(&mut rules.level, budget)?;
            self.read_operators(budget)?;
            self.read_bullets(page, *frame, budget)?;
        }
        self.read_links(page, *frame, budget)?;
        let wraps = |pair: &&[Word]| {
            pair[1].is_spaced && pair[1].baseline > pair[0].baseline + pair[0].size
        };
        self.ends_lines_spaced |=
            self.has_hangul && self.drawn.windows(2).filter(wraps).nth(2).is_some();
        let mut spans = self.gather_spans();
        if self.has_right_to_left && script::is_mostly_right_to_left(&self.text[start..]) {
            frame.is_mirrored = true;
            spans.iter_mut().for_each(|span| self.mirror(span));
        }
        Ok(spans)
    }

    #[inline(always)]
    pub fn words(&self, span: &Span) -> &[Word] {
        &self.words[span.words.0 as usize..span.words.1 as usize]
    }

    pub fn text(&self, word: &Word) -> &str {
        &self.text[word.text.0 as usize..word.text.1 as usize]
    }

    /// Quicker than [`text`](Self::text), for ruling a word out.
    #[inline]
    fn first_byte(&self, word: &Word) -> u8 {
        let first = self.text.as_bytes().get(word.text.0 as usize);
        first.copied().filter(|_| word.text_bytes() > 0).unwrap_or(0)
    }

    #[inline]
    pub fn last_byte(&self, word: &Word) -> u8 {
        let last = self.text.as_bytes().get((word.text.1 as usize).wrapping_sub(1));
        last.copied().filter(|_| word.text_bytes() > 0).unwrap_or(0)
    }

    /// About how many bytes it takes with its spaces, at a glance.
    pub fn rough_bytes(&self, span: &Span) -> usize {
        /// Words that were drawn apart may have much of the page between them.
        const MAX_WORD_BYTES: usize = 24;
        let words = self.words(span);
        let length = |(first, last): (&Word, &Word)| last.text.1.saturating_sub(first.text.0);
        let length = words.first().zip(words.last()).map_or(0, length) as usize;
        length.min(MAX_WORD_BYTES * words.len()) + 1
    }

    pub fn first_char(&self, span: &Span) -> Option<char> {
        self.words(span).iter().find_map(|word| self.text(word).chars().next())
    }

    pub fn last_char(&self, span: &Span) -> Option<char> {
        self.words(span).iter().rev().find_map(|word| self.text(word).chars().next_back())
    }

    /// The characters of a span, without its spaces.
    pub fn chars(&self, span: &Span) -> impl DoubleEndedIterator<Item = char> + Clone {
        self.words(span).iter().flat_map(|word| self.text(word).chars())
    }

    /// How many of the words, from the first, are alike and already stand in the sheet's text with a
    /// space between them; and that text.
    #[inline(never)]
    fn phrase(&self, words: &[Word]) -> (usize, &str) {
        let Word { style, link, is_latex, text: (start, mut end), .. } = words[0];
        let goes_on = |next: &&Word| {
            let is_alike = next.style == style && next.link == link && !(is_latex || next.is_latex);
            let goes_on = next.text.0 == end + 1
                && next.is_spaced
                && is_alike
                && self.text.as_bytes()[end as usize] == b' ';
            end = if goes_on { next.text.1 } else { end };
            goes_on
        };
        let more = words[1..].iter().take_while(goes_on).count();
        (1 + more, &self.text[start as usize..end as usize])
    }

    /// The text of spans without styles, for recognising it.
    pub fn plain(&self, spans: &[Span]) -> String {
        let mut plain = String::new();
        for (index, word) in spans.iter().flat_map(|span| self.words(span).iter().enumerate()) {
            if (index == 0 || word.is_spaced) && !plain.is_empty() {
                plain.push(' ');
            }
            plain.push_str(self.text(word));
        }
        plain
    }

    /// The share of the spans' width that is set in a style.
    pub fn share_in(&self, spans: &[Span], style: Style) -> f32 {
        if !spans.iter().any(|span| self.words(span).iter().any(|word| word.style.has(style))) {
            return 0.0;
        }
        let (mut styled, mut all) = (0.0, f32::MIN_POSITIVE);
        for span in spans {
            for word in self.words(span) {
                all += word.right - word.left;
                styled += if word.style.has(style) { word.right - word.left } else { 0.0 };
            }
        }
        styled / all
    }

    /// Whether a span is a figure, such as `-1,200.5`, `(3%)` or `$ 12`.
    pub fn is_figure(&self, span: &Span) -> bool {
        let words = self.words(span).iter().filter(|word| !word.style.has(Style::SUPERSCRIPT));
        words.clone().next().is_some_and(|first| !self.first_byte(first).is_ascii_alphabetic())
            && script::is_figure(words.flat_map(|word| self.text(word).chars()))
    }

    /// Whether a span is a figure with decimals or thousands, which no year or counter has.
    pub fn is_amount(&self, span: &Span) -> bool {
        self.is_figure(span) && self.chars(span).rev().skip(1).any(|c| c == '.' || c == ',')
    }

    /// Whether a span is a currency sign, which accounts set at the far side of its figure's cell.
    pub fn is_sign(&self, span: &Span) -> bool {
        self.chars(span).map(script::is_currency).eq([true])
    }

    /// Whether a span starts as only the middle of a sentence does.
    pub fn starts_lowercase(&self, span: &Span) -> bool {
        self.first_char(span).is_some_and(char::is_lowercase)
    }

    /// By its font, or since it starts with a capital and goes on with that word in smaller type.
    pub fn is_in_small_capitals(&self, line: &Line) -> bool {
        /// Their size, as a share of that of the full capitals.
        const SIZES: std::ops::Range<f32> = 0.6..0.88;
        let is_start = |pair: &[Word]| {
            self.text(&pair[0]).chars().map(char::is_uppercase).eq([true])
                && !pair[1].is_spaced
                && SIZES.contains(&(pair[1].size / pair[0].size))
                && !pair[1].style.has(Style::SUPERSCRIPT | Style::SUBSCRIPT)
                && self.text(&pair[1]).chars().take(2).map(char::is_alphabetic).eq([true; 2])
        };
        let words = self.words(line.main);
        if words.iter().all(|word| word.small_capitals) {
            return true;
        }
        // A number may come first.
        words.windows(2).take(3).any(is_start)
            && words.iter().all(|word| {
                word.size < SIZES.end * line.size() || !self.text(word).contains(char::is_lowercase)
            })
    }

    /// Whether a line is a rule that is typed with dashes or the like.
    #[inline]
    pub fn is_divider(&self, line: &Line) -> bool {
        let first = self.words(line.first()).first();
        !first.is_some_and(|word| self.first_byte(word).is_ascii_alphanumeric())
            && self.is_all_dashes(line)
    }

    #[inline(never)]
    fn is_all_dashes(&self, line: &Line) -> bool {
        let mut chars = line.spans.iter().flat_map(|span| self.chars(span));
        chars.clone().all(|c| "-=_*+─━═".contains(c)) && chars.nth(11).is_some()
    }

    /// Takes the code style off every word, for a document that is typed all through.
    pub fn forget_code(&mut self) {
        self.words.iter_mut().for_each(|word| word.style = word.style.with(Style::CODE, false));
    }

    /// Moves a span of turned text to `rect` of another frame, as if it were upright there.
    pub fn transplant(&mut self, span: Span, rect: Rect) -> Span {
        for word in &mut self.words[span.words.0 as usize..span.words.1 as usize] {
            (word.left, word.right) = (rect.left, rect.right);
        }
        let top = rect.center_y() - span.size / 2.0;
        let rect = Rect { top, bottom: top + span.size, ..rect };
        Span { rect, baseline: top + ASCENT * span.size, ..span }
    }

    fn push_text(&mut self, text: &str) {
        self.has_right_to_left |= script::push_glyph_text(&mut self.text, text);
        self.has_maths |= text.contains(latex::BIG_OPERATORS);
        self.has_hangul |= text.contains(script::is_hangul);
    }

    fn mirror(&mut self, span: &mut Span) {
        (span.rect.left, span.rect.right) = (-span.rect.right, -span.rect.left);
        let words = &mut self.words[span.words.0 as usize..span.words.1 as usize];
        words.reverse();
        let mut is_spaced = true;
        for word in words {
            (word.left, word.right) = (-word.right, -word.left);
            std::mem::swap(&mut word.is_spaced, &mut is_spaced);
        }
    }
}
