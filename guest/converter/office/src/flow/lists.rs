//! Automatic numbering: the label that each item of a list shows.

use satchel_document::{Marker, Numeral};

pub const MAX_LEVELS: usize = 10;
/// Longer than any real label, which is repeated for each item.
const MAX_PATTERN_CHARS: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Level {
    pub numeral: Numeral,
    pub start: u32,
    /// The label, with `%1` to `%9` for the counters of the levels.
    pub pattern: String,
    /// Whether outer levels show as digits, whatever their own numerals.
    pub is_legal: bool,
}

pub type Levels = [Level; MAX_LEVELS];

/// Where a list stands at each level.
#[derive(Clone, Copy, Default)]
pub struct Counters {
    shown: [Option<u32>; MAX_LEVELS],
    restarts: [Option<u32>; MAX_LEVELS],
}

impl Counters {
    /// Makes `number` the next one at `depth`.
    pub fn restart(&mut self, depth: u8, number: u32) {
        self.restarts[level_index(depth)] = Some(number);
    }

    /// Counts an item, and returns its label.
    pub fn next(&mut self, levels: &Levels, depth: u8) -> Option<Marker> {
        let index = level_index(depth);
        let level = &levels[index];
        let following = self.shown[index].map_or(level.start, |last| last.saturating_add(1));
        self.shown[index] = self.restarts[index].take().or(Some(following));
        self.shown[index + 1..].fill(None);
        if level.numeral == Numeral::Bullet {
            return Some(Marker::Bullet);
        }
        let mut label = String::new();
        let mut pattern = level.pattern.chars().take(MAX_PATTERN_CHARS).peekable();
        while let Some(character) = pattern.next() {
            let Some(digit) = pattern.next_if(|next| character == '%' && matches!(next, '1'..='9'))
            else {
                label.push(character);
                continue;
            };
            let outer = digit as usize - '1' as usize;
            let numeral = if level.is_legal { Numeral::Decimal } else { levels[outer].numeral };
            let number = match self.shown[outer] {
                None if outer < index => *self.shown[outer].insert(levels[outer].start),
                shown => shown.unwrap_or(levels[outer].start),
            };
            label.push_str(&numeral.spell(number));
        }
        Marker::parse(&label)
    }
}

fn level_index(depth: u8) -> usize {
    usize::from(depth).min(MAX_LEVELS - 1)
}
