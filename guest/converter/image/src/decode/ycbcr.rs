//! Turns the planes of a video codec into RGB, a row at a time. The libraries do it only for a
//! whole picture, which takes twice the memory of its planes again.

/// Fixed-point factors have so many bits after the point.
const FRACTION_BITS: u32 = 14;

/// How samples are read as colours (ITU-T H.273).
pub struct Matrix {
    luma_offset: i32,
    luma: i32,
    /// What blue and red differences add to red, green and blue.
    chroma: [[i32; 2]; 3],
}

impl Matrix {
    /// `coefficients` is the standard's number. Without `is_full_range`, white is 235.
    pub fn new(coefficients: u16, is_full_range: bool) -> Self {
        // The weights of red and blue in lightness: of BT.709, of BT.2020, and else of BT.601.
        let (red, blue) = match coefficients {
            1 => (0.2126, 0.0722),
            9 | 10 => (0.2627, 0.0593),
            _ => (0.299, 0.114),
        };
        let (luma, chroma) = if is_full_range { (1., 1.) } else { (255. / 219., 255. / 224.) };
        let (to_red, to_blue, green) = (2. * (1. - red), 2. * (1. - blue), 1. - red - blue);
        let fixed = |factor: f32| (factor * (1 << FRACTION_BITS) as f32).round() as i32;
        let factors =
            [[0., to_red], [-to_blue * blue / green, -to_red * red / green], [to_blue, 0.]];
        Self {
            luma_offset: if is_full_range { 0 } else { 16 },
            luma: fixed(luma),
            chroma: factors.map(|pair| pair.map(|factor| fixed(factor * chroma))),
        }
    }

    #[inline]
    pub fn rgb(&self, [luma, blue, red]: [u8; 3]) -> [u8; 3] {
        let light = (i32::from(luma) - self.luma_offset) * self.luma + (1 << (FRACTION_BITS - 1));
        let [blue, red] = [blue, red].map(|difference| i32::from(difference) - 128);
        self.chroma
            .map(|[b, r]| ((light + b * blue + r * red) >> FRACTION_BITS).clamp(0, 255) as u8)
    }
}
