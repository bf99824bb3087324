//! Keeps what a host's preprocessor answered for an artifact. Such an answer may cost money, as
//! with OCR by a service, so a later run takes it from here and does not ask again.

use crate::Session;
use crate::journal::{Home, StoredArtifact, StoredWarning, TypedLog};
use base64::{Engine, engine::general_purpose::STANDARD};
use satchel_io::names::INDEX;
use satchel_io::{Error, Folder, Insertion, Limits, Outcome, Result, Source, read_all};
use satchel_pipeline::{Ledger, open_index};
use serde::{Deserialize, Serialize};

/// As base64, this stays under the 1 MiB of an event.
const CHUNK_BYTES: usize = 512 << 10;

/// The events of an answer's log: one summary, then each file with its chunks.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Kept {
    Summary {
        flags: Vec<String>,
        warnings: Vec<StoredWarning>,
        pages: Option<u32>,
    },
    Insertion {
        offset: u64,
        placeholder: u64,
        artifact: u32,
    },
    File {
        artifact: StoredArtifact,
    },
    /// The index of the content, which has its boxes. It comes last.
    Index,
    Chunk {
        base64: String,
    },
}

pub(super) struct RunLedger<'a> {
    pub session: &'a Session<'a>,
    pub home: Home<'a>,
    pub limits: &'a Limits,
}

impl RunLedger<'_> {
    fn log(&self, key: &str) -> TypedLog<'_, Kept> {
        self.session.log(&format!(".answer.{}.{key}", self.home.upload_id))
    }
}

impl Ledger for RunLedger<'_> {
    fn hold(&self, blob_refs: Vec<String>) -> Result<()> {
        self.session.hold(self.home.upload_id, &blob_refs)
    }

    fn recall(&self, key: &str, folder: &dyn Folder) -> Result<Option<Outcome>> {
        let (version, events) = self.log(key).read()?;
        let (mut answer, mut files) = (Outcome::default(), Vec::<Vec<u8>>::new());
        for event in events {
            match event {
                Kept::Summary { flags, warnings, pages } => {
                    (answer.flags, answer.pages) = (flags, pages);
                    answer.warnings = warnings.iter().map(Into::into).collect();
                }
                Kept::Insertion { offset, placeholder, artifact } => {
                    answer.insertions.push(Insertion { offset, placeholder, artifact });
                }
                Kept::File { artifact } => {
                    answer.artifacts.push(artifact.into());
                    files.push(Vec::new());
                }
                Kept::Index => files.push(Vec::new()),
                Kept::Chunk { base64 } => {
                    let file = files.last_mut();
                    file.and_then(|file| STANDARD.decode_vec(base64, file).ok())
                        .ok_or_else(|| Error::storage("A kept answer is damaged."))?;
                }
            }
        }
        let paths = answer.artifacts.iter().map(|artifact| artifact.path.as_str());
        for (path, bytes) in paths.chain([INDEX]).zip(files) {
            folder.write_file(path, &bytes)?;
        }
        Ok((version > 0).then_some(answer))
    }

    fn keep(&self, key: &str, answer: &Outcome, folder: &dyn Folder) -> Result<()> {
        let max = self.limits.uploads.max_answer_bytes;
        let size = answer.artifacts.iter().fold(0_u64, |sum, one| sum.saturating_add(one.size));
        // The next run releases an answer's blobs, so an answer with any must be given again.
        if size > max || answer.artifacts.iter().any(|artifact| artifact.blob_ref.is_some()) {
            return Ok(());
        }
        let warnings = answer.warnings.iter().map(Into::into).collect();
        let mut events =
            vec![Kept::Summary { flags: answer.flags.clone(), warnings, pages: answer.pages }];
        for &Insertion { offset, placeholder, artifact } in &answer.insertions {
            events.push(Kept::Insertion { offset, placeholder, artifact });
        }
        for artifact in &answer.artifacts {
            events.push(Kept::File { artifact: artifact.clone().into() });
            events.extend(chunks(&*folder.open(&artifact.path)?, max)?);
        }
        if let Some(index) = open_index(folder, INDEX)?.filter(|index| index.size() <= max) {
            events.push(Kept::Index);
            events.extend(chunks(&*index, max)?);
        }
        self.log(key).append(0, &events, &tag(self.home.upload_id), None).map(drop)
    }

    fn forget_checkpoint(&self) -> Result<()> {
        self.session.forget_checkpoint(self.home)
    }
}

impl Session<'_> {
    pub(super) fn forget_answers(&self, upload_id: &str) -> Result<()> {
        self.remove_logs(&tag(upload_id))
    }
}

fn chunks(file: &dyn Source, max_bytes: u64) -> Result<Vec<Kept>> {
    let encode = |chunk| Kept::Chunk { base64: STANDARD.encode(chunk) };
    Ok(read_all(file, max_bytes, "answer")?.chunks(CHUNK_BYTES).map(encode).collect())
}

fn tag(upload_id: &str) -> String {
    format!("answer:{upload_id}")
}
