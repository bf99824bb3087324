//! How a cell's text is set, as far as that changes what it says.
//!
//! A text in several fonts is still one string, so that a million shared ones stay small. Each of
//! its runs starts with one of the noncharacters that Unicode keeps for such use.

use satchel_document::{Paint, Style, SymbolFont};

/// To this is added a bit for each of the [`MARKS`] and [`COLOURS`].
const FIRST_RUN_MARK: u32 = 0xfdd0;
const MARKS: [(u32, Style); 3] =
    [(1, Style::STRIKE), (2, Style::SUPERSCRIPT), (4, Style::SUBSCRIPT)];
/// Those in which people hide a part of a cell.
const COLOURS: [(u32, Paint); 2] = [(8, Paint::WHITE), (16, Paint::BLACK)];

#[derive(Clone, Copy, Default)]
pub struct Font {
    pub style: Style,
    /// Unset for the automatic colour.
    pub colour: Paint,
    pub symbols: Option<SymbolFont>,
}

#[derive(Clone, Copy, Default)]
pub struct Look {
    pub font: Font,
    pub fill: Paint,
    /// Whether its number format shows no text.
    pub hides_text: bool,
}

impl Font {
    /// Adds a run in this font to a cell's text. What comes before the first is in the cell's own.
    pub fn push_run(self, words: &str, text: &mut String) {
        let marks = MARKS.iter().filter(|(_, mark)| self.style.has(*mark)).map(|(bit, _)| bit);
        let colours =
            COLOURS.iter().filter(|(_, it)| self.colour.is_lost_on(*it)).map(|(bit, _)| bit);
        text.extend(char::from_u32(FIRST_RUN_MARK + marks.chain(colours).sum::<u32>()));
        text.extend(words.chars().map(|c| self.symbols.map_or(c, |font| font.draw(c))));
    }

    /// Marks the runs of a text, given the font of each and the UTF-16 unit at which it starts.
    pub fn with_runs(plain: String, runs: impl Iterator<Item = (usize, Self)>) -> String {
        let mut runs = runs.peekable();
        let Some(&(first, _)) = runs.peek() else { return plain };
        let units: Vec<u16> = plain.encode_utf16().collect();
        let mut start = first.min(units.len());
        let mut text = String::from_utf16_lossy(&units[..start]);
        while let Some((_, font)) = runs.next() {
            let end =
                runs.peek().map_or(units.len(), |(next, _)| (*next).clamp(start, units.len()));
            font.push_run(&String::from_utf16_lossy(&units[start..end]), &mut text);
            start = end;
        }
        text
    }

    /// The font that a character stands for, if it starts a run.
    fn of_mark(character: char) -> Option<Self> {
        let bits = u32::from(character).checked_sub(FIRST_RUN_MARK).filter(|bits| *bits < 32)?;
        let style =
            MARKS.iter().fold(Style::PLAIN, |all, (bit, mark)| all.with(*mark, bits & bit != 0));
        let colour =
            COLOURS.iter().find(|(bit, _)| bits & bit != 0).map_or(Paint::Unknown, |it| it.1);
        Some(Self { style, colour, symbols: None })
    }
}

impl Look {
    pub const PLAIN: Self = Self {
        font: Font { style: Style::PLAIN, colour: Paint::Unset, symbols: None },
        fill: Paint::Unset,
        hides_text: false,
    };

    /// Whether a text in this look is just its characters.
    #[inline]
    pub fn is_plain(&self) -> bool {
        let Font { style, symbols, .. } = self.font;
        style == Style::PLAIN
            && symbols.is_none()
            && !self.hides_text
            && !self.hides_font(self.font)
    }

    #[inline]
    pub fn hides_font(&self, font: Font) -> bool {
        font.colour.is_lost_on(self.fill.or(Paint::WHITE))
    }

    /// Each run of a text with its font.
    pub fn runs<'a>(&self, text: &'a str) -> impl Iterator<Item = (&'a str, Font)> {
        let marks = text.chars().filter_map(Font::of_mark);
        text.split(|c| Font::of_mark(c).is_some()).zip(std::iter::once(self.font).chain(marks))
    }
}

/// A quick test: in UTF-8, all marks of runs start with the byte 0xef.
#[inline]
pub fn may_have_runs(text: &str) -> bool {
    !text.is_ascii() && text.as_bytes().contains(&0xef)
}

pub fn without_runs(text: &str) -> String {
    text.replace(|c| Font::of_mark(c).is_some(), "")
}
