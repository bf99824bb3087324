//! Text that is not drawn as glyphs, and shapes that change what glyphs say: the values of form
//! fields, painted bullets, links, and lines through words.

use super::{ASCENT, Sheet, Span, Word};
use crate::geometry::{Frame, Rect, quantile};
use crate::rules::{Rule, between};
use crate::{Page, Shape, Value};
use satchel_document::Style;
use satchel_io::{Budget, Result};
use std::ops::Range;

/// More dots than this on a page are the points of a chart.
const MAX_BULLETS: usize = 150;
/// A bullet's size in points and in ems, and the height of its middle above the baseline.
const DOT_SIZES: Range<f32> = 2.0..16.0;
const BULLET_SIZES: Range<f32> = 0.2..0.5;
const BULLET_HEIGHTS: Range<f32> = 0.15..0.55;
/// The share of a word that a line through it covers.
const STRUCK: f32 = 0.7;
/// A label on another line counts as so many times as far off.
const DROP_WEIGHT: f32 = 4.0;
/// In ems: how far a label's baseline is from that of its field.
const MAX_LABEL_DROP: f32 = 0.8;
/// In ems above the baseline: a line through text is no higher,
const STRIKE_TOP: f32 = 0.42;
/// and no lower.
const STRIKE_BOTTOM: f32 = 0.18;
/// In ems: a taller field has several lines, and its value starts at the top.
const FIELD_HEIGHT: f32 = 2.5;
/// In ems: the margin within a field.
const FIELD_INSET: f32 = 0.2;
/// In ems: how far a bullet stands from its text.
const BULLET_REACH: f32 = 1.5;

impl Sheet {
    /// Sets each field's value as a word, as if it had been drawn along with its label.
    pub(super) fn read_fields(&mut self, page: &Page, frame: Frame, budget: &Budget) -> Result<()> {
        if page.fields.is_empty() {
            return Ok(());
        }
        let size = quantile(self.drawn.iter().map(|word| word.size), 0.5).unwrap_or(10.0);
        for field in &page.fields {
            let value = match &field.value {
                Value::Text(text) => text.trim(),
                Value::Check(true) => "[x]",
                Value::Check(false) => "[ ]",
            };
            let rect = frame.rect(field.rect);
            if value.is_empty() || !rect.is_finite() {
                continue;
            }
            budget.spend((self.drawn.len() + value.len()) as u64)?;
            let baseline =
                rect.top + rect.height().min(FIELD_HEIGHT * size) / 2.0 + (ASCENT - 0.5) * size;
            let width = (0.5 * size * value.len() as f32).min(rect.width());
            let inset = (FIELD_INSET * size).min(width / 2.0);
            let (left, right) = (rect.left + inset, rect.left + width - inset);
            let mut word = Word { left, right, baseline, size, is_spaced: true, ..Word::default() };
            let mut index = self.drawn.len();
            if let Some((at, label)) = self.label_beside(&word, rect) {
                (word.baseline, word.size, word.tag) = (label.baseline, label.size, label.tag);
                index = at + usize::from(label.left < left);
            }
            self.insert(index, word, value);
        }
        Ok(())
    }

    /// Turns each dot or square that is painted before a line into a bullet, as browsers draw them.
    pub(super) fn read_bullets(
        &mut self,
        page: &Page,
        frame: Frame,
        budget: &Budget,
    ) -> Result<()> {
        let dot = |shape: &Shape| match *shape {
            Shape::Drawing(rect) | Shape::Fill(rect, _) => {
                let is_dot =
                    DOT_SIZES.contains(&rect.width()) && (rect.width() - rect.height()).abs() < 0.5;
                is_dot.then(|| frame.rect(rect))
            }
            Shape::Rule(_) => None,
        };
        let dots: Vec<Rect> = page.shapes.iter().filter_map(dot).take(MAX_BULLETS + 1).collect();
        for dot in dots.iter().filter(|_| dots.len() <= MAX_BULLETS) {
            budget.spend(self.drawn.len() as u64)?;
            let is_near = |word: &Word| {
                BULLET_HEIGHTS.contains(&((word.baseline - dot.center_y()) / word.size))
                    && word.rect().overlap_x(*dot) > -BULLET_REACH * word.size
            };
            let near = self.drawn.iter().enumerate().filter(|(_, word)| is_near(word));
            if let Some((index, &first)) =
                near.min_by(|one, other| one.1.left.total_cmp(&other.1.left))
                && first.left > dot.right
                && BULLET_SIZES.contains(&(dot.width() / first.size))
            {
                let word = Word { left: dot.left, right: dot.right, style: Style::PLAIN, ..first };
                self.insert(index, word, "•");
            }
        }
        Ok(())
    }

