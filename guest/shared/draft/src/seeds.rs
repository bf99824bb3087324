//! Keeps the files that the tests generate, as seeds for the fuzzer.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::{env, fs, path::Path};

/// Larger files would slow the fuzzer down.
const MAX_BYTES: usize = 32 << 10;

/// Writes the file under `SATCHEL_SEEDS`, into the folder that is named for its extension.
pub fn keep(bytes: &[u8], mime_type: &str) {
    let Some(root) = env::var_os("SATCHEL_SEEDS").filter(|_| bytes.len() <= MAX_BYTES) else {
        return;
    };
    let folder = Path::new(&root).join(media::extension(mime_type).unwrap_or("bin"));
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes);
    fs::create_dir_all(&folder)
        .and_then(|()| fs::write(folder.join(format!("{hash:016x}")), bytes))
        .expect("SATCHEL_SEEDS should name a folder that can be written");
}
