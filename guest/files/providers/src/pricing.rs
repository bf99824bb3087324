//! Estimates of what pictures and recordings cost in tokens. They lean high.

/// What a family of models charges.
#[derive(Clone, Copy, Debug)]
pub enum Pricing {
    Claude,
    Gpt,
    Gemini,
    /// Gemini before version 3.
    Gemini2,
}

impl std::str::FromStr for Pricing {
    type Err = ();

    fn from_str(name: &str) -> Result<Self, ()> {
        match name {
            "claude" => Ok(Self::Claude),
            "gpt" => Ok(Self::Gpt),
            "gemini" => Ok(Self::Gemini),
            "gemini-2" => Ok(Self::Gemini2),
            _ => Err(()),
        }
    }
}

impl Pricing {
    /// The picture of a PDF's page. Its text comes on top.
    pub fn page(self) -> u64 {
        match self {
            Self::Claude => 1600,
            Self::Gpt => 1105,
            Self::Gemini => 560,
            Self::Gemini2 => 258,
        }
    }

    pub fn image(self, width: u32, height: u32) -> u64 {
        let squares =
            |edge: u32| u64::from(width.div_ceil(edge)) * u64::from(height.div_ceil(edge));
        match self {
            Self::Claude => squares(28),
            // Some models count small patches, and others up to eight large tiles.
            Self::Gpt => squares(32).max(85 + 170 * squares(512).min(8)),
            Self::Gemini => 1120,
            Self::Gemini2 => 258 * squares(768),
        }
    }

    /// Gemini charges 32 tokens for a second of sound, and about 300 for one of video. The length
    /// is taken from the size, at a low bit rate for the type.
    pub fn recording(mime_type: &str, size: u64) -> u64 {
        let (bytes_a_second, tokens_a_second) = match mime_type {
            media::WAV | media::FLAC => (32_000, 32),
            _ if mime_type.starts_with("audio/") => (8_000, 32),
            _ => (64_000, 300),
        };
        size.div_ceil(bytes_a_second) * tokens_a_second
    }
}
