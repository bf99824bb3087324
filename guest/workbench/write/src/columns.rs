//! Shares a table's width among its columns.

/// One word, such as a URL, claims no more of the width than this.
const MAX_WORD_SHARE: f32 = 0.4;

/// Each column comes as the widths of its longest word and of its longest line.
/// Room beyond the longest words is dealt out evenly, so that a column of short texts never wraps.
pub fn share(columns: &[(f32, f32)], total: f32) -> Vec<f32> {
    let mut widths: Vec<_> =
        columns.iter().map(|(word, _)| word.min(total * MAX_WORD_SHARE)).collect();
    let mut order: Vec<_> = (0..columns.len()).collect();
    order.sort_by(|one, other| {
        (columns[*one].1 - widths[*one]).total_cmp(&(columns[*other].1 - widths[*other]))
    });
    let mut spare = (total - widths.iter().sum::<f32>()).max(0.0);
    for (done, at) in order.into_iter().enumerate() {
        let more = (columns[at].1 - widths[at]).min(spare / (columns.len() - done) as f32);
        (widths[at], spare) = (widths[at] + more, spare - more);
    }
    let scale = total / widths.iter().sum::<f32>();
    widths.into_iter().map(|width| width * scale).collect()
}

/// How much narrower its text must be for no word to be broken.
pub fn squeeze(columns: &[(f32, f32)], total: f32) -> f32 {
    (total / columns.iter().map(|(word, _)| word.min(total * MAX_WORD_SHARE)).sum::<f32>()).min(1.0)
}

/// A table is set no smaller than this. One that needs more turns the paper.
pub const MIN_SQUEEZE: f32 = 0.7;

/// In ems, where the font is not known.
pub fn estimate(text: &str) -> f32 {
    let width = |c: char| match c {
        '\u{2e80}'.. => 1.0,
        'i' | 'l' | 'j' | 't' | 'f' | 'r' | ' ' | '.' | ',' | '-' => 0.33,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 0.88,
        _ if c.is_uppercase() => 0.66,
        _ => 0.55,
    };
    text.lines().map(|line| line.chars().map(width).sum()).fold(0.0, f32::max)
}
