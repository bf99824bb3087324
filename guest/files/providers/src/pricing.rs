//! Estimates of what pictures and recordings cost in tokens. They lean high.

/// Claude charges a token for each square of so many pixels a side.
const CLAUDE_PATCH_EDGE: u32 = 28;
/// Some of OpenAI's models do the same, with a larger square.
const GPT_PATCH_EDGE: u32 = 32;
/// Others charge a base, and a price for each tile. They first scale a picture down to a few tiles.
const GPT_BASE_TOKENS: u64 = 85;
const GPT_TILE_TOKENS: u64 = 170;
const GPT_TILE_EDGE: u32 = 512;
const GPT_MAX_TILES: u64 = 8;
/// Gemini charges the same for any picture.
const GEMINI_IMAGE_TOKENS: u64 = 1120;
/// Before version 3 it charged for each tile, and for a page as for one tile.
const GEMINI_2_TILE_TOKENS: u64 = 258;
const GEMINI_2_TILE_EDGE: u32 = 768;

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
            Self::Gemini2 => GEMINI_2_TILE_TOKENS,
        }
    }

    pub fn image(self, width: u32, height: u32) -> u64 {
        let squares =
            |edge: u32| u64::from(width.div_ceil(edge)) * u64::from(height.div_ceil(edge));
        match self {
            Self::Claude => squares(CLAUDE_PATCH_EDGE),
            Self::Gpt => {
                let tiles = squares(GPT_TILE_EDGE).min(GPT_MAX_TILES);
                squares(GPT_PATCH_EDGE).max(GPT_BASE_TOKENS + GPT_TILE_TOKENS * tiles)
            }
            Self::Gemini => GEMINI_IMAGE_TOKENS,
            Self::Gemini2 => GEMINI_2_TILE_TOKENS * squares(GEMINI_2_TILE_EDGE),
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
