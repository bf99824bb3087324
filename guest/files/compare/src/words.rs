//! Compares some lines with others, word by word.
//!
//! Myers' diff gives hunks of words. Hunks with only a stray word or two between them are joined,
//! and one that adds or removes whole lines is moved to their edges. Hunks that are near one
//! another in a line then make one edit, which is shown with a few words of context.

use crate::align::DiffBlock;
use crate::{Place, abridged};
use imara_diff::{Algorithm, Diff, InternedInput};
use std::{borrow::Cow, ops::Range};

/// Shown on each side of a change. Changes that would share theirs are shown together.
const CONTEXT_WORDS: usize = 7;

/// So many unchanged words between two longer changes are likely the same by chance.
const MAX_STRAY_WORDS: usize = 3;

/// Of one removed or added text.
const MAX_TEXT_BYTES: usize = 1200;
/// Stands for a line's end among the words.
const BREAK: &str = "\n";

pub struct Edit {
    /// In the second file.
    pub index: usize,
    pub verb: &'static str,
    pub place: Place,
    pub text: String,
    pub is_renumbering: bool,
}

/// Words that were removed, and those added in their place.
type Hunk = [Range<usize>; 2];

/// The lines of one file, as one list of words.
struct Side<'a> {
    lines: &'a [&'a DiffBlock],
    words: Vec<&'a str>,
    /// Where each line's words end.
    ends: Vec<usize>,
}

/// With straight quotes and plain hyphens, which an editor may have replaced unasked.
pub fn as_typed(word: &str) -> Cow<'_, str> {
    let typed = |c| match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '‐' | '‑' => '-',
        other => other,
    };
    if word.is_ascii() { word.into() } else { word.chars().map(typed).collect() }
}

/// In Chinese and Japanese, each character is a word.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')
}

pub fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let first = rest.chars().next()?;
            let end = if is_unspaced(first) {
                first.len_utf8()
            } else {
                rest.find(is_unspaced).unwrap_or(rest.len())
            };
            let word;
            (word, rest) = rest.split_at(end);
            Some(word)
        })
    })
}

pub fn edits(old: &[&DiffBlock], new: &[&DiffBlock]) -> Vec<Edit> {
    let sides = [old, new].map(Side::new);
    let mut input = InternedInput::default();
    input.update_before(sides[0].words.iter().map(|it| as_typed(it)));
    input.update_after(sides[1].words.iter().map(|it| as_typed(it)));
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let hunks =
        diff.hunks().map(|it| [it.before, it.after].map(|it| it.start as usize..it.end as usize));
    let mut hunks =
        join_scattered(hunks.filter(|it| (0..2).any(|side| sides[side].has_words(&it[side]))));
    hunks.iter_mut().for_each(|hunk| align_with_lines(hunk, &sides));
    let is_near = |one: &Hunk, next: &Hunk| {
        let between = &sides[1].words[one[1].end..next[1].start.max(one[1].end)];
        let is_inline = |hunk: &Hunk| !(0..2).any(|side| sides[side].is_whole_lines(&hunk[side]));
        between.len() <= 2 * CONTEXT_WORDS
            && !between.contains(&BREAK)
            && is_inline(one)
            && is_inline(next)
    };
    hunks.chunk_by(is_near).filter_map(|group| edit(group, &sides)).collect()
}

/// Joins hunks across a few words that a rewritten sentence happens to share with the old one.
fn join_scattered(hunks: impl Iterator<Item = Hunk>) -> Vec<Hunk> {
    let size = |hunk: &Hunk| hunk[0].len().max(hunk[1].len());
    let mut joined = Vec::<Hunk>::new();
    for mut hunk in hunks {
        let is_stray = |last: &Hunk, hunk: &Hunk| {
            let gap = hunk[1].start - last[1].end;
            gap <= MAX_STRAY_WORDS && gap < size(last).min(size(hunk))
        };
        while let Some(last) = joined.pop_if(|last| is_stray(last, &hunk)) {
            hunk = [0, 1].map(|side| last[side].start..hunk[side].end);
        }
        joined.push(hunk);
    }
    joined
}

/// Slides an insertion or a removal back until it covers whole lines, if it can. When a new line
/// starts with the same words as the next, the diff may begin the insertion after those words.
fn align_with_lines(hunk: &mut Hunk, sides: &[Side; 2]) {
    let Some(side) = (0..2).find(|side| hunk[1 - side].is_empty()) else { return };
    let (words, range) = (&sides[side].words, hunk[side].clone());
    let can_slide = |step: &usize| words[range.start - step] == words[range.end - step];
    let mut steps = (1..=range.start.min(hunk[1 - side].start)).take_while(can_slide);
    if !sides[side].is_whole_lines(&range)
        && let Some(step) =
            steps.find(|step| sides[side].is_whole_lines(&(range.start - step..range.end - step)))
    {
        hunk.iter_mut().for_each(|range| *range = range.start - step..range.end - step);
    }
}

