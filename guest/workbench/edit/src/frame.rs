//! A widget's box, with its background and its border.

use crate::objects::{dictionary, number, numbers};
use lopdf::{Dictionary, Document, Object, Stream, dictionary};

/// A widget, as its text stands upright.
pub struct Frame {
    pub width: f32,
    pub height: f32,
    /// Quarter turns.
    turns: u32,
    /// Instructions for its background and border.
    background: String,
}

impl Frame {
    pub fn of(document: &Document, widget: &Dictionary) -> Self {
        let [left, bottom, right, top] =
            numbers(document, widget, "Rect").try_into().unwrap_or([0.0; 4]);
        let (across, down) = ((right - left).abs(), (top - bottom).abs());
        let characteristics = dictionary(document, widget, "MK");
        let turns = (number(document, &characteristics, "R").unwrap_or(0.0) as i32 / 90)
            .rem_euclid(4) as u32;
        let (width, height) = if turns % 2 == 1 { (down, across) } else { (across, down) };
        let colour = |key, operators: [&str; 3]| {
            let parts = numbers(document, &characteristics, key);
            let operator = operators[[1, 3, 4].iter().position(|count| *count == parts.len())?];
            Some(parts.iter().map(|part| format!("{part} ")).collect::<String>() + operator)
        };
        let line = number(document, &dictionary(document, widget, "BS"), "W").unwrap_or(1.0);
        let fill =
            colour("BG", ["g", "rg", "k"]).map(|it| format!("{it} 0 0 {width} {height} re f "));
        let inset = line / 2.0;
        let border = colour("BC", ["G", "RG", "K"]).filter(|_| line > 0.0);
        let border = border.map(|it| {
            format!("{it} {line} w {inset} {inset} {} {} re S ", width - line, height - line)
        });
        Self {
            width,
            height,
            turns,
            background: format!("q {}{}Q\n", fill.unwrap_or_default(), border.unwrap_or_default()),
        }
    }

    /// A form XObject that draws the background, the border and then `content`.
    pub fn form(&self, content: &[u8], resources: Object) -> Stream {
        let (cosine, sine) = [(1, 0), (0, 1), (-1, 0), (0, -1)][self.turns as usize];
        let entries = dictionary! {
            "Type" => "XObject",
            "Subtype" => "Form",
            "BBox" => Vec::from([0.0, 0.0, self.width, self.height].map(Object::from)),
            "Matrix" => Vec::from([cosine, sine, -sine, cosine, 0, 0].map(Object::Integer)),
            "Resources" => resources,
        };
        Stream::new(entries, [self.background.as_bytes(), content].concat())
    }
}
