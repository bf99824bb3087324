//! Makes words of a line's letters. The recognizer places a letter only roughly, so a word's ends
//! are taken from the ink.

use crate::ink::Ink;
use crate::line::{Line, STRIP_HEIGHT};
use crate::recognize::Letter;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Stands for a letter that could not be read.
pub const UNREAD: char = char::REPLACEMENT_CHARACTER;
/// Fewer unread shapes in a line may be check boxes or specks.
const MIN_SKIPPED: usize = 3;
/// In ems: a gap that is wider than those between the letters of a word.
const WORD_GAP: f32 = 0.14;
/// In ems: letters so far apart, with such a gap between them, are in two words or two cells, even
/// if no space was read.
const FAR_APART: f32 = 1.15;
const WIDE_GAP: f32 = 0.55;
/// In ems: how far beside its ink a letter may be placed.
const SLACK: f32 = 0.15;
/// In ems: no letter reaches further from its middle.
const REACH: f32 = 0.7;
/// In ems: ideographs are wider and have no spaces, so they must be this much further apart.
const IDEOGRAPH_EXTRA: f32 = 0.6;

/// A line that has been read. Lengths are in the picture's pixels.
#[derive(Clone, Serialize, Deserialize)]
pub struct Text {
    pub line: Line,
    pub words: Vec<Word>,
    pub confidence: f32,
    /// How many shapes like letters its ink has.
    pub shapes: usize,
    /// How far below the line's middle.
    pub baseline: f32,
    pub em: f32,
    pub stroke: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Word {
    pub text: String,
    /// As shares of the line's length.
    pub from: f32,
    pub to: f32,
}

pub fn is_ideograph(letter: char) -> bool {
    matches!(letter, '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{ff00}'..='\u{ff60}')
}

impl Text {
    pub fn new(line: Line, letters: &[Letter], ink: &Ink) -> Self {
        let letters = &with_skipped(without_repeats(letters, ink), ink);
        let widest = |a: &Letter, b: &Letter| {
            gaps(ink, a.x, b.x).map(|(from, to)| to - from).fold(0.0, f32::max)
        };
        let are_apart = |a: &Letter, b: &Letter| {
            let extra = if is_ideograph(a.character) || is_ideograph(b.character) {
                IDEOGRAPH_EXTRA
            } else {
                0.0
            };
            b.x - a.x > (FAR_APART + extra) * ink.em && widest(a, b) > (WIDE_GAP + extra) * ink.em
        };
        let runs = letters.split(|it| it.character.is_whitespace());
        let runs: Vec<_> = runs.flat_map(|run| run.chunk_by(|a, b| !are_apart(a, b))).collect();
        let width = line.strip_width() as f32;
        let word = |(index, run): (usize, &&[Letter])| {
            let (first, last) = (run[0].x, run[run.len() - 1].x);
            let before = index.checked_sub(1).map_or(-first, |it| runs[it][runs[it].len() - 1].x);
            let after = runs.get(index + 1).map_or(2.0 * width - last, |next| next[0].x);
            let from =
                gaps(ink, before, first).last().map_or((before + first) / 2.0, |(_, end)| end);
            let to = gaps(ink, last, after).next().map_or((last + after) / 2.0, |(start, _)| start);
            let (from, to) = (from.max(first - REACH * ink.em), to.min(last + REACH * ink.em));
            Word {
                text: run.iter().map(|it| it.character).collect(),
                from: from / width,
                to: to / width,
            }
        };
        let count = runs.iter().map(|run| run.len()).sum::<usize>().max(1);
        let confidence: f32 = runs.iter().copied().flatten().map(|it| it.confidence).sum();
        Self {
            shapes: ink.shapes.len(),
            words: runs.iter().enumerate().map(word).collect(),
            confidence: confidence / count as f32,
            baseline: (ink.baseline - STRIP_HEIGHT as f32 / 2.0) * line.scale(),
            em: ink.em * line.scale(),
            stroke: ink.stroke * line.scale(),
            line,
        }
    }

    pub fn letters(&self) -> impl Iterator<Item = char> {
        self.words.iter().flat_map(|word| word.text.chars())
    }
}

/// In a wide space the recognizer may name a neighbouring letter once more, where there is no ink.
fn without_repeats(letters: &[Letter], ink: &Ink) -> Vec<Letter> {
    let is_in_space = |x: f32| {
        let is_around =
            |(from, to): (f32, f32)| to - from >= WIDE_GAP * ink.em && (from..to).contains(&x);
        gaps(ink, 0.0, f32::MAX).any(is_around)
    };
    let corrected = |(index, letter): (usize, &Letter)| {
        let is_same = |other: &Letter| other.character == letter.character && !is_in_space(other.x);
        let is_other = |it: &&Letter| !it.character.is_whitespace();
        let before = letters[..index].iter().rfind(is_other);
        let after = letters[index + 1..].iter().find(is_other);
        let mut neighbours = before.into_iter().chain(after);
        let is_repeat = letter.character.is_alphanumeric()
            && neighbours.any(|it| (it.x - letter.x).abs() < REACH * ink.em && is_same(it))
            && is_in_space(letter.x);
        Letter { character: if is_repeat { ' ' } else { letter.character }, ..*letter }
    };
    letters.iter().enumerate().map(corrected).collect()
}

/// The recognizer passes over what its alphabet lacks, and may be sure of the rest. So each shape of
/// which nothing was read is marked, unless they are as few as check boxes and slips are.
fn with_skipped(mut letters: Vec<Letter>, ink: &Ink) -> Vec<Letter> {
    let is_skipped = |shape: &&Range<usize>| {
        let is_read = |it: &Letter| {
            let slack = if is_ideograph(it.character) { REACH } else { SLACK } * ink.em;
            !it.character.is_whitespace()
                && (shape.start as f32 - slack..shape.end as f32 + slack).contains(&it.x)
        };
        !letters.iter().any(is_read)
    };
    let mark = |shape: &Range<usize>| Letter {
        character: UNREAD,
        x: (shape.start + shape.end) as f32 / 2.0,
        confidence: 1.0,
    };
    let skipped: Vec<_> = ink.shapes.iter().filter(is_skipped).map(mark).collect();
    if skipped.len() >= MIN_SKIPPED {
        letters.extend(skipped);
        letters.sort_by(|a, b| a.x.total_cmp(&b.x));
    }
    letters
}

/// The starts and ends of the gaps that could part words, if their middles lie between two columns.
fn gaps(ink: &Ink, from: f32, to: f32) -> impl Iterator<Item = (f32, f32)> {
    let gaps = ink.gaps.iter().map(|gap| (gap.start as f32, gap.end as f32));
    gaps.filter(move |(start, end)| {
        end - start >= WORD_GAP * ink.em && (from..=to).contains(&((start + end) / 2.0))
    })
}
