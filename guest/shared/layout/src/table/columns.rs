//! Where the columns of a table part.
//!
//! Drawn rules give the first borders. The others are found one at a time, by a sweep from left to
//! right that counts at each `x` the lines in which it meets text, and those in which it meets a
//! gap. The best `x` runs through the most gaps that have no border yet, and through the least
//! text.

use crate::geometry::sort_by;
use crate::rules::Rule;
use crate::scene::Scene;
use crate::statistics::share;
use crate::text::Line;
use satchel_io::Result;

/// The heads of the columns are among so many first lines.
const HEAD_LINES: usize = 3;
/// A rule that runs through the text of this share of its lines is no border.
const MAX_CUT: f32 = 0.4;
/// In points: rules this near each other are one border.
pub(super) const DOUBLE_RULE: f32 = 4.0;
/// In points: a rule cuts a span only if it is further than this from both its ends.
const CUT_DEPTH: f32 = 2.0;
/// In points: a narrower gap between columns may be an error of rounding.
const MIN_GAP: f32 = 0.5;

/// The border between two columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Border {
    pub x: f32,
    /// Whether it is drawn beside most lines, so that a cell spans it where it is not.
    pub is_drawn: bool,
}

/// What starts or ends at an `x`, as changes to a [`Tally`].
struct Event {
    x: f32,
    change: Tally,
}

/// What a vertical line would meet, in lines of text.
#[derive(Clone, Copy, Default)]
struct Tally {
    text: i32,
    gaps: i32,
    /// Gaps that no border runs through yet.
    new_gaps: i32,
}

/// The borders from left to right: the drawn ones, then one by one those that run through the
/// most gaps and the least text.
pub(super) fn borders(scene: &Scene, lines: &[Line], vertical: &[Rule]) -> Result<Vec<Border>> {
    scene.budget.spend((vertical.len() * lines.len()) as u64)?;
    let mut borders = drawn_borders(lines, vertical);
    let is_ruled = borders.iter().any(|border| border.is_drawn);
    let full_lines = lines.iter().filter(|line| line.spans.len() > 1).count() as i32;
    // In a table that draws its borders, one that is not drawn needs the evidence of many lines.
    let min_gaps = if is_ruled { (2 * full_lines / 5).max(3) } else { 1 };
    while !scene.is_over_work_limit()
        && let Some(x) = best_border(scene, lines, &borders, min_gaps)?
    {
        borders
            .insert(borders.partition_point(|border| border.x < x), Border { x, is_drawn: false });
    }
    Ok(borders)
}

fn drawn_borders(lines: &[Line], vertical: &[Rule]) -> Vec<Border> {
    let mut centers: Vec<f32> =
        lines.iter().flat_map(|line| line.spans).map(|span| span.rect.center_x()).collect();
    centers.sort_unstable_by(f32::total_cmp);
    let rank = |rule: &Rule| centers.partition_point(|center| *center < rule.at);
    let border = |pieces: &[Rule]| {
        let x = pieces[0].at;
        let beside = || {
            lines
                .iter()
                .filter(|line| pieces.iter().any(|rule| rule.covers(line.main.rect.center_y())))
        };
        // The edge of a shading may lie anywhere under the text.
        let is_cut = |line: &Line| {
            line.spans
                .iter()
                .any(|span| (span.rect.left + CUT_DEPTH..span.rect.right - CUT_DEPTH).contains(&x))
        };
        let count = beside().count();
        (count > 0 && share(beside(), is_cut) < MAX_CUT)
            .then_some((count, Border { x, is_drawn: 2 * count >= lines.len() }))
    };
    // Of the rules with no text between them, the longest stands for all.
    let longest = |rules: &[Rule]| {
        let is_inner = (1..centers.len()).contains(&rank(&rules[0]));
        let borders = rules
            .chunk_by(|one, next| next.at - one.at < DOUBLE_RULE)
            .filter(|_| is_inner)
            .filter_map(border);
        borders.max_by_key(|(count, _)| *count).map(|(_, border)| border)
    };
    vertical.chunk_by(|one, next| rank(one) == rank(next)).filter_map(longest).collect()
}

fn best_border(
    scene: &Scene,
    lines: &[Line],
    borders: &[Border],
    min_gaps: i32,
) -> Result<Option<f32>> {
    let mut events = Vec::new();
    let mut add_range = |from: f32, to: f32, Tally { text, gaps, new_gaps }| {
        events.push(Event { x: from, change: Tally { text, gaps, new_gaps } });
        events
            .push(Event { x: to, change: Tally { text: -text, gaps: -gaps, new_gaps: -new_gaps } });
    };
    // A line on its own may be a title over several columns, unless it carries on a sentence.
    for line in
        lines.iter().filter(|line| line.spans.len() > 1 || scene.sheet.starts_lowercase(line.main))
    {
        for span in line.spans {
            add_range(span.rect.left, span.rect.right, Tally { text: 1, ..Tally::default() });
        }
        for pair in line.spans.windows(2).filter(|pair| pair[0].rect.right < pair[1].rect.left) {
            let next = borders.partition_point(|border| border.x < pair[0].rect.center_x());
            let is_new = borders.get(next).is_none_or(|border| border.x > pair[1].rect.center_x());
            add_range(
                pair[0].rect.right,
                pair[1].rect.left,
                Tally { text: 0, gaps: 1, new_gaps: is_new.into() },
            );
        }
    }
    scene.budget.spend(8 * events.len() as u64)?;
    sort_by(&mut events, |event| event.x);
    let separates_headers = |x: f32| {
        let after = borders.partition_point(|border| border.x < x);
        let from = after.checked_sub(1).map_or(f32::MIN, |before| borders[before].x);
        let to = borders.get(after).map_or(f32::MAX, |border| border.x);
        let is_parted = |line: &Line, are_figures: bool| {
            [from..x, x..to].iter().all(|side| {
                let mut spans = line.spans.iter().filter(|it| side.contains(&it.rect.center_x()));
                spans.any(|span| scene.sheet.is_figure(span) == are_figures)
            })
        };
        lines.iter().take(HEAD_LINES).any(|line| is_parted(line, false))
            && lines.iter().any(|line| is_parted(line, true))
    };
    let mut tally = Tally::default();
    let mut best: Option<((i32, f32), f32)> = None;
    for pair in events.windows(2) {
        tally.text += pair[0].change.text;
        tally.gaps += pair[0].change.gaps;
        tally.new_gaps += pair[0].change.new_gaps;
        let (width, x) = (pair[1].x - pair[0].x, (pair[0].x + pair[1].x) / 2.0);
        // A column that is mostly empty still has its head.
        let is_headed = || tally.text == 0 && tally.new_gaps >= 2 && separates_headers(x);
        let is_fit = (tally.new_gaps >= min_gaps.max(tally.text) || is_headed())
            && tally.gaps >= 2
            && tally.gaps > tally.text;
        let score = (tally.new_gaps - 2 * tally.text, width);
        if width > MIN_GAP && is_fit && best.is_none_or(|(most, _)| score > most) {
            best = Some((score, x));
        }
    }
    Ok(best.map(|(_, x)| x))
}
