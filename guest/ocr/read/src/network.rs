//! A network that runs here, or natively in the host.

use crate::Grey;
use satchel_io::{Budget, Error, Result, Source, TRANSFER_BYTES};
use std::io::{self, BufReader, Read, Seek, SeekFrom};

/// `wit/accelerator.wit`.
pub trait Accelerator {
    fn load(&self, model: usize) -> Result<Option<Native>>;
    fn run(&self, model: usize, pictures: &[Grey]) -> Result<Vec<Vec<u8>>>;
}

pub struct Native {
    pub alphabet: String,
    pub classes: usize,
    pub threads: usize,
}

pub(crate) struct Network<'a> {
    pub alphabet: String,
    pub classes: usize,
    /// How many pictures are best run at once.
    pub batch: usize,
    name: &'a str,
    runner: Runner<'a>,
}

enum Runner<'a> {
    Own(satchel_networks::Network),
    Host(&'a dyn Accelerator, usize),
}

/// Each of a host's threads gets so many pictures, so that none waits long for the others.
const PICTURES_PER_THREAD: usize = 4;
const WORK_PER_MODEL_BYTE: u64 = 1;

impl<'a> Network<'a> {
    pub fn load(
        name: &'a str,
        index: usize,
        source: &dyn Source,
        accelerator: &'a dyn Accelerator,
        budget: &Budget,
    ) -> Result<Self> {
        if let Some(Native { alphabet, classes, threads }) = accelerator.load(index)? {
            let (batch, runner) = (threads * PICTURES_PER_THREAD, Runner::Host(accelerator, index));
            return Ok(Self { alphabet, classes, batch: batch.max(1), name, runner });
        }
        budget.spend(source.size() * WORK_PER_MODEL_BYTE)?;
        let mut file = ModelFile { source, position: 0, fault: None };
        let loaded =
            satchel_networks::Network::load(BufReader::with_capacity(TRANSFER_BYTES, &mut file));
        let mut own =
            loaded.map_err(|cause| file.fault.unwrap_or_else(|| unusable(name, &cause)))?;
        let (alphabet, classes) = (std::mem::take(&mut own.alphabet), own.classes());
        Ok(Self { alphabet, classes, batch: 1, name, runner: Runner::Own(own) })
    }

    pub fn is_native(&self) -> bool {
        matches!(self.runner, Runner::Host(..))
    }

    pub fn run(
        &self,
        pictures: &[Grey],
        work_per_pixel: u64,
        budget: &Budget,
    ) -> Result<Vec<Vec<u8>>> {
        let mut answers = Vec::new();
        for batch in pictures.chunks(self.batch) {
            budget.spend(batch.iter().map(|it| it.pixels.len() as u64 * work_per_pixel).sum())?;
            match &self.runner {
                Runner::Host(host, model) => answers.extend(host.run(*model, batch)?),
                Runner::Own(own) => {
                    let answer = own.run(&batch[0].pixels, batch[0].width);
                    answers.push(answer.map_err(|cause| unusable(self.name, &cause))?);
                }
            }
        }
        Ok(answers)
    }
}

fn unusable(name: &str, cause: &str) -> Error {
    Error::unsupported(format!("The OCR model {name} cannot be run: {cause}."))
}

/// Keeps a store's fault, which the parser would report as a damaged model.
struct ModelFile<'a> {
    source: &'a dyn Source,
    position: u64,
    fault: Option<Error>,
}

impl Read for ModelFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.source.read(self.position, buffer.len().min(TRANSFER_BYTES));
        let bytes = bytes.inspect_err(|fault| self.fault = Some(fault.clone()))?;
        buffer[..bytes.len()].copy_from_slice(&bytes);
        self.position += bytes.len() as u64;
        Ok(bytes.len())
    }
}

impl Seek for ModelFile<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
            SeekFrom::End(offset) => self.source.size().saturating_add_signed(offset),
        };
        Ok(self.position)
    }
}
