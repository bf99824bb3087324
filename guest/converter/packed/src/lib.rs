//! Archives whose decoders are large: 7z, RAR, and bzip2, xz and zstd around a tar file or one
//! member.

pub mod rar;
pub mod seven_zip;
pub mod stream;

use satchel_io::{Error, Limits, size_label};

/// `wanted` is in bytes, where the library tells it.
fn dictionary_error(wanted: Option<u64>, limits: &Limits) -> Error {
    let wanted = wanted.map_or("more memory".into(), size_label);
    let allowed = size_label(limits.formats.max_decoder_memory);
    Error::too_large(format!(
        "The archive's dictionary needs {wanted} to be unpacked, and {allowed} is allowed \
         (maxDecoderMemory). Pack it with a smaller dictionary, or as a ZIP file."
    ))
}

fn limit_in_kib(limits: &Limits) -> u32 {
    u32::try_from(limits.formats.max_decoder_memory >> 10).unwrap_or(u32::MAX)
}

fn password_error(has_password: bool) -> Error {
    Error::encrypted(if has_password {
        "The archive is encrypted, and the password is wrong."
    } else {
        "The archive is encrypted and needs a password."
    })
}
