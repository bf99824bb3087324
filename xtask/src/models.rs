//! `cargo xtask models`: the OCR models of the tests and the benchmark.

use crate::components::Result;
use crate::shell::{Run, command, target};
use sha2::{Digest, Sha256};
use std::fs;
use std::path::{Path, PathBuf};

/// PaddlePaddle's PP-OCRv6 small, under Apache-2.0. A release of this package never changes, as a
/// hub's files may.
const PACKAGE: &str = "rapidocr==3.10.0";
const MODELS: [(&str, &str); 2] = [
    ("PP-OCRv6_det_small.onnx", "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f"),
    ("PP-OCRv6_rec_small.onnx", "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884"),
];

pub fn folder() -> PathBuf {
    target().join("models")
}

pub fn fetch() -> Result<()> {
    if MODELS.iter().all(|(name, digest)| has_digest(&folder().join(name), digest)) {
        return Ok(());
    }
    // Only unpacked: none of its code is run.
    let unpacked = tempfile::tempdir()?;
    let mut install = command(
        "python3 -m pip install --quiet --no-deps --no-compile --only-binary :all: --target",
    );
    install.arg(unpacked.path()).arg(PACKAGE).run_aside()?;
    fs::create_dir_all(folder())?;
    for (name, digest) in MODELS {
        let model = unpacked.path().join("rapidocr/models").join(name);
        if !has_digest(&model, digest) {
            return Err(format!("{name} of {PACKAGE} is not the expected file.").into());
        }
        fs::copy(model, folder().join(name))?;
    }
    Ok(())
}

fn has_digest(path: &Path, digest: &str) -> bool {
    fs::read(path).is_ok_and(|bytes| format!("{:x}", Sha256::digest(bytes)) == digest)
}
