//! Changes to plain bytes.

/// Room for a part to grow by in one step.
const GROWTH_BYTES: usize = 256;
/// Numbers at the edges of their types, which changes to single digits seldom reach.
const EDGES: &str = "0 -1 255 256 65535 65536 1048576 2147483647 -2147483648 4294967295 \
    4294967296 9223372036854775807 -9223372036854775808 18446744073709551615 0.0000001 1e308 \
    999999999999999999999999999999999999999";

pub struct Random(u64);

impl Random {
    pub fn new(seed: u32) -> Self {
        Self(seed.into())
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound.max(1)
    }

    pub fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items: Vec<T> = items.into_iter().collect();
        let index = self.below(items.len());
        items.into_iter().nth(index)
    }
}

/// One of libFuzzer's changes or, now and then, an extreme value for a written number.
pub fn bytes(input: &[u8], random: &mut Random) -> Vec<u8> {
    if random.below(5) == 0
        && let Some(output) = with_edge(input, random)
    {
        return output;
    }
    let mut output = [input, &[0; GROWTH_BYTES]].concat();
    let size = libfuzzer_sys::fuzzer_mutate(&mut output, input.len(), input.len() + GROWTH_BYTES);
    output.truncate(size);
    output
}

fn with_edge(input: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    let from = random.below(input.len());
    let start = from + input[from..].iter().position(u8::is_ascii_digit)?;
    let digits = input[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let edge = random.pick(EDGES.split(' '))?;
    Some([&input[..start], edge.as_bytes(), &input[start + digits..]].concat())
}
