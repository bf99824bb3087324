//! Reads the characters of strips. For each few columns the recognizer names a character or none,
//! and a character lasts until it names another.

use crate::line::COLUMNS_PER_STEP;
use crate::network::Network;
use crate::{Grey, Models};
use satchel_io::{Budget, Result};

/// A wider strip takes more than 12 MiB, and is read in pieces.
const MAX_WIDTH: usize = 1280;
/// Pieces share two ems, so that a character at the seam is whole in both.
const OVERLAP: usize = 64;
pub const WORK_PER_PIXEL: u64 = 330;

pub struct Recognizer<'a> {
    network: Network<'a>,
    alphabet: Vec<char>,
}

#[derive(Clone, Copy)]
pub struct Letter {
    pub character: char,
    /// About its middle, in the strip.
    pub x: f32,
    pub confidence: f32,
}

#[derive(Clone, Copy)]
struct Step {
    class: usize,
    x: f32,
    confidence: f32,
}

impl<'a> Recognizer<'a> {
    pub fn load(models: &Models<'a>, budget: &Budget) -> Result<Self> {
        let (network, alphabet) = models.recognizer(budget)?;
        Ok(Self { network, alphabet })
    }

    pub fn is_native(&self) -> bool {
        self.network.is_native()
    }

    pub fn batch(&self) -> usize {
        self.network.batch
    }

    pub fn read(&self, strips: &[Grey], budget: &Budget) -> Result<Vec<Vec<Letter>>> {
        let (mut places, mut pieces) = (Vec::new(), Vec::new());
        for (index, strip) in strips.iter().enumerate() {
            let advance = strip.width.saturating_sub(OVERLAP).max(1);
            let count = advance.div_ceil(MAX_WIDTH - OVERLAP);
            let step = advance.div_ceil(count).next_multiple_of(COLUMNS_PER_STEP);
            for left in (0..advance).step_by(step) {
                places.push((index, left));
                pieces.push(strip.columns(left, (step + OVERLAP).min(strip.width - left)));
            }
        }
        let answers = self.network.run(&pieces, WORK_PER_PIXEL, budget)?;
        let mut steps = vec![Vec::new(); strips.len()];
        for (((index, left), piece), answer) in places.into_iter().zip(&pieces).zip(answers) {
            let answer = answer.as_chunks().0;
            let step = |(&[a, b, c, d], number): (&[u8; 4], u16)| Step {
                class: u16::from_le_bytes([a, b]).into(),
                x: left as f32
                    + (f32::from(number) + 0.5) * piece.width as f32 / answer.len() as f32,
                confidence: f32::from(u16::from_le_bytes([c, d])) / f32::from(u16::MAX),
            };
            join(&mut steps[index], answer.iter().zip(0..).map(step).collect());
        }
        Ok(steps.iter().map(|steps| self.letters(steps)).collect())
    }

    fn letters(&self, steps: &[Step]) -> Vec<Letter> {
        let letter = |run: &[Step]| {
            let character = *self.alphabet.get(run[0].class).filter(|it| **it != '\0')?;
            let confidence = run.iter().map(|step| step.confidence).fold(0.0, f32::max);
            Some(Letter { character, x: (run[0].x + run[run.len() - 1].x) / 2.0, confidence })
        };
        steps.chunk_by(|a, b| a.class == b.class).filter_map(letter).collect()
    }
}

/// Appends the steps of the `next` piece, which overlaps the last. The seam is at a character on
/// which both agree, as near the middle of the overlap as there is one.
fn join(steps: &mut Vec<Step>, next: Vec<Step>) {
    let shared = next
        .first()
        .map_or(0, |first| steps.iter().rev().take_while(|it| it.x > first.x - 1.0).count());
    let (start, shared) = (steps.len() - shared, shared.min(next.len()));
    let is_agreed = |at: &usize| next[*at].class != 0 && next[*at].class == steps[start + at].class;
    let inner = shared / 4..shared - shared / 4;
    let seam =
        inner.filter(is_agreed).min_by_key(|at| at.abs_diff(shared / 2)).unwrap_or(shared / 2);
    steps.truncate(start + seam);
    steps.extend(&next[seam..]);
}
