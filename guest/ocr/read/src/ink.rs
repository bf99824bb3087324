//! What the pixels of a strip say about its letters: how large and how heavy they are, and where
//! the gaps between them lie.

use crate::words::is_ideograph;
use crate::{Grey, blobs};
use std::ops::Range;

/// The heights of small letters, of capitals and of ideographs, in ems.
const SMALL_HEIGHT: f32 = 0.48;
const CAPITAL_HEIGHT: f32 = 0.7;
const IDEOGRAPH_HEIGHT: f32 = 0.9;
/// How far ideographs reach below the baseline, in ems.
const IDEOGRAPH_DEPTH: f32 = 0.1;
/// The em that the detector's bands give a strip, in its pixels.
const USUAL_EM: f32 = 37.0;
/// A row is of the letters' bodies if it crosses this share of the strokes of the fullest row.
const BODY: f32 = 0.35;
/// With a smaller share of tall strokes, their tops are lost among the descenders from above.
const MIN_TALL_SHARE: f32 = 0.08;
/// In ems: what is narrower or lower may be a dot, a dash or a rule.
const MIN_LETTER: f32 = 0.3;
/// A line with a larger share of ideographs has its height measured by those.
const IDEOGRAPHIC: f32 = 0.4;

/// In the strip's pixels.
pub struct Ink {
    pub baseline: f32,
    pub em: f32,
    /// The mean width of a stroke.
    pub stroke: f32,
    /// Runs of columns in which the letters have no ink.
    pub gaps: Vec<Range<usize>>,
    /// Those between the gaps that are as large as a letter.
    pub shapes: Vec<Range<usize>>,
}

/// Makes a strip dark on light and clears it of its neighbours. Returns the grey that parts its ink
/// from its paper.
pub fn normalize(strip: &mut Grey) -> u8 {
    let [mut dark, mut paper, light] = strip.percentiles([2, 50, 98]).map(usize::from);
    if light - paper > paper - dark {
        strip.pixels.iter_mut().for_each(|it| *it = !*it);
        (dark, paper) = (255 - light, 255 - paper);
    }
    clear_edges(strip, ((dark + 3 * paper) / 4) as u8, paper as u8);
    ((dark + paper) / 2) as u8
}

/// Paints out what reaches in from the lines above and below, and would be read as accents.
fn clear_edges(strip: &mut Grey, faintest: u8, paper: u8) {
    let (width, height) = (strip.width, strip.height());
    let inked =
        Grey { width, pixels: strip.pixels.iter().map(|it| u8::from(*it < faintest)).collect() };
    blobs::each(inked, 1, |marks| {
        let rows = marks.iter().map(|mark| usize::from(mark.y));
        let (top, bottom) = (rows.clone().min().unwrap_or(0), rows.max().unwrap_or(0));
        if (top == 0 && bottom < height / 5) || (bottom == height - 1 && top > height * 4 / 5) {
            for mark in marks {
                strip.pixels[usize::from(mark.y) * width + usize::from(mark.x)] = paper;
            }
        }
    });
}

