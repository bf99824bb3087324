//! Generated files, and short ways to convert them.

use satchel::stores::{Folder, MemoryFolder};
use satchel::{Description, Job, Options, Outcome, Preprocessor, Result, Satchel, UploadSource};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub fn sample() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples/report.pdf")
}

/// One of those that `cargo xtask build` writes.
pub fn component(name: &str) -> Vec<u8> {
    let built = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/components");
    let folder = std::env::var_os("SATCHEL_COMPONENTS").map_or(built, PathBuf::from);
    std::fs::read(folder.join(format!("{name}.wasm"))).expect("run `cargo xtask build` first")
}

/// The outcome, and the Markdown with the members inline.
pub fn convert(
    satchel: &Satchel,
    name: &str,
    bytes: impl Into<Vec<u8>>,
    options: Options,
) -> Result<(Outcome, String)> {
    let (source, folder) = (UploadSource::from_bytes(bytes), MemoryFolder::new());
    let outcome =
        satchel.convert(source, name, &options.inline_members(true), folder.clone()).outcome?;
    let markdown = outcome.content().map(|content| text(&folder, &content.path));
    Ok((outcome, markdown.unwrap_or_default()))
}

pub fn text(folder: &dyn Folder, path: &str) -> String {
    String::from_utf8(folder.open(path).unwrap().bytes().unwrap()).unwrap()
}

struct Closure<F>(Description, F);

impl<F: Fn(&Job) -> Result<Outcome> + Send + Sync> Preprocessor for Closure<F> {
    fn describe(&self) -> Description {
        self.0.clone()
    }

    fn process(&self, job: &Job) -> Result<Outcome> {
        self.1(job)
    }
}

/// A preprocessor for one type, in front of the built-in ones.
pub fn in_front(
    mime_type: &str,
    process: impl Fn(&Job) -> Result<Outcome> + Send + Sync + 'static,
) -> Vec<Arc<dyn Preprocessor>> {
    let own = Closure(Description::new("own", [mime_type]), process);
    [vec![Arc::new(own) as _], satchel::builtins()].concat()
}

fn crc32(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}

/// A ZIP of stored members.
pub fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let (mut file, mut directory) = (Vec::new(), Vec::new());
    for (name, text) in members {
        let size = (text.len() as u32).to_le_bytes();
        let checksum = crc32(text.as_bytes()).to_le_bytes();
        let name_length = (name.len() as u32).to_le_bytes();
        let header = [&[20, 0, 0, 0, 0, 0, 0, 0, 33, 0][..], &checksum, &size, &size, &name_length];
        let (header, offset) = (header.concat(), (file.len() as u32).to_le_bytes());
        directory.extend(
            [b"PK\x01\x02\x14\0", &header[..], &[0; 10], &offset, name.as_bytes()].concat(),
        );
        file.extend([b"PK\x03\x04", &header[..], name.as_bytes(), text.as_bytes()].concat());
    }
    let count = (members.len() as u16).to_le_bytes();
    let [size, offset] = [directory.len(), file.len()].map(|bytes| (bytes as u32).to_le_bytes());
    [&file[..], &directory, b"PK\x05\x06\0\0\0\0", &count, &count, &size, &offset, &[0; 2]].concat()
}

/// Every file below `folder`.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}
