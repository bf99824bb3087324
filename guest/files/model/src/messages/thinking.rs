//! Finds the thinking blocks that Claude would refuse.
//!
//! Claude signs a thinking block together with all that came before it, and refuses the block, then
//! and at every later turn, if any of that has changed. Satchel does change earlier messages: a
//! file shrinks to a card, or is purged. So the session remembers two hashes for each request: one
//! of the references as they were logged, which identifies the turn, and one of what was sent for
//! them.
//!
//! A later request computes both for the messages before each thinking block. If the second is not
//! the one that was noted for that turn, the block is stale, and is left out. That too goes into
//! the hash, since the blocks that follow are signed without it.

use crate::history::History;
use satchel_host::digest;
use satchel_io::Result;
use satchel_library::Session;
use satchel_uploads::SentRequest;
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};

/// Stands for the content of a request that Satchel did not see, or has forgotten.
const UNKNOWN: &str = "unknown";

/// Of a hash. Enough to tell a session's requests apart, and short since thousands are kept.
const HASH_BYTES: usize = 10;

/// One reference, as it was logged and as it is sent.
pub(super) struct Trace {
    pub message: usize,
    pub logged: String,
    pub sent: String,
}

/// Notes this request, and returns the messages whose thinking blocks it must leave out.
/// `traces` are in the history's order.
pub(super) fn stale_messages(
    session: &Session,
    history: &History,
    traces: impl Iterator<Item = Trace>,
) -> Result<BTreeSet<usize>> {
    let mut stale = BTreeSet::new();
    if !session.settings.provider.binds_thinking || history.sites.is_empty() {
        return Ok(stale);
    }
    // An answer that was asked for twice may have come from either request.
    let mut contents = BTreeMap::<_, Vec<_>>::new();
    for SentRequest { turn, content } in session.uploads.sent_requests()? {
        contents.entry(turn).or_default().push(content);
    }
    let thinking: BTreeSet<_> = history.thinking_blocks.iter().map(|block| block.message).collect();
    let mut traces = traces.peekable();
    let mut prefix = Prefix::default();
    let mut new = Vec::new();
    for (index, message) in history.messages.iter().enumerate() {
        // Before the first reference, Satchel has changed nothing.
        if thinking.contains(&index) && prefix.has_reference {
            let SentRequest { turn, content } = prefix.request();
            let known = contents.get(&turn);
            if known.is_none_or(|known| *known != [content]) {
                stale.insert(index);
                prefix.sent.update(format!("void {}\n", prefix.answers));
            }
            new.extend(known.is_none().then(|| SentRequest { turn, content: UNKNOWN.into() }));
        }
        prefix.answers += u64::from(message.is_assistant);
        while let Some(Trace { logged, sent, .. }) = traces.next_if(|trace| trace.message == index)
        {
            prefix.logged.update(logged + "\n");
            prefix.sent.update(sent + "\n");
            prefix.has_reference = true;
        }
    }
    new.push(prefix.request());
    session.uploads.note_sent(&new).map(|()| stale)
}

/// The messages so far. Their other bytes do not count, since a host may write the same message
/// differently each time, as when it moves a cache marker.
#[derive(Default)]
struct Prefix {
    answers: u64,
    has_reference: bool,
    logged: Sha256,
    sent: Sha256,
}

impl Prefix {
    fn request(&self) -> SentRequest {
        let short = |hasher: &Sha256| digest::hex(&hasher.clone().finalize()[..HASH_BYTES]);
        SentRequest {
            turn: format!("{}.{}", self.answers, short(&self.logged)),
            content: short(&self.sent),
        }
    }
}
