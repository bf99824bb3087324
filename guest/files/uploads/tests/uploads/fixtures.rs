//! Toy formats that stand where the converter does.
//!
//! An archive is `ARCHIVE`, then for each member a `|`, its name, `=` and its bytes in hex. A scan
//! is `SCAN` and a page count. `PICTURE` holds one image. `LOCKED` needs a password.

use satchel_document::{Block, Text};
use satchel_draft::Draft;
use satchel_io::{Budget, Error, Folder, Result, Source, read_all};
use satchel_uploads::testing::{ChunkedBody, MemoryHost, properties};
use satchel_uploads::{FileInfo, Session, Upload};

/// A host whose only preprocessor is the toy converter.
pub fn host() -> MemoryHost {
    let host = MemoryHost::default();
    add_builtins(&host);
    host
}

pub fn add_builtins(host: &MemoryHost) {
    host.preprocess("builtins", &["text/*"], &["upload", "member"], |source, kind, context, to| {
        let budget = Budget::unwatched(&context.options.limits);
        satchel_draft::convert(toy, source, kind, context, to, &budget)
    });
}

pub fn session<'a>(host: &'a MemoryHost, id: &str) -> Session<'a> {
    Session::new(host.host(), id).unwrap()
}

pub fn named(filename: &str) -> FileInfo {
    FileInfo { filename: filename.into(), ..FileInfo::default() }
}

pub fn sized(filename: &str, size: usize) -> FileInfo {
    FileInfo { size: Some(size as u64), ..named(filename) }
}

/// Adds a file to the session `s`.
pub fn add(
    host: &MemoryHost,
    name: &str,
    bytes: &[u8],
    options: &[(&str, &str)],
) -> Result<Upload> {
    add_to(host, "s", name, bytes, options)
}

pub fn add_to(
    host: &MemoryHost,
    session_id: &str,
    name: &str,
    bytes: &[u8],
    options: &[(&str, &str)],
) -> Result<Upload> {
    let body = ChunkedBody::new(bytes, 4096);
    session(host, session_id).add(&named(name), &body, &properties(options))
}

/// Adds a file to the session `s`, and processes it.
pub fn upload(host: &MemoryHost, name: &str, bytes: &[u8]) -> Upload {
    session(host, "s").process(&add(host, name, bytes, &[]).unwrap().upload_id).unwrap()
}

/// Puts a blob into the store, registers it in the session `s`, and processes it.
pub fn upload_stored(host: &MemoryHost, blob_ref: &str, bytes: &[u8]) -> Upload {
    host.blobs.stored.write_file(blob_ref, bytes).unwrap();
    let session = session(host, "s");
    let queued = session.register_stored(&sized("a.txt", bytes.len()), blob_ref, &[]).unwrap();
    session.process(&queued.upload_id).unwrap()
}

/// The files in an upload's folder.
pub fn files(host: &MemoryHost, upload: &Upload) -> satchel_io::memory::MemoryFolder {
    let path = format!("{}/uploads/{}", upload.session_id, upload.upload_id);
    host.workspace.root.subfolder(&path).unwrap()
}

pub fn meta(host: &MemoryHost, upload: &Upload) -> serde_json::Value {
    serde_json::from_str(&files(host, upload).text("meta.json").unwrap()).unwrap()
}

/// Acts as the host's scheduler: calls `run_due` whenever the alarm says so, until it is unset.
pub fn drain(host: &MemoryHost) {
    while let Some(at) = host.alarm.take() {
        host.clock.set(host.clock.get().max(at));
        match satchel_uploads::run_due(host.host()) {
            Ok(next) => set_alarm(host, next),
            Err(_) if host.faults.is_dead() => restart(host),
            Err(_) => set_alarm(host, Some(host.clock.get() + 100)),
        }
    }
}

pub fn restart(host: &MemoryHost) {
    host.faults.heal();
    set_alarm(host, satchel_uploads::recover(host.host()).unwrap());
}

fn set_alarm(host: &MemoryHost, at: Option<u64>) {
    host.alarm.set(at.into_iter().chain(host.alarm.get()).min());
}

pub fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let entries = members.iter().map(|(name, bytes)| format!("|{name}={}", hex(bytes)));
    format!("ARCHIVE{}", entries.collect::<String>()).into_bytes()
}

pub fn toy(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let text = String::from_utf8(read_all(source, u64::MAX, "file")?).unwrap();
    if let Some(members) = text.strip_prefix("ARCHIVE|") {
        return members.split('|').try_for_each(|member| {
            let (name, hex) = member.split_once('=').unwrap();
            let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
            let bytes: Vec<u8> = (0..hex.len()).step_by(2).map(byte).collect();
            draft.add_member(name, &mut &bytes[..])
        });
    }
    if let Some(pages) = text.strip_prefix("SCAN ") {
        return (1..=pages.parse().unwrap()).try_for_each(|page| {
            draft.block(&Block::Page(page))?;
            let place = satchel_io::Place::new((612, 792), satchel_io::Region::WHOLE);
            draft.add_scan(media::PNG, (page, place), "A scan.", |file| file.put(b"pixels"))
        });
    }
    match text.as_str() {
        "TRAP" => Err(Error::crashed("It trapped.")),
        "LOCKED" if draft.options.password.as_deref() != Some("sesame") => {
            Err(Error::encrypted("It needs a password."))
        }
        "PICTURE" => {
            let mut line = Text::new();
            line.push_image(
                "",
                &draft.add_image(media::PNG, None, |file| file.put(b"pixels"))?.unwrap(),
            );
            draft.block(&Block::body(line))?;
            draft.block(&Block::body("After"))
        }
        _ => text.lines().try_for_each(|line| match line.split_once(' ') {
            Some(("PAGE", number)) => draft.block(&Block::Page(number.parse().unwrap())),
            Some(("H1", heading)) => draft.block(&Block::heading(1, heading)),
            Some(("H2", heading)) => draft.block(&Block::heading(2, heading)),
            _ => draft.block(&Block::body(line)),
        }),
    }
}
