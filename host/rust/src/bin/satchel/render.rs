//! `satchel render`.

use crate::input::{self, Reading};
use crate::limits::Limits;
use crate::terminal::{print, warn};
use satchel::Result;
use std::{fs, path::PathBuf};

/// Draw the pages of a PDF or a picture, as page-N.png or page-N.jpg
#[derive(clap::Args)]
pub struct Render {
    /// The file, or - for standard input
    file: PathBuf,

    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Pixels along the longer side [default: 1568]
    #[arg(long, value_name = "PIXELS")]
    edge: Option<String>,

    /// Only this part of each page, from 0 to 1: 0.5,0,1,0.5 is the top right quarter
    #[arg(long, value_name = "LEFT,TOP,RIGHT,BOTTOM")]
    region: Option<String>,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    limits: Limits,
}

impl Render {
    /// Prints each file's path. A page that fails does not keep the others from being drawn.
    pub fn run(self) -> Result<()> {
        let (source, name) = input::open(&self.file)?;
        let options = self.reading.options(&[("edge", &self.edge), ("region", &self.region)]);
        let pictures = self.limits.builder()?.build()?.render(source, &name, &options)?;
        fs::create_dir_all(&self.out)?;
        let mut failure = None;
        for picture in pictures {
            let picture = match picture {
                Ok(picture) => picture,
                Err(error) => {
                    failure.replace(error).iter().for_each(|earlier| warn(&earlier.message));
                    continue;
                }
            };
            let path = self.out.join(&picture.name);
            fs::write(&path, &picture.bytes)?;
            print(format!("{}\n", path.display()).as_bytes())?;
            for warning in &picture.warnings {
                warn(&format!("Page {}: {}", picture.page, warning.message));
            }
        }
        failure.map_or(Ok(()), Err)
    }
}
