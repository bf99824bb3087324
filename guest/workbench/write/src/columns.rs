//! Shares a table's width among its columns.

/// One word, such as a URL, claims no more of the width than this.
const MAX_WORD_SHARE: f32 = 0.4;

/// Each column comes as the widths of its longest word and of its longest line.
/// Room beyond the longest words is dealt out evenly, so that a column of short texts never wraps.
pub fn share(columns: &[(f32, f32)], total: f32) -> Vec<f32> {
    let mut widths: Vec<_> =
        columns.iter().map(|(word, _)| word.min(total * MAX_WORD_SHARE)).collect();
    let mut order: Vec<_> = (0..columns.len()).collect();
    let wanted = |at: usize| columns[at].1 - widths[at];
    order.sort_by(|one, other| wanted(*one).total_cmp(&wanted(*other)));
    let mut spare = (total - widths.iter().sum::<f32>()).max(0.0);
    for (done, at) in order.into_iter().enumerate() {
        let more = (columns[at].1 - widths[at]).min(spare / (columns.len() - done) as f32);
        (widths[at], spare) = (widths[at] + more, spare - more);
    }
    let scale = total / widths.iter().sum::<f32>();
    widths.into_iter().map(|width| width * scale).collect()
}

/// The factor, up to 1, by which a table's text must shrink so that no word is broken.
pub fn scale_to_fit(columns: &[(f32, f32)], total: f32) -> f32 {
    let words: f32 = columns.iter().map(|(word, _)| word.min(total * MAX_WORD_SHARE)).sum();
    (total / words).min(1.0)
}

/// A table's text shrinks no further. If that is not enough, the paper is turned to landscape.
pub const MIN_SCALE: f32 = 0.7;

/// In ems, where the font is not known.
pub fn estimate_width(text: &str) -> f32 {
    let width = |c: char| match c {
        '\u{2e80}'.. => 1.0,
        'i' | 'l' | 'j' | 't' | 'f' | 'r' | ' ' | '.' | ',' | '-' => 0.33,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 0.88,
        _ if c.is_uppercase() => 0.66,
        _ => 0.55,
    };
    text.lines().map(|line| line.chars().map(width).sum()).fold(0.0, f32::max)
}
