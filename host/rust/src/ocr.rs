//! Satchel's own OCR, as a preprocessor.

use crate::builder::cores;
use crate::runtime::{Accelerator, Converter};
use crate::{Code, Description, Error, Job, Outcome, Preprocessor, Result, UploadSource};
use std::fs;
use std::path::Path;
use std::sync::Arc;

/// A hub's client puts each model in a folder of its own, and its cache goes deeper.
const MAX_DEPTH: usize = 3;
/// Each takes some 20 MB for its picture, and a page has too few for more.
const MAX_THREADS: usize = 8;

/// The files of the PP-OCR models that [`ocr`] reads with. `docs/ocr.md` says where to get them.
#[derive(Clone)]
pub struct OcrModels {
    files: Vec<(String, UploadSource)>,
    threads: usize,
}

impl OcrModels {
    /// From any source, each with its relative path: `det.onnx` and `rec.onnx`, say.
    pub fn new(files: impl IntoIterator<Item = (impl Into<String>, UploadSource)>) -> Self {
        Self {
            files: files.into_iter().map(|(name, source)| (name.into(), source)).collect(),
            threads: cores().min(MAX_THREADS),
        }
    }

    /// From a folder and those inside it.
    pub fn from_folder(folder: impl AsRef<Path>) -> Result<Self> {
        let (folder, mut files) = (folder.as_ref(), Vec::new());
        list(folder, "", MAX_DEPTH, &mut files).map_err(|cause| {
            let message = format!("The OCR models in {} cannot be read: {cause}", folder.display());
            Error::new(Code::InvalidArgument, message)
        })?;
        files.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(Self::new(files))
    }

    /// The threads that run the networks natively, outside the memory cap: one for each core unless
    /// set. With 0 they run inside the sandbox, as in a JS host.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }
}

fn list(
    folder: &Path,
    prefix: &str,
    depth: usize,
    files: &mut Vec<(String, UploadSource)>,
) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with('.') {
            continue;
        } else if path.is_file() {
            files.push((format!("{prefix}{name}"), UploadSource::from_path(&path)?));
        } else if path.is_dir() && depth > 0 {
            list(&path, &format!("{prefix}{name}/"), depth - 1, files)?;
        }
    }
    Ok(())
}

/// Reads scans, photos and screenshots. Fails if a model is missing.
///
/// ```no_run
/// use satchel::{OcrModels, Satchel, builtins, ocr};
///
/// let list = [vec![ocr(OcrModels::from_folder("models")?)?], builtins()].concat();
/// let satchel = Satchel::builder().preprocessors(list).build()?;
/// # Ok::<(), satchel::Error>(())
/// ```
pub fn ocr(OcrModels { files, threads }: OcrModels) -> Result<Arc<dyn Preprocessor>> {
    let (component, (names, files)) =
        (Converter::ocr()?, files.into_iter().unzip::<_, _, Vec<_>, Vec<_>>());
    let description = component.describe_ocr(&names)?;
    let accelerator = Arc::new(Accelerator::new(names, files, threads));
    Ok(Arc::new(Ocr { component, description, accelerator }))
}

struct Ocr {
    component: Converter,
    description: Description,
    accelerator: Arc<Accelerator>,
}

impl Preprocessor for Ocr {
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn process(&self, job: &Job) -> Result<Outcome> {
        self.component.read_scan(&self.accelerator, job)
    }
}
