//! What the two fronts share: the call to `pipeline.convert`, and WASI's streams.

use satchel_bindings::{host_folder, host_source, workspace};
use satchel_io::{Error, Folder, Outcome, Properties, Result, Source, Warning, copy, names, role};
use std::io::Write;
use wasip2::io::streams::{InputStream, OutputStream, StreamError};

wit_bindgen::generate!({
    path: "../../../wit",
    inline: "
        package satchel:wasi;

        world front {
            import satchel:files/pipeline@0.1.0;
        }
    ",
    world: "satchel:wasi/front",
    with: {
        "satchel:files/pipeline@0.1.0": generate,
        "satchel:files/types@0.1.0": satchel_bindings::types,
        "satchel:files/upload-source@0.1.0": satchel_bindings::upload_source,
        "satchel:files/workspace@0.1.0": satchel_bindings::workspace,
    },
});

/// A stream cannot be read by range, so it is held in memory.
const MAX_STREAM_BYTES: u64 = 512 << 20;

/// A folder that the runtime has granted, or one below it.
pub fn folder(path: &str) -> Result<Box<dyn Folder>> {
    Ok(Box::new(workspace::session_folder(path)?))
}

fn folder_in_memory() -> Result<Box<dyn Folder>> {
    folder("")
}

/// Leaves `content.md` and the artifacts in `out`.
pub fn convert(
    source: &dyn Source,
    name: &str,
    options: &Properties,
    out: &dyn Folder,
) -> Result<Outcome> {
    let (source, out) = (host_source(source)?, host_folder(out)?);
    Ok(satchel::files::pipeline::convert(source, name, options, out).outcome?.into())
}

/// All of the file's text, with an archive's members, and no pictures.
pub fn markdown(
    source: &dyn Source,
    name: &str,
    options: &Properties,
) -> Result<(Box<dyn Source>, Vec<Warning>)> {
    let own = [("images", "false"), ("inlineMembers", "true")]
        .map(|(name, value)| (name.into(), value.into()));
    let out = folder_in_memory()?;
    let outcome = convert(source, name, &[options, &own[..]].concat(), &*out)?;
    if outcome.artifacts.iter().all(|artifact| artifact.role != role::CONTENT) {
        out.write_file(names::CONTENT, b"")?;
    }
    Ok((out.open(names::CONTENT)?, outcome.warnings))
}

/// Holds the chunks that `next` gives, up to an empty one.
pub fn hold(mut next: impl FnMut() -> Result<Vec<u8>>) -> Result<Box<dyn Source>> {
    let folder = folder_in_memory()?;
    let (mut sink, mut size) = (folder.create("file")?, 0);
    while let chunk @ [_, ..] = &*next()? {
        size += chunk.len() as u64;
        if size > MAX_STREAM_BYTES {
            let mib = MAX_STREAM_BYTES >> 20;
            return Err(Error::too_large(format!("A stream may have {mib} MiB at most.")));
        }
        sink.write(chunk)?;
    }
    sink.finish()?;
    folder.open("file")
}

/// Between 1 and `max` bytes, or none at the end.
pub fn read(stream: &InputStream, max: u32) -> Result<Vec<u8>> {
    loop {
        match stream.blocking_read(max.into()) {
            Ok(bytes) if bytes.is_empty() => {}
            Ok(bytes) => return Ok(bytes),
            Err(StreamError::Closed) => return Ok(Vec::new()),
            Err(_) => return Err(Error::invalid_argument("The input broke off before its end.")),
        }
    }
}

pub fn write(mut stream: OutputStream, source: &dyn Source) -> Result<()> {
    copy(source, 0..source.size(), |bytes| Ok(stream.write_all(bytes)?))?;
    Ok(Write::flush(&mut stream)?)
}
