//! Cuts lines into passages and sections, for the ranking.

use super::Place;
use satchel_search::Ranking;
use std::ops::RangeInclusive;

/// Mostly enough to answer from, while ten of them cost some 2,000 tokens.
const PASSAGE_BYTES: usize = 700;
/// Where there are no pages, a section ends at a heading or after about a page.
const SECTION_BYTES: usize = 4000;
/// Where there are pages, a section is a page, unless that is longer than this.
const MAX_PAGE_BYTES: usize = 10 * SECTION_BYTES;

#[derive(Clone)]
pub struct Passage {
    place: Place,
    text: String,
    pub offsets: RangeInclusive<u64>,
}

pub struct Passages {
    ranking: Ranking<Passage>,
    open: Option<Passage>,
    section_bytes: usize,
}

impl Passage {
    pub fn line(&self) -> String {
        self.place.hit(&self.text.split_whitespace().collect::<Vec<_>>().join(" "), true)
    }
}

impl Passages {
    pub fn new(query: &str) -> Self {
        Self { ranking: Ranking::new(query), open: None, section_bytes: 0 }
    }

    pub fn begin_heading(&mut self, heading: &str, ends_section: bool) {
        if ends_section {
            self.end_section()
        } else {
            self.end_passage()
        }
        self.ranking.set_heading(heading);
    }

    pub fn add(&mut self, mut line: &str, place: &Place) {
        while !line.trim_ascii().is_empty() {
            let piece;
            (piece, line) = line.split_at(piece_length(line));
            if self.open.as_ref().is_some_and(|it| it.text.len() + piece.len() > PASSAGE_BYTES) {
                self.end_passage();
            }
            let max_bytes = if place.page.is_some() { MAX_PAGE_BYTES } else { SECTION_BYTES };
            if self.open.is_none() && self.section_bytes > max_bytes {
                self.end_section();
            }
            let offset = place.offset;
            let open = self.open.get_or_insert_with(|| Passage {
                place: place.clone(),
                text: String::with_capacity(PASSAGE_BYTES + 1),
                offsets: offset..=offset,
            });
            open.text.extend([piece, " "]);
            open.offsets = *open.offsets.start()..=offset;
            self.section_bytes += piece.len();
        }
    }

    pub fn end_section(&mut self) {
        self.end_passage();
        self.ranking.end_section();
        self.section_bytes = 0;
    }

    pub fn best(mut self) -> impl Iterator<Item = Passage> {
        self.end_passage();
        self.ranking.finish()
    }

    fn end_passage(&mut self) {
        if let Some(passage) = self.open.take() {
            self.ranking.add(&passage.text, || passage.clone());
        }
    }
}

/// A long line is cut after a sentence, or else between words.
fn piece_length(line: &str) -> usize {
    let end = line.floor_char_boundary(PASSAGE_BYTES);
    let after =
        |mark: &str| line[..end].rfind(mark).map(|at| at + mark.len()).filter(|at| *at > end / 2);
    if end == line.len() {
        end
    } else {
        [". ", "。", " "].into_iter().find_map(after).unwrap_or(end)
    }
}