fn edit(group: &[Hunk], [old, new]: &[Side; 2]) -> Option<Edit> {
    let (first, last) = (group.first()?, group.last()?);
    let (from, to) = (old.line_at(first[0].start), new.line_at(first[1].start));
    let index = to.map(|it| it.index).or(from.map(|it| it.anchor))?;
    let whole = |verb, line: &DiffBlock, text| Edit {
        index,
        verb,
        place: line.block.place.clone(),
        text,
        is_renumbering: false,
    };
    if first[0].is_empty() && new.is_whole_lines(&first[1]) {
        return Some(whole("Added at", to?, new.text(first[1].clone())));
    }
    if first[1].is_empty() && old.is_whole_lines(&first[0]) {
        return Some(whole("Removed from", from?, old.text(first[0].clone())));
    }
    let (start, end) = (first[1].start, last[1].end);
    // How many words of the same line stand before and after the edit.
    let lead = new.words[..start].iter().rev().take_while(|it| **it != BREAK).count();
    let trail = new.words[end..].iter().take_while(|it| **it != BREAK).count();
    let trail = if new.words[start..end].last() == Some(&BREAK) { 0 } else { trail };
    let dots = |count: usize| if count > CONTEXT_WORDS { "…" } else { "" }.to_owned();
    let (mut parts, mut done) = (vec![dots(lead)], start - lead.min(CONTEXT_WORDS));
    for hunk in group {
        parts.push(new.text(done..hunk[1].start.max(done)));
        parts.push(old.marked("del", &hunk[0]) + &new.marked("ins", &hunk[1]));
        done = hunk[1].end;
    }
    parts.extend([new.text(end..end + trail.min(CONTEXT_WORDS)), dots(trail)]);
    parts.retain(|part| !part.is_empty());
    let is_renumbering = group.len() == 1
        && lead == 0
        && trail > 0
        && old.is_label(&first[0])
        && new.is_label(&first[1]);
    Some(Edit { is_renumbering, ..whole("Changed at", to.or(from)?, parts.join(" ")) })
}

impl<'a> Side<'a> {
    fn new(lines: &'a [&'a DiffBlock]) -> Self {
        let (mut words, mut ends) = (Vec::new(), Vec::new());
        for line in lines {
            words.extend(split(&line.block.cells[0].text).chain([BREAK]));
            ends.push(words.len());
        }
        Self { lines, words, ends }
    }

    fn line_at(&self, word: usize) -> Option<&'a DiffBlock> {
        self.lines.get(self.ends.partition_point(|end| *end <= word)).or(self.lines.last()).copied()
    }

    fn has_words(&self, range: &Range<usize>) -> bool {
        self.words[range.clone()].iter().any(|word| *word != BREAK)
    }

    fn is_whole_lines(&self, range: &Range<usize>) -> bool {
        let is_edge = |at: usize| at == 0 || self.words[at - 1] == BREAK;
        !range.is_empty() && is_edge(range.start) && is_edge(range.end)
    }

    /// Such as `12.`, `3.1.4` or `(7)`. A bare number or `1.50` may be an amount.
    fn is_label(&self, range: &Range<usize>) -> bool {
        let [word] = self.words[range.clone()] else { return false };
        let is_numbering = word.chars().all(|c| c.is_ascii_digit() || ".()".contains(c));
        is_numbering && (word.ends_with(['.', ')']) || word.matches('.').count() > 1)
    }

    /// The words inside an HTML element; nothing if there are none.
    fn marked(&self, tag: &str, range: &Range<usize>) -> String {
        if !self.has_words(range) {
            return String::new();
        }
        format!("<{tag}>{}</{tag}>", self.text(range.clone()))
    }

    fn text(&self, range: Range<usize>) -> String {
        let mut text = String::new();
        for word in &self.words[range] {
            let is_joined =
                text.is_empty() || text.ends_with(is_unspaced) || word.starts_with(is_unspaced);
            text += if is_joined { "" } else { " " };
            text += if *word == BREAK { "¶" } else { word };
        }
        let text = text.trim_matches([' ', '¶']);
        let mut shown = abridged(text, MAX_TEXT_BYTES);
        if text.len() > MAX_TEXT_BYTES {
            shown += &format!(" ({} bytes in all)", text.len());
        }
        shown
    }
}
