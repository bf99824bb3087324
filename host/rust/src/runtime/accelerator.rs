//! The import `accelerator`: runs the networks of OCR with this machine's vectors and threads.

use super::sandbox::Sandbox;
use super::wit::accelerator::{self, Picture};
use crate::networks::Network;
use crate::{Code, Error, Result, UploadSource};
use parking_lot::Mutex;
use std::io::Cursor;
use std::sync::{Arc, OnceLock};
use std::thread;

pub struct Accelerator {
    pub names: Vec<String>,
    pub files: Vec<UploadSource>,
    /// For each file, once it is loaded.
    networks: Vec<Mutex<Option<Arc<Network>>>>,
    threads: usize,
}

impl Accelerator {
    pub fn new(names: Vec<String>, files: Vec<UploadSource>, threads: usize) -> Self {
        Self { networks: files.iter().map(|_| Mutex::default()).collect(), names, files, threads }
    }

    /// None for a file that is no such network. The guest then tries it, and says what is wrong.
    fn network(&self, model: usize) -> Result<Option<Arc<Network>>> {
        let Some(slot) = self.networks.get(model).filter(|_| self.threads > 0) else {
            return Ok(None);
        };
        let mut slot = slot.lock();
        if slot.is_none() {
            *slot = Network::load(Cursor::new(self.files[model].bytes()?)).ok().map(Arc::new);
        }
        Ok(slot.clone())
    }

    fn run(&self, model: usize, pictures: &[Picture]) -> Result<Vec<Vec<u8>>> {
        let failure =
            |cause: &str| Error::new(Code::Unsupported, format!("An OCR model failed: {cause}."));
        let network = self.network(model)?.ok_or_else(|| failure("it is not loaded"))?;
        let answers: Vec<_> = pictures.iter().map(|_| OnceLock::new()).collect();
        // Each thread takes the next picture that none has begun.
        let queue = Mutex::new(pictures.iter().zip(&answers));
        let work = || {
            for (Picture { width, pixels }, answer) in std::iter::from_fn(|| queue.lock().next()) {
                answer.get_or_init(|| network.run(pixels, *width as usize));
            }
        };
        thread::scope(|scope| {
            for _ in 1..self.threads.min(pictures.len()) {
                scope.spawn(work);
            }
            work();
        });
        let answers = answers.into_iter().filter_map(OnceLock::into_inner);
        answers.map(|answer| answer.map_err(|cause| failure(&cause))).collect()
    }
}

impl accelerator::Host for Sandbox {
    fn load(&mut self, model: u32) -> Result<Option<accelerator::Network>> {
        let Some(accelerator) = &self.accelerator else { return Ok(None) };
        Ok(accelerator.network(model as usize)?.map(|network| accelerator::Network {
            alphabet: network.alphabet.clone(),
            classes: network.classes() as u32,
            threads: accelerator.threads as u32,
        }))
    }

    fn run(&mut self, model: u32, pictures: Vec<Picture>) -> Result<Vec<Vec<u8>>> {
        let forbidden = || Error::new(Code::Forbidden, "Only OCR runs networks.");
        self.accelerator.as_ref().ok_or_else(forbidden)?.run(model as usize, &pictures)
    }
}
