//! The glyphs of a page, packed. A long book has ten million, so each is one small write.

use crate::{Direction, Face, Glyph};

/// The first two bits of a `ShortText` that is an index into the long texts. No UTF-8 starts with
/// them.
const LONG: u32 = 0b10 << 30;
/// So many spare glyphs are added at a time.
const GROWTH: usize = 256;

/// A glyph's text in up to four bytes of UTF-8, with zeros after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShortText(pub(crate) [u8; 4]);

impl ShortText {
    pub fn new(text: &str) -> Option<Self> {
        let bytes = text.as_bytes();
        (bytes.len() <= 4 && !bytes.contains(&0))
            .then(|| Self(std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    fn long_index(self) -> Option<usize> {
        let bits = u32::from_be_bytes(self.0);
        (bits >> 30 == LONG >> 30).then_some((bits ^ LONG) as usize)
    }
}

/// What consecutive glyphs have in common, which is stored once for all of them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct RunStyle {
    y: f32,
    size: f32,
    pub direction: Direction,
    face: Face,
    tag: Option<u16>,
}

impl RunStyle {
    #[inline]
    pub fn on(self, packed: &Packed) -> Glyph {
        let (Self { y, size, direction, face, tag }, Packed { x, advance, .. }) = (self, *packed);
        Glyph { x, y, advance, size, direction, face, tag }
    }
}

/// What each glyph has of its own.
#[derive(Clone, Copy, Default)]
pub struct Packed {
    pub(crate) x: f32,
    pub(crate) advance: f32,
    pub(crate) text: ShortText,
}

impl Packed {
    #[inline(always)]
    pub fn place(&mut self, x: f32, advance: f32, text: ShortText) {
        *self = Self { x, advance, text };
    }
}

#[derive(Default)]
pub(crate) struct Glyphs {
    /// Those from `count` on are spare, so that the loop which fills them has nothing to call.
    packed: Vec<Packed>,
    count: usize,
    /// Each with the first glyph that has it.
    styles: Vec<(usize, RunStyle)>,
    long_texts: Vec<Box<str>>,
    long_bytes: usize,
}

impl Glyphs {
    #[inline]
    pub fn packed(&self) -> &[Packed] {
        &self.packed[..self.count]
    }

    pub fn long_bytes(&self) -> usize {
        self.long_bytes
    }

    pub fn push(&mut self, text: &str, glyph: &Glyph) {
        let text = ShortText::new(text).unwrap_or_else(|| {
            self.long_bytes += text.len();
            self.long_texts.push(text.into());
            ShortText((LONG | (self.long_texts.len() - 1) as u32).to_be_bytes())
        });
        self.fill(glyph, |spare| {
            spare[0].place(glyph.x, glyph.advance, text);
            1
        });
    }

    #[inline(always)]
    pub fn fill(&mut self, like: &Glyph, fill: impl FnOnce(&mut [Packed]) -> usize) {
        if self.packed.len() == self.count {
            self.grow();
        }
        let added = fill(&mut self.packed[self.count..]);
        if added > 0 {
            self.enter_style(like);
            self.count += added;
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.packed.resize(self.count + GROWTH, Packed::default());
    }

    #[inline(always)]
    fn enter_style(&mut self, glyph: &Glyph) {
        let Glyph { y, size, direction, face, tag, .. } = *glyph;
        let style = RunStyle { y, size, direction, face, tag };
        if self.styles.last().is_none_or(|(_, last)| *last != style) {
            self.styles.push((self.count, style));
        }
    }

    pub fn truncate(&mut self, count: usize) {
        let dropped = self.packed().get(count..).unwrap_or_default();
        if let Some(first) = dropped.iter().find_map(|it| it.text.long_index()) {
            self.long_bytes -= self.long_texts.drain(first..).map(|it| it.len()).sum::<usize>();
        }
        self.count = self.count.min(count);
        self.styles.truncate(self.styles.partition_point(|(first, _)| *first < count));
    }

    pub fn clear(&mut self) {
        (self.count, self.long_bytes) = (0, 0);
        self.styles.clear();
        self.long_texts.clear();
    }

    /// The runs of glyphs with one style, each with the index of its first glyph.
    pub fn runs(&self) -> impl Iterator<Item = (usize, RunStyle, &[Packed])> {
        self.runs_from(0)
    }

    fn runs_from(&self, start: usize) -> impl Iterator<Item = (usize, RunStyle, &[Packed])> {
        let styles =
            &self.styles[self.styles.partition_point(|it| it.0 <= start).saturating_sub(1)..];
        let ends = styles.iter().skip(1).map(|(first, _)| *first).chain([self.count]);
        styles.iter().zip(ends).map(move |(&(first, style), end)| {
            let first = first.max(start).min(end);
            (first, style, &self.packed[first..end])
        })
    }

    pub fn iter_from(&self, start: usize) -> impl Iterator<Item = (Glyph, &str)> {
        let whole = |style: RunStyle, packed| (style.on(packed), self.text(packed));
        let runs = self.runs_from(start);
        runs.flat_map(move |(_, style, run)| run.iter().map(move |it| whole(style, it)))
    }

    #[inline]
    pub fn text<'a>(&'a self, packed: &'a Packed) -> &'a str {
        /// Slicing this is cheaper than checking a byte for UTF-8.
        const ASCII: &str = {
            const BYTES: [u8; 128] = {
                let (mut bytes, mut at) = ([0; 128], 0);
                while at < bytes.len() {
                    bytes[at] = at as u8;
                    at += 1;
                }
                bytes
            };
            let Ok(text) = str::from_utf8(&BYTES) else { panic!("ASCII is UTF-8") };
            text
        };
        match u32::from_le_bytes(packed.text.0) as usize {
            byte @ 1..128 => &ASCII[byte..=byte],
            _ => self.other_text(&packed.text),
        }
    }

    fn other_text<'a>(&'a self, text: &'a ShortText) -> &'a str {
        let length = 4 - u32::from_le_bytes(text.0).leading_zeros() as usize / 8;
        match text.long_index() {
            Some(index) => &self.long_texts[index],
            None => str::from_utf8(&text.0[..length]).unwrap_or_default(),
        }
    }
}