impl Ink {
    /// Counts the strokes that each row crosses. A level rule is one stroke at most, and so does not
    /// disturb. The count falls at the baseline, and again at the top of the tall letters, by as
    /// much as `text` has of those.
    pub fn measure(strip: &Grey, threshold: u8, text: &[char]) -> Self {
        let rows: Vec<_> = strip.pixels.chunks(strip.width).collect();
        let strokes = |row: &&[u8]| {
            row.windows(2).filter(|it| it[0] >= threshold && it[1] < threshold).count() as f32
        };
        let strokes: Vec<_> = rows.iter().map(strokes).collect();
        let middle = rows.len() / 4..rows.len() * 3 / 4;
        let fullest = middle.max_by(|a, b| strokes[*a].total_cmp(&strokes[*b])).unwrap_or(0);
        // The border of a cell crosses every row on one side of the fullest, or on both.
        let fewest = |rows: &[f32]| rows.iter().copied().fold(strokes[fullest], f32::min);
        let [above, below] = [&strokes[..fullest], &strokes[fullest..]].map(fewest);
        let is_under = |share: f32, borders: f32| {
            let (strokes, floor) = (&strokes, borders + share * (strokes[fullest] - borders));
            move |row: &usize| strokes[*row] <= floor
        };
        let share = |weight: fn(char) -> f32| {
            let letters = text.iter().filter(|it| it.is_alphanumeric());
            letters.clone().map(|it| weight(*it)).sum::<f32>() / letters.count().max(1) as f32
        };
        let (height, top_share, depth) = match share(tall_strokes) {
            _ if share(|it| is_ideograph(it).into()) > IDEOGRAPHIC => {
                (IDEOGRAPH_HEIGHT, BODY / 2.0, IDEOGRAPH_DEPTH)
            }
            tall if tall >= MIN_TALL_SHARE => (CAPITAL_HEIGHT, tall * BODY, 0.0),
            _ => (SMALL_HEIGHT, BODY, 0.0),
        };
        let top = (0..fullest).rfind(is_under(top_share, above)).map_or(0, |row| row + 1);
        let bottom_share = if depth > 0.0 { top_share } else { BODY };
        let bottom =
            (fullest + 1..rows.len()).find(is_under(bottom_share, below)).unwrap_or(rows.len());
        let (body, em) = (&rows[top..bottom], (bottom - top) as f32 / height);
        // Typefaces differ, and so does the detector's idea of a line. Their mean is the steadiest.
        let em = match em / USUAL_EM {
            0.7..1.65 => (em * USUAL_EM).sqrt(),
            // The detector has taken a ruled cell for the line in it.
            0.33..0.7 if text.iter().any(|it| it.is_alphanumeric()) => em,
            _ => USUAL_EM,
        };

        let stroke = stroke_width(body, threshold);
        let gaps = clear_columns(body, strip.width, threshold);
        let is_letter = |columns: &Range<usize>| {
            let rows =
                body.iter().filter(|row| row[columns.clone()].iter().any(|it| *it < threshold));
            columns.len().min(rows.count()) as f32 >= MIN_LETTER * em
        };
        let shapes =
            gaps.windows(2).map(|pair| pair[0].end..pair[1].start).filter(is_letter).collect();
        Self { baseline: bottom as f32 - depth * em, em, stroke, gaps, shapes }
    }
}

/// The mean width of the runs of ink in these rows.
fn stroke_width(rows: &[&[u8]], threshold: u8) -> f32 {
    let runs = rows.iter().flat_map(|row| row.split(|it| *it >= threshold));
    let mut widths: Vec<_> = runs.map(<[u8]>::len).filter(|width| *width > 0).collect();
    widths.sort_unstable();
    // The middle half: neither serifs nor bars.
    let stems = &widths[widths.len() / 4..widths.len() - widths.len() / 4];
    stems.iter().sum::<usize>() as f32 / stems.len().max(1) as f32
}

/// The runs of columns in which these rows have no ink.
fn clear_columns(rows: &[&[u8]], width: usize, threshold: u8) -> Vec<Range<usize>> {
    let is_clear = |x: usize| rows.iter().all(|row| row[x] >= threshold);
    let mut gaps: Vec<Range<usize>> = Vec::new();
    for x in (0..width).filter(|x| is_clear(*x)) {
        match gaps.last_mut().filter(|gap| gap.end == x) {
            Some(gap) => gap.end += 1,
            None => gaps.push(x..x + 1),
        }
    }
    gaps
}

/// The share of a letter's strokes that reach above the small letters.
fn tall_strokes(letter: char) -> f32 {
    match letter {
        'b' | 'd' | 'f' | 'h' | 'k' | 'l' => 0.55,
        _ if letter.is_uppercase() || letter.is_numeric() => 1.0,
        _ => 0.0,
    }
}
