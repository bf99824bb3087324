//! The filters of streams. Each works a chunk at a time, so that no stream is held whole.

mod ascii;
mod compress;
mod predictor;

use satchel_io::{Budget, Result};
use std::io::{self, BufRead, Read};

pub use ascii::hex_digit;
pub use compress::{Flate, Lzw, RunLength};
pub use predictor::predictor;

/// About how much a filter takes or gives in one step.
const CHUNK: usize = 32 << 10;

pub type Reader<'a> = Box<dyn BufRead + 'a>;

/// Looks up a number in a filter's parameters.
pub type Setting<'a> = &'a dyn Fn(&str) -> Option<u32>;

pub enum Step {
    /// This many bytes of the input were used.
    Used(usize),
    Done,
}

pub trait Filter {
    /// Decodes some of `input`, which is empty at its end, to `out`. What was written to `out`
    /// before an error still counts.
    fn step(&mut self, input: &[u8], out: &mut Vec<u8>) -> Result<Step>;
}

/// By its name in a PDF, a filter that is no image codec.
pub fn by_name(name: &[u8], setting: Setting) -> Option<Box<dyn Filter>> {
    Some(match name {
        b"FlateDecode" | b"Fl" => Box::new(compress::Flate::default()),
        b"LZWDecode" | b"LZW" => Box::new(compress::Lzw::new(setting("EarlyChange") != Some(0))),
        b"RunLengthDecode" | b"RL" => Box::new(compress::RunLength::default()),
        b"ASCII85Decode" | b"A85" => Box::new(ascii::Base85::default()),
        b"ASCIIHexDecode" | b"AHx" => Box::new(ascii::Hex::default()),
        _ => return None,
    })
}

pub fn apply<'a>(inner: Reader<'a>, filter: Box<dyn Filter>, budget: &'a Budget) -> Reader<'a> {
    Box::new(Filtered { inner, filter, budget, out: Vec::new(), at: 0, end: None })
}

struct Filtered<'a> {
    inner: Reader<'a>,
    filter: Box<dyn Filter>,
    budget: &'a Budget<'a>,
    out: Vec<u8>,
    at: usize,
    /// How the filter ended, which is told once `out` has been read.
    end: Option<Result<()>>,
}

impl BufRead for Filtered<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.at == self.out.len() {
            if let Some(end) = &self.end {
                end.clone()?;
                break;
            }
            self.out.clear();
            self.at = 0;
            let input = self.inner.fill_buf()?;
            let input = &input[..input.len().min(CHUNK)];
            let step = self.filter.step(input, &mut self.out);
            let used = if let Ok(Step::Used(used)) = step { used } else { 0 };
            self.budget.spend((used + self.out.len()) as u64 / 4 + 16)?;
            match step {
                Ok(Step::Used(_)) if used + self.out.len() > 0 => self.inner.consume(used),
                ended => self.end = Some(ended.map(drop)),
            }
        }
        Ok(&self.out[self.at..])
    }

    fn consume(&mut self, amount: usize) {
        self.at += amount;
    }
}

impl Read for Filtered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
