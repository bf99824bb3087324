//! Sets the text of a field or a comment in a box, in Helvetica.

use crate::font::standard::{self, Encoding};

/// Between the box and the text, in points.
const PADDING: f32 = 2.;
/// In ems: from one baseline to the next, and from a line's middle down to its baseline.
const LEADING: f32 = 1.15;
const BASELINE_DROP: f32 = 0.35;
/// The range of font sizes where a field leaves the size to the viewer.
const MAX_AUTOMATIC_SIZE: f32 = 12.;
const MIN_AUTOMATIC_SIZE: f32 = 4.;

pub struct Setting {
    /// Of the box, whose bottom left corner is the origin.
    pub size: (f32, f32),
    /// Instructions that choose a font's size and a colour.
    pub style: String,
    /// The share of a line's spare room that goes before it.
    pub alignment: f32,
    pub wraps: bool,
    /// If the box is a row of cells, one for each character.
    pub cells: Option<u32>,
}

/// The instructions, and whether the font has every character.
pub fn typeset(text: &str, setting: &Setting) -> (String, bool) {
    let code = |character: char| match character {
        '\n' | '\r' if setting.wraps => Some(b'\n'),
        _ if character.is_whitespace() => Some(b' '),
        _ => (b'!'..=u8::MAX).find(|code| Encoding::WinAnsi.char(*code) == Some(character)),
    };
    let codes: Vec<_> = text.replace("\r\n", "\n").chars().map(code).collect();
    let is_whole = !codes.contains(&None);
    let codes: Vec<u8> = codes.into_iter().map(|code| code.unwrap_or(b'?')).collect();

    let (width, height) = setting.size;
    let room = width - 2. * PADDING;
    let fitting = if setting.wraps { f32::MAX } else { (room / ems(&codes)).min(height / LEADING) };
    let stated = operands(&setting.style, "Tf", 1).map(|size| size[0]).filter(|size| *size > 0.);
    let automatic = fitting.min(MAX_AUTOMATIC_SIZE);
    let size = stated.unwrap_or(automatic.max(MIN_AUTOMATIC_SIZE));
    let grey = || operands(&setting.style, "g", 1).map(|grey| grey.repeat(3));
    let colour = operands(&setting.style, "rg", 3).or_else(grey).unwrap_or(vec![0.; 3]);
    let mut out =
        format!("BT /Text {size:.3} Tf {:.3} {:.3} {:.3} rg\n", colour[0], colour[1], colour[2]);
    let mut show = |codes: &[u8], x: f32, middle: f32| {
        let hex: String = codes.iter().map(|code| format!("{code:02x}")).collect();
        out += &format!("1 0 0 1 {x:.3} {:.3} Tm <{hex}> Tj\n", middle - size * BASELINE_DROP);
    };
    let start = |line: &[u8]| PADDING + (room - ems(line) * size).max(0.) * setting.alignment;
    if let Some(cells) = setting.cells {
        for (index, code) in codes.chunks(1).enumerate() {
            let middle = (index as f32 + 0.5) * width / cells as f32;
            show(code, middle - ems(code) * size / 2., height / 2.);
        }
    } else if setting.wraps {
        for (index, line) in wrap(&codes, room / size).iter().enumerate() {
            show(line, start(line), height - PADDING - (index as f32 + 0.5) * size * LEADING);
        }
    } else {
        show(&codes, start(&codes), height / 2.);
    }
    (out + "ET", is_whole)
}

/// The numbers before the last use of an operator.
fn operands(style: &str, operator: &str, count: usize) -> Option<Vec<f32>> {
    let words: Vec<_> = style.split_whitespace().collect();
    let end = words.iter().rposition(|word| *word == operator)?;
    let number = |word: &&str| word.parse().ok().filter(|it: &f32| it.is_finite());
    words[end.checked_sub(count)?..end].iter().map(number).collect()
}

fn ems(codes: &[u8]) -> f32 {
    codes
        .iter()
        .map(|code| standard::width("helvetica", *code, Encoding::WinAnsi.char(*code)))
        .sum()
}

/// Breaks between words, into lines of up to `room` ems.
fn wrap(codes: &[u8], room: f32) -> Vec<Vec<u8>> {
    let mut lines: Vec<Vec<u8>> = Vec::new();
    for paragraph in codes.split(|code| *code == b'\n') {
        let (mut line, mut used) = (Vec::new(), 0.);
        for word in paragraph.split_inclusive(|code| *code == b' ') {
            if !line.is_empty() && used + ems(word.trim_ascii_end()) > room {
                lines.push(std::mem::take(&mut line));
                used = 0.;
            }
            line.extend(word);
            used += ems(word);
        }
        lines.push(line);
    }
    lines
}
