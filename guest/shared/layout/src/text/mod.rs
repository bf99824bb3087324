//! From glyphs to words, spans and lines, and from those to inline text.

mod bidi;
mod bullets;
mod check_boxes;
mod classify;
mod fields;
mod fractions;
mod inline;
mod latex;
mod lines;
mod links;
mod operators;
mod runs;
pub(crate) mod script;
mod signs;
mod spacing;
mod spans;
mod stretch;
mod strikes;
mod tracking;
mod vocabulary;
mod words;

pub(crate) use lines::{Line, lines};
pub(crate) use spans::DRAWN_GAP;
pub(crate) use vocabulary::Vocabulary;
pub(crate) use words::slanted_text;

use crate::Page;
use crate::frame::Frame;
use crate::geometry::Rect;
use crate::rules::Rules;
use satchel_document::Style;
use satchel_io::{Budget, Result};

/// How far type reaches above its baseline, in ems. The rest of the em is below.
const ASCENT: f32 = 0.8;
/// In ems: edges this near each other line up.
const ALIGNED: f32 = 0.25;
/// Superscripts and subscripts are set at about 70% of their line's size, and so below this share.
pub(crate) const SCRIPT_SIZE: f32 = 0.88;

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
    /// Whether its font draws small letters as small capitals.
    small_capitals: bool,
    /// An index into the page's links.
    link: Option<u16>,
    /// Where its text starts and ends in the sheet's.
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
    /// Where its words start and end among the sheet's.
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
        self.read_words(page, *frame, &rules.horizontal, budget)?;
        self.close_up_letters();
        if is_main {
            self.read_fields(page, *frame, budget)?;
            self.read_check_boxes(page, *frame, rules, budget)?;
            self.read_fractions(&mut rules.horizontal, budget)?;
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

    /// A quick estimate of the length of a span's text with its spaces, for reserving room.
    pub fn estimated_bytes(&self, span: &Span) -> usize {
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

    /// The width of a span's first word, which tells whether it would have fitted on the line above.
    pub fn first_word_width(&self, span: &Span) -> f32 {
        self.words(span).first().map_or(0.0, |word| word.right - word.left)
    }

    /// The characters of a span, without its spaces.
    pub fn chars(&self, span: &Span) -> impl DoubleEndedIterator<Item = char> + Clone {
        self.words(span).iter().flat_map(|word| self.text(word).chars())
    }

    /// Finds the words at the start that have one style and already stand in the sheet's text with
    /// a space between them, so that they can be copied in one go. Returns their count and that
    /// text.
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

    /// Takes the code style off every word, for a document that is typed all through.
    pub fn clear_code_style(&mut self) {
        self.words.iter_mut().for_each(|word| word.style = word.style.with(Style::CODE, false));
    }

    /// Moves a span of turned text to `rect` of another frame, as if it were upright there.
    pub fn move_upright(&mut self, span: Span, rect: Rect) -> Span {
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

impl Sheet {
    /// Adds a word with this text at `index` of the drawing order.
    fn insert(&mut self, index: usize, word: Word, text: &str) {
        let start = self.text.len() as u32;
        self.push_text(text);
        self.has_maths |= word.is_latex;
        self.drawn.insert(index, Word { text: (start, self.text.len() as u32), ..word });
    }
}