    /// Gives each word the link that covers it. An address that is spelled out needs no second copy.
    pub(super) fn read_links(&mut self, page: &Page, frame: Frame, budget: &Budget) -> Result<()> {
        for (index, link) in (0..=u16::MAX).zip(&page.links) {
            budget.spend(self.drawn.len() as u64 / 2)?;
            let area = frame.rect(link.rect);
            let is_covered = |word: &Word| area.holds_center_of(word.rect());
            let text: String = self
                .drawn
                .iter()
                .filter(|word| is_covered(word))
                .map(|word| self.text(word))
                .collect();
            let is_wrapped = page
                .links
                .iter()
                .skip(usize::from(index).saturating_sub(1))
                .take(3)
                .filter(|near| near.target == link.target)
                .count()
                > 1;
            if !spells_out(&text, &link.target, is_wrapped) {
                self.drawn
                    .iter_mut()
                    .filter(|word| is_covered(word))
                    .for_each(|word| word.link = Some(index));
            }
        }
        Ok(())
    }

    /// Marks the words that a rule runs through, unless it runs on past their span.
    pub fn strike(&mut self, spans: &[Span], level: &[Rule], budget: &Budget) -> Result<()> {
        for span in spans {
            let rules = rules_through(level, span.baseline, span.size);
            let words = &mut self.words[span.words.0 as usize..span.words.1 as usize];
            budget.spend((rules.len() * words.len()) as u64)?;
            let reach = span.rect.grown(0.5 * span.size);
            for rule in rules.iter().filter(|rule| reach.left < rule.from && rule.to < reach.right)
            {
                for word in words.iter_mut().filter(|word| {
                    rule.level_rect().overlap_x(word.rect()) > STRUCK * (word.right - word.left)
                }) {
                    word.style = word.style | Style::STRIKE;
                }
            }
        }
        Ok(())
    }

    /// The nearest word on the line of a field's value.
    fn label_beside(&self, value: &Word, field: Rect) -> Option<(usize, Word)> {
        let drop = |word: &Word| (word.baseline - value.baseline).abs();
        let distance =
            |word: &Word| (-word.rect().overlap_x(field)).max(0.0) + DROP_WEIGHT * drop(word);
        let words = self.drawn.iter().copied().enumerate();
        words
            .filter(|(_, word)| {
                drop(word) < MAX_LABEL_DROP * value.size
                    && word.rect().overlap_x(field) < value.size
            })
            .min_by(|one, other| distance(&one.1).total_cmp(&distance(&other.1)))
    }

    pub(super) fn insert(&mut self, index: usize, word: Word, text: &str) {
        let start = self.text.len() as u32;
        self.push_text(text);
        self.has_maths |= word.is_latex;
        self.drawn.insert(index, Word { text: (start, self.text.len() as u32), ..word });
    }
}

/// The rules at the height at which text is struck.
pub(super) fn rules_through(level: &[Rule], baseline: f32, size: f32) -> &[Rule] {
    between(level, baseline - STRIKE_TOP * size, baseline - STRIKE_BOTTOM * size)
}

/// Whether `text` is the address `target`, or one line of it if it `is_wrapped`.
fn spells_out(text: &str, target: &str, is_wrapped: bool) -> bool {
    fn core(address: &str) -> &str {
        let address = address.trim_matches(|c: char| !c.is_alphanumeric());
        ["https://", "http://", "mailto:"]
            .iter()
            .find_map(|scheme| address.strip_prefix(scheme))
            .unwrap_or(address)
    }
    let is_piece = is_wrapped && text.contains(['/', '.']) && target.contains(core(text));
    is_piece || text.contains(core(target))
}
