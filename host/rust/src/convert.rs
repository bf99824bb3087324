//! Converts one file, with no session and no journal.

use crate::runtime::Counters;
use crate::stores::{Folder, MemoryFolder};
use crate::{Options, Outcome, Result, Satchel, Source, UploadSource};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// What a conversion cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The largest sum of linear memory over the instances alive at one time.
    pub peak_memory_bytes: u64,
    /// Bytes read from the file.
    pub bytes_read: u64,
    /// The reads that took.
    pub reads: u64,
    /// Calls from the components to the host, those reads included.
    pub host_calls: u64,
    /// By the clock.
    pub elapsed: Duration,
}

/// The answer of [`Satchel::convert`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conversion {
    /// The sniffed type, which is mostly known even if the file then fails.
    pub mime_type: Option<String>,
    /// What is in the folder now, or why the file failed.
    pub outcome: Result<Outcome>,
    /// What it cost.
    pub stats: Stats,
}

/// The answer of [`convert`].
#[derive(Clone)]
#[non_exhaustive]
pub struct Converted {
    /// The file's text.
    pub markdown: String,
    /// The sniffed type.
    pub mime_type: String,
    /// The artifacts, flags and warnings.
    pub outcome: Outcome,
    /// Holds the artifacts.
    pub folder: MemoryFolder,
    /// What it cost.
    pub stats: Stats,
}

/// Converts a file in memory with the built-in formats. Unless `options` say otherwise, an
/// archive's members follow in the Markdown. The name only breaks ties between types.
pub fn convert(source: UploadSource, filename: &str, options: &Options) -> Result<Converted> {
    let mut inlined = Options { properties: Vec::new(), ..options.clone() }.inline_members(true);
    inlined.properties.extend_from_slice(&options.properties);
    let folder = MemoryFolder::new();
    let Conversion { mime_type, outcome, stats } =
        Satchel::builder().build()?.convert(source, filename, &inlined, folder.clone());
    let outcome = outcome?;
    let content = outcome.content().map(|content| folder.open(&content.path)?.bytes());
    let markdown = String::from_utf8_lossy(&content.transpose()?.unwrap_or_default()).into_owned();
    Ok(Converted { markdown, mime_type: mime_type.unwrap_or_default(), outcome, folder, stats })
}

impl Satchel {
    /// Offers a file to the preprocessors, then each artifact in turn, and leaves `content.md`
    /// and the artifacts in `folder`.
    pub fn convert(
        &self,
        source: UploadSource,
        filename: &str,
        options: &Options,
        folder: impl Folder + 'static,
    ) -> Conversion {
        let started = Instant::now();
        let reads = Arc::new(Reads::default());
        let source = UploadSource::new(Counted { source, reads: Arc::clone(&reads) });
        let watch = self.watch(options);
        let answer = self.files.call(&self.services, Arc::clone(&watch), |call| {
            let source = call.lend(source)?;
            let folder = call.lend(Arc::new(folder) as Arc<dyn Folder>)?;
            let options = &options.properties;
            call.pipeline()?.call_convert(&mut *call.store, source, filename, options, folder)
        });
        let Counters { peak_memory, host_calls, .. } = &watch.counters;
        Conversion {
            mime_type: answer.as_ref().ok().map(|answer| answer.mime_type.clone()),
            outcome: answer.and_then(|answer| Ok(answer.outcome?.into())),
            stats: Stats {
                peak_memory_bytes: peak_memory.load(Relaxed),
                bytes_read: reads.bytes.load(Relaxed),
                reads: reads.count.load(Relaxed),
                host_calls: host_calls.load(Relaxed),
                elapsed: started.elapsed(),
            },
        }
    }
}

#[derive(Default)]
struct Reads {
    count: AtomicU64,
    bytes: AtomicU64,
}

struct Counted {
    source: UploadSource,
    reads: Arc<Reads>,
}

impl Source for Counted {
    fn size(&self) -> u64 {
        self.source.size()
    }

    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        self.reads.count.fetch_add(1, Relaxed);
        self.reads.bytes.fetch_add(length as u64, Relaxed);
        self.source.range(offset..offset + length as u64)
    }

    fn local_path(&self) -> Option<&Path> {
        self.source.local_path()
    }
}
