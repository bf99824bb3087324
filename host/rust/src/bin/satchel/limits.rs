//! The flags that bound a conversion.

use satchel::{Builder, Options, Result, Satchel, UploadSource};
use std::{path::PathBuf, time::Duration};

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Memory for one file, over all its instances [default: 256]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    max_memory: Option<u32>,

    /// Time for one file, with all that is inside it
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    timeout: Duration,

    /// A font for text that no other font at hand can show (repeatable)
    #[arg(long, value_name = "FILE", help_heading = None)]
    font: Vec<PathBuf>,

    /// Any other setting or limit, such as limits.maxPages=100 (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
}

impl Limits {
    pub fn builder(&self) -> Result<Builder> {
        let settings = Options::new().timeout(self.timeout);
        let settings = self.set.iter().fold(settings, |all, (name, value)| all.set(name, value));
        let fonts = self.font.iter().map(UploadSource::from_path).collect::<Result<Vec<_>>>()?;
        let builder = Satchel::builder().settings(settings).fonts(fonts);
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
