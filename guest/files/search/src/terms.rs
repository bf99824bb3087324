//! The words of a question that count, and how well a word of the text matches one.

use crate::words::each_word;
use rust_stemmers::{Algorithm, Stemmer};
use std::collections::HashMap;

/// They are left out of a question, unless it has no other words.
const STOP_WORDS: &str = "a about according after all also among an and any are as at be been \
    before being between both but by can could did do does doing during each for from had has have \
    he her his how i if in into is it its kind kinds many me mentioned much my of on one or our \
    please s she should show shown so some such t tell than that the their them then there these \
    they this those to us was we were what when where which while who whom whose why will with \
    would you your";
/// A question uses these for the file itself, so they say little about where the answer is.
const WORDS_FOR_FILES: &str = "article document file paper report";
/// So few letters before a number are a weak term. In `FY2021` the number says more than the
/// letters, however rare those are.
const MAX_PREFIX_BYTES: usize = 3;
/// Of such a prefix or word, where any other term counts 1.
const WEAK_WEIGHT: f32 = 0.3;
/// Of terms and of pairs. Each passage that is kept holds a count of each.
const MAX_TERMS: usize = 40;
/// What follows a question mark mostly says how to answer, and not what to find.
const AFTERWORD_WEIGHT: f32 = 0.2;
/// A word with another ending, in a language that the stemmer does not know.
const INFLECTED_WEIGHT: f32 = 0.5;
/// Shorter words too often start alike by chance.
const MIN_ROOT_LETTERS: usize = 5;
const MAX_ENDING_LETTERS: usize = 3;
/// Stemming is slow, so a word is stemmed only if so many of its first bytes are those of a term.
const START_BYTES: usize = 3;
/// Bounds the cache of words that have been stemmed.
const MAX_REMEMBERED_WORDS: usize = 20_000;

pub struct Term {
    word: String,
    stem: String,
    pub weight: f32,
}

pub struct Terms {
    pub all: Vec<Term>,
    /// Those that follow one another in the question.
    pub pairs: Vec<(usize, usize)>,
    stemmer: Stemmer,
    /// The [`start`] of each term and of its stem.
    starts: Vec<u32>,
    /// What [`Self::find`] has answered so far.
    matches: HashMap<String, Option<(usize, f32)>>,
}

impl Terms {
    pub fn of(question: &str) -> Self {
        let stemmer = Stemmer::create(Algorithm::English);
        let (all, pairs, starts, matches) = Default::default();
        let mut terms = Self { all, pairs, stemmer, starts, matches };
        let (asked, afterword) = question.split_at(question.rfind('?').unwrap_or(question.len()));
        terms.add(asked, 1.0, is_stop_word);
        terms.add(afterword, AFTERWORD_WEIGHT, is_stop_word);
        let before_digit = |word| Some(str::split_once(word, |c: char| c.is_ascii_digit())?.0);
        let prefixes =
            question.split(' ').filter_map(before_digit).filter(|it| it.len() <= MAX_PREFIX_BYTES);
        prefixes.chain([WORDS_FOR_FILES]).for_each(|words| terms.weaken(words));
        if terms.all.is_empty() {
            terms.add(question, 1.0, |_| false);
        }
        terms
    }

    /// For words that say little about where in a file the answer is.
    fn weaken(&mut self, words: &str) {
        each_word(words, |word| {
            let stem = self.stemmer.stem(word);
            let same = self.all.iter_mut().filter(|term| term.stem == stem);
            same.for_each(|term| term.weight = term.weight.min(WEAK_WEIGHT));
        });
    }

    fn add(&mut self, text: &str, weight: f32, is_left_out: fn(&str) -> bool) {
        let mut previous = None;
        each_word(text, |word| {
            if is_left_out(word) || self.all.len() == MAX_TERMS {
                return;
            }
            let stem = self.stemmer.stem(word).into_owned();
            let index = self.all.iter().position(|term| term.stem == stem).unwrap_or_else(|| {
                self.starts.extend([start(word), start(&stem)]);
                self.all.push(Term { word: word.into(), stem, weight });
                self.all.len() - 1
            });
            let pair = previous.replace(index).map(|previous| (previous, index));
            let is_new =
                |pair: &(usize, usize)| !self.pairs.contains(pair) && self.pairs.len() < MAX_TERMS;
            self.pairs.extend(pair.filter(is_new));
        });
    }

    /// The term that a word stands for, and how fully.
    #[inline]
    pub fn find(&mut self, word: &str) -> Option<(usize, f32)> {
        if !self.starts.contains(&start(word)) {
            return None;
        }
        if let Some(known) = self.matches.get(word) {
            return *known;
        }
        let stem = self.stemmer.stem(word);
        let same = self.all.iter().position(|term| term.stem == stem).map(|index| (index, 1.0));
        let inflected = || self.all.iter().position(|term| is_inflected(&term.word, word));
        let found = same.or_else(|| Some((inflected()?, INFLECTED_WEIGHT)));
        if self.matches.len() < MAX_REMEMBERED_WORDS {
            self.matches.insert(word.into(), found);
        }
        found
    }
}

fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.split(' ').any(|stop| stop == word)
}

#[inline]
fn start(word: &str) -> u32 {
    word.bytes().take(START_BYTES).fold(0, |start, byte| start << 8 | u32::from(byte))
}

/// Whether one is the other with a short ending, in place of a last vowel or after it.
fn is_inflected(one: &str, other: &str) -> bool {
    let extends = |short: &str, long: &str| {
        let root = short.strip_suffix(|c| "aeiouyаеиоуыьяй".contains(c)).unwrap_or(short);
        let ending = long.strip_prefix(root).filter(|_| root.starts_with(char::is_alphabetic));
        root.chars().count() >= MIN_ROOT_LETTERS
            && ending.is_some_and(|it| it.chars().count() <= MAX_ENDING_LETTERS)
    };
    extends(one, other) || extends(other, one)
}
