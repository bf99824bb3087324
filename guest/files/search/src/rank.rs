//! Counts a question's terms in passages that stream by, and scores them.

use crate::{terms::Terms, words::each_word};

/// BM25's `k1`, at its usual value: how soon repeats of a term stop counting.
const SATURATION: f32 = 1.2;
/// BM25's `b`, at its usual value: how much a long text is marked down.
const LENGTH_SHARE: f32 = 0.75;
/// A passage's own score counts so much, and that of its section counts 1.
const PASSAGE_WEIGHT: f32 = 0.5;
/// Two of the question's terms that stand side by side count so much more, where one term counts 1.
const PAIR_WEIGHT: f32 = 0.7;
/// Two terms are side by side with up to two small words between them.
const PAIR_REACH: u32 = 3;
/// A heading's words count so much in each passage under it.
const HEADING_WEIGHT: f32 = 0.5;
/// Each further passage of a section is marked down by this factor, so that other sections get a
/// place.
const REPEAT_WEIGHT: f32 = 0.6;
/// Bounds the memory: when there are twice as many sections, the worse half goes.
const KEPT_SECTIONS: usize = 300;
/// Of each section.
const KEPT_PASSAGES: usize = 4;

/// How often each term and each pair occurs.
#[derive(Clone, Default)]
struct Counts {
    /// The terms, and then the pairs. Empty if none occurs.
    of: Vec<f32>,
    words: f32,
}

/// All sections, or all passages, as BM25 needs them.
#[derive(Default)]
struct Population {
    /// In how many of them each term and pair occurs, and the words of all together.
    totals: Counts,
    /// How many of them have any words.
    members: f32,
}

struct Section<T> {
    counts: Counts,
    passages: Vec<(Counts, T)>,
}

/// `T` is what the caller wants back of a passage.
pub struct Ranking<T> {
    terms: Terms,
    /// Of each term and pair.
    weights: Vec<f32>,
    heading: Counts,
    open: Section<T>,
    kept: Vec<Section<T>>,
    sections: Population,
    passages: Population,
}

impl<T> Ranking<T> {
    pub fn new(question: &str) -> Self {
        let terms = Terms::of(question);
        let pairs = terms.pairs.iter().map(|(first, _)| PAIR_WEIGHT * terms.all[*first].weight);
        let weights = terms.all.iter().map(|term| term.weight).chain(pairs).collect();
        let (heading, kept, sections, passages) = Default::default();
        Self { terms, weights, heading, open: Section::new(), kept, sections, passages }
    }

    /// The one that the next passages stand under.
    pub fn set_heading(&mut self, heading: &str) {
        self.heading = self.count(heading);
    }

    /// `keep` is called only for a passage that has some term.
    pub fn add(&mut self, passage: &str, keep: impl FnOnce() -> T) {
        let mut counts = self.count(passage);
        self.passages.add(&counts);
        self.open.counts.add(&counts, 1.0);
        if counts.of.is_empty() {
            return;
        }
        counts.add(&self.heading, HEADING_WEIGHT);
        self.open.passages.push((counts, keep()));
    }

    pub fn end_section(&mut self) {
        let mut section = std::mem::replace(&mut self.open, Section::new());
        self.sections.add(&section.counts);
        if section.passages.len() > KEPT_PASSAGES {
            let rarities = self.passages.rarities(&self.weights);
            sort_by_score(&mut section.passages, |(counts, _)| {
                self.passages.score(counts, &rarities)
            });
            section.passages.truncate(KEPT_PASSAGES);
        }
        if !section.passages.is_empty() {
            self.kept.push(section);
        }
        if self.kept.len() == 2 * KEPT_SECTIONS {
            let all = std::mem::take(&mut self.kept);
            self.kept = self.best_sections(all);
        }
    }

    /// A section is as good as its best passage.
    fn best_sections(&self, mut sections: Vec<Section<T>>) -> Vec<Section<T>> {
        let scorer = self.scorer();
        sort_by_score(&mut sections, |section| {
            let scores = section.passages.iter().map(|(own, _)| scorer(&section.counts, own));
            scores.fold(0.0, f32::max)
        });
        sections.truncate(KEPT_SECTIONS);
        sections
    }

    /// The best first.
    pub fn finish(mut self) -> impl Iterator<Item = T> {
        self.end_section();
        let (kept, mut all) = (std::mem::take(&mut self.kept), Vec::new());
        let scorer = self.scorer();
        for Section { counts, mut passages } in kept {
            sort_by_score(&mut passages, |(own, _)| scorer(&counts, own));
            for (place, (own, kept)) in (0..).zip(passages) {
                all.push((scorer(&counts, &own) * REPEAT_WEIGHT.powi(place), kept));
            }
        }
        sort_by_score(&mut all, |(score, _)| *score);
        all.into_iter().map(|(_, kept)| kept)
    }

