//! Colours, as far as they decide whether text can be seen.

/// Channels that differ by no more than this look alike: `#f5f5f5` on white cannot be read.
const TOLERANCE: u8 = 10;

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 3]);

/// What letters or an area are painted with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Paint {
    /// Nothing of its own: it is inherited, or what lies below shows through.
    #[default]
    Unset,
    Solid(Colour),
    /// A picture, a gradient, or a colour that cannot be told. It hides no text, nor is it hidden.
    Unknown,
}

impl Colour {
    pub fn looks_like(self, other: Self) -> bool {
        self.0.into_iter().zip(other.0).all(|(one, other)| one.abs_diff(other) <= TOLERANCE)
    }
}

impl Paint {
    pub const WHITE: Self = Self::rgb([255; 3]);
    pub const BLACK: Self = Self::rgb([0; 3]);

    pub const fn rgb(channels: [u8; 3]) -> Self {
        Self::Solid(Colour(channels))
    }

    /// `RRGGBB`, with or without a `#` or two digits of opacity before it.
    pub fn from_hex(digits: &str) -> Self {
        let digits = digits.trim().trim_start_matches('#');
        match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
            Ok([_, channels @ ..]) if matches!(digits.len(), 6 | 8) => Self::rgb(channels),
            _ => Self::Unknown,
        }
    }

    /// This paint if it is set, and else the one that it lies on or inherits from.
    #[must_use]
    pub fn or(self, below: Self) -> Self {
        if self == Self::Unset { below } else { self }
    }

    /// Whether it may show on a white page.
    pub fn is_tinted(self) -> bool {
        !self.or(Self::WHITE).is_lost_on(Self::WHITE)
    }

    /// Whether letters in this paint are sure to be lost on `ground`.
    pub fn is_lost_on(self, ground: Self) -> bool {
        matches!((self, ground), (Self::Solid(ink), Self::Solid(ground)) if ink.looks_like(ground))
    }
}
