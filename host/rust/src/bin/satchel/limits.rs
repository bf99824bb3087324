//! The flags that bound a conversion.

use satchel::{Builder, OcrModels, Options, Result, Satchel, UploadSource, builtins, ocr};
use std::{num::NonZero, path::PathBuf, thread, time::Duration};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Memory for one file, over all its instances [default: 256]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    max_memory: Option<u32>,

    /// Time for one file, with all that is inside it [default: 600, OCR aside]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,

    /// Files, and members of one file, that are converted at once [default: one for each core]
    #[arg(long, value_name = "COUNT")]
    threads: Option<NonZero<usize>>,

    /// Read scans and photos with the PP-OCR models in this folder
    #[arg(long, value_name = "MODELS_DIR", help_heading = None)]
    ocr: Option<PathBuf>,

    /// Threads for OCR; with 0, it runs inside the sandbox [default: one for each core]
    #[arg(long, value_name = "COUNT", requires = "ocr", help_heading = None)]
    ocr_threads: Option<usize>,

    /// A font for text that no other font at hand can show (repeatable)
    #[arg(long, value_name = "FILE", help_heading = None)]
    font: Vec<PathBuf>,

    /// Any other setting or limit, such as limits.maxPages=100 (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
}

impl Limits {
    pub fn threads(&self) -> NonZero<usize> {
        self.threads
            .or_else(|| thread::available_parallelism().ok())
            .unwrap_or(NonZero::<usize>::MIN)
    }

    pub fn builder(&self) -> Result<Builder> {
        // Without one for the whole, each step has its own, and so a long scan has the time it needs.
        let timeout = self.timeout.or(self.ocr.is_none().then_some(DEFAULT_TIMEOUT));
        let settings = timeout.into_iter().fold(Options::new(), Options::timeout);
        let settings = self.set.iter().fold(settings, |all, (name, value)| all.set(name, value));
        let fonts = self.font.iter().map(UploadSource::from_path).collect::<Result<Vec<_>>>()?;
        let mut builder =
            Satchel::builder().settings(settings).fonts(fonts).threads(self.threads());
        if let Some(folder) = &self.ocr {
            let models = OcrModels::from_folder(folder)?;
            let models = self.ocr_threads.into_iter().fold(models, OcrModels::threads);
            builder = builder.preprocessors([vec![ocr(models)?], builtins()].concat());
        }
        Ok(match self.max_memory {
            Some(mib) => builder.max_memory(u64::from(mib) << 20),
            None => builder,
        })
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = time.filter(|time| !time.is_zero()).ok_or("expected a number above 0")?;
    Ok(time.max(Duration::from_millis(1)))
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.into(), value.into()))
}