    /// Takes the counts of a section and of a passage in it.
    fn scorer(&self) -> impl Fn(&Counts, &Counts) -> f32 {
        let [in_sections, in_passages] =
            [&self.sections, &self.passages].map(|it| it.rarities(&self.weights));
        move |section, passage| {
            self.sections.score(section, &in_sections)
                + PASSAGE_WEIGHT * self.passages.score(passage, &in_passages)
        }
    }

    fn count(&mut self, text: &str) -> Counts {
        let (mut counts, mut position, mut previous) = (Counts::default(), 0, None);
        each_word(text, |word| {
            position += 1;
            let Some((term, weight)) = self.terms.find(word) else { return };
            counts.of.resize(self.weights.len(), 0.0);
            counts.of[term] += weight;
            if let Some((before, at)) = previous.replace((term, position))
                && position - at <= PAIR_REACH
                && let Some(pair) = self.terms.pairs.iter().position(|it| *it == (before, term))
            {
                counts.of[self.terms.all.len() + pair] += weight;
            }
        });
        Counts { words: position as f32, ..counts }
    }
}

impl<T> Section<T> {
    fn new() -> Self {
        Self { counts: Counts::default(), passages: Vec::new() }
    }
}

impl Counts {
    fn add(&mut self, other: &Self, weight: f32) {
        self.of.resize(self.of.len().max(other.of.len()), 0.0);
        self.of.iter_mut().zip(&other.of).for_each(|(own, other)| *own += other * weight);
        self.words += other.words;
    }
}

impl Population {
    fn add(&mut self, counts: &Counts) {
        let of = counts.of.iter().map(|count| count.ceil().min(1.0)).collect();
        self.totals.add(&Counts { of, ..*counts }, 1.0);
        self.members += counts.words.min(1.0);
    }

    /// The inverse document frequency of each term and pair, times its weight.
    fn rarities(&self, weights: &[f32]) -> Vec<f32> {
        let rarity = |(holders, weight): (&f32, &f32)| {
            weight * ((self.members + 1.0) / (holders + 0.5)).ln()
        };
        self.totals.of.iter().zip(weights).map(rarity).collect()
    }

    fn score(&self, counts: &Counts, rarities: &[f32]) -> f32 {
        let relative_length = counts.words * self.members / self.totals.words.max(1.0);
        let damping = SATURATION * (1.0 - LENGTH_SHARE + LENGTH_SHARE * relative_length);
        let terms = counts.of.iter().zip(rarities);
        terms.map(|(count, rarity)| rarity * count / (count + damping)).sum()
    }
}

/// The highest first, and equal ones in their order. No score is negative, so its bits sort as it
/// does.
fn sort_by_score<T>(all: &mut [T], score: impl Fn(&T) -> f32) {
    all.sort_by_cached_key(|it| std::cmp::Reverse(score(it).to_bits()));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn best(question: &str, passages: &[&'static str]) -> Option<&'static str> {
        let mut ranking = Ranking::new(question);
        for passage in
            ["Nothing of the kind is in this one."].iter().cycle().take(20).chain(passages)
        {
            ranking.add(passage, || *passage);
            ranking.end_section();
        }
        ranking.finish().next()
    }

    #[test]
    fn other_forms_of_a_word_are_found() {
        let texts = [
            "It shipped 1,577 crates.",
            "Die Rechnungen sind offen.",
            "Срок договора истёк.",
            "本社は東京都にある。",
        ];
        for (question, text) in
            ["Who ships?", "Rechnung", "договор", "東京の本社"].iter().zip(texts)
        {
            assert_eq!(best(question, &texts), Some(text));
        }
        assert_eq!(best("1577", &texts), Some(texts[0]));
        assert_eq!(best("What is in the contract?", &["A contrast."]), None);
    }

    #[test]
    fn words_side_by_side_beat_the_same_words_apart() {
        let texts = [
            "The period for giving the board a notice is set.",
            "The notice period for giving the board a set.",
        ];
        assert_eq!(best("notice period", &texts), Some(texts[1]));
    }

    #[test]
    fn the_best_passage_outlasts_thousands_that_match_less() {
        let mut passages = vec!["Leeds had a harbour fee."];
        passages.extend(["Leeds had a fair."; 5000]);
        assert_eq!(best("harbour fee in Leeds", &passages), Some(passages[0]));
    }
}
