//! Estimates of what a file costs in tokens. They lean high.

/// What a family of models charges.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pricing {
    /// A PDF page: its text and its picture.
    page: u64,
    /// An image is charged by squares of this edge.
    tile_edge: u32,
    tile: u64,
}

impl Pricing {
    pub const CLAUDE: Self = Self { page: 3000, tile_edge: 28, tile: 1 };
    pub const GPT: Self = Self { page: 1500, tile_edge: 32, tile: 1 };
    pub const GEMINI: Self = Self { page: 560, tile_edge: 768, tile: 258 };

    pub fn pages(self, pages: u32) -> u64 {
        self.page * u64::from(pages)
    }

    pub fn image(self, width: u32, height: u32) -> u64 {
        let tiles = |pixels: u32| u64::from(pixels.div_ceil(self.tile_edge));
        tiles(width) * tiles(height) * self.tile
    }
}

/// Three bytes of UTF-8 a token suits tables and Chinese, and overstates English prose.
pub(crate) fn text_tokens(bytes: u64) -> u64 {
    bytes.div_ceil(3)
}
