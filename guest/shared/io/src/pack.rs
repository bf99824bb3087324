//! Small members on their way from the converter to the pipeline, in one file: for each its path
//! and its bytes, both after their length.

use crate::names::check_path;
use crate::{Error, File, Result, SMALL_FILE_BYTES, SinkWriter, Source, TRANSFER_BYTES};

/// It lies in the conversion's folder until the pipeline has written the members.
pub const PACK: &str = ".members.pack";

pub(crate) fn takes(path: &str) -> bool {
    path.starts_with("members/")
}

pub(crate) fn put(pack: &mut SinkWriter, path: &str, bytes: &[u8]) -> Result<()> {
    [path.as_bytes(), bytes].into_iter().try_for_each(|field| {
        pack.put(&(field.len() as u32).to_le_bytes())?;
        pack.put(field)
    })
}

/// Hands the members to `write`, as many at a time as one read gives.
pub fn unpack(pack: &dyn Source, mut write: impl FnMut(Vec<File>) -> Result<()>) -> Result<()> {
    let damaged = || Error::crashed("The pack of members is damaged.");
    let (mut offset, size) = (0, pack.size());
    while offset < size {
        let bytes = pack.read(offset, TRANSFER_BYTES)?;
        let (mut rest, mut files) = (&bytes[..], Vec::new());
        while let Some((path, after)) = field(rest)
            && let Some((content, after)) = field(after)
        {
            let path = str::from_utf8(path).ok().filter(|path| takes(path)).ok_or_else(damaged)?;
            check_path(path)?;
            files.push((path.into(), content.into()));
            rest = after;
        }
        if files.is_empty() {
            return Err(damaged());
        }
        offset += (bytes.len() - rest.len()) as u64;
        drop(bytes);
        write(files)?;
    }
    Ok(())
}

/// The next field, and what follows it.
fn field(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    let length = u32::from_le_bytes(*length) as usize;
    rest.split_at_checked(length).filter(|_| length <= SMALL_FILE_BYTES)
}
