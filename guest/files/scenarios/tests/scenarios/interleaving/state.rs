//! All that the stores hold, in a form that does not depend on chance or the clock.

use crate::support::Fixture;
use satchel_io::read_all;
use satchel_uploads::testing::MemoryHost;
use satchel_uploads::{MODEL_COPIES, Session, Upload, run_due};

/// Due work is done as far as this ahead. Parts that nobody completes stay longer.
const SETTLE_MS: u64 = 60_000;

/// What callers can see once due work is done, then what is left when each upload is purged.
pub fn state(fixture: &Fixture) -> Vec<String> {
    let host = &fixture.host;
    let mut lines = Vec::new();
    let sessions = ["s1", "s2"].map(|id| Session::new(host.host(), id).unwrap());
    for (id, session) in ["s1", "s2"].iter().zip(&sessions) {
        let has_log = host.journal.ids().iter().any(|log| log.session_id == *id);
        if has_log {
            session.open_session().unwrap();
        }
    }
    while let Some(at) =
        run_due(host.host()).unwrap().filter(|at| *at < host.clock.get() + SETTLE_MS)
    {
        host.clock.set(at.max(host.clock.get()));
    }
    let uploads = sessions.each_ref().map(|session| session.list(&[]).unwrap().uploads);
    for (session, uploads) in sessions.iter().zip(&uploads) {
        lines.extend(uploads.iter().map(|upload| describe(session, upload)));
    }
    // Copies for a model and memos are made again when they are missed.
    let is_kept = |line: &String| !line.contains(MODEL_COPIES) && !line.contains("/memo");
    lines.extend(stored(host).into_iter().filter(is_kept));
    for (session, uploads) in sessions.iter().zip(&uploads) {
        for upload in uploads.iter().filter(|upload| !upload.is_snapshot()) {
            session.purge(&upload.upload_id).unwrap();
        }
    }
    lines.extend(stored(host).iter().map(|line| format!("after purging: {line}")));
    lines.sort();
    lines
}

fn describe(session: &Session, upload: &Upload) -> String {
    let paths = [None].into_iter().chain(upload.artifacts.iter().map(|it| Some(&*it.path)));
    let read = |path| {
        let bytes =
            session.open(&upload.upload_id, path).and_then(|file| read_all(&*file, 999, ""));
        bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).map_err(|error| error.code)
    };
    let Upload { session_id, filename, status, used_in_message_id, .. } = upload;
    let files: Vec<_> = paths.map(read).collect();
    format!("{session_id}: {filename} {status:?} {used_in_message_id:?} {files:?}")
}

fn stored(host: &MemoryHost) -> Vec<String> {
    let files = host.workspace.root.paths().into_iter().map(|path| without_ids(&path));
    let blobs =
        [("blob", &host.blobs.stored), ("part", &host.blobs.parts)].map(|(kind, folder)| {
            folder.paths().into_iter().map(move |path| format!("{kind} {:?}", folder.text(&path)))
        });
    let logs = host.journal.ids().into_iter().filter_map(|log| {
        let kind = log.name.trim_start_matches('.').split('.').next()?;
        // The sum is counted anew when it is missed, a request that is not noted only loses its
        // thinking, and a fork that fails has begun its session.
        let says_nothing =
            matches!(kind, "usage" | "sent") || (&*log.session_id, kind) == ("s2", "session");
        (!says_nothing).then(|| without_ids(&format!("log {}/{kind}", log.session_id)))
    });
    files.chain(blobs.into_iter().flatten()).chain(logs).collect()
}

/// An upload's id is drawn by chance.
pub fn without_ids(text: &str) -> String {
    let is_id = |piece: &str| piece.len() == 36 && piece.matches('-').count() == 4;
    text.split('/')
        .map(|piece| if is_id(piece) { "ID" } else { piece })
        .collect::<Vec<_>>()
        .join("/")
}
