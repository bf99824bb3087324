use super::{GIB, KIB, MIB};

limits! {
    /// Limits on uploads.
    Uploads {
        /// Size of one upload.
        max_file_bytes "maxFileBytes" = 1024 * MIB,
        /// Bytes that one session keeps: originals, artifacts, stored documents and placed copies.
        /// A Durable Object holds 10 GB.
        max_session_bytes "maxSessionBytes" = 8 * GIB,
        /// Uploads of one session whose parts are still coming. Each holds room in the blob store.
        max_open_part_uploads "maxOpenPartUploads" = 100,
        /// Uploads that wait for a run, in all sessions. Beyond it, a session that has several
        /// waiting is told to try later; at twice as many, every session is.
        max_queued_uploads "maxQueuedUploads" = 2_000,
        /// Runs of an upload that a crash or a close cuts off. Ends a file that kills its host.
        max_runs "maxRuns" = 3,
        /// Times in a row that a run is tried again after a store has failed. The pauses double
        /// from a second to a minute, so this bridges about an hour.
        max_retries "maxRetries" = 60,
        /// Milliseconds of work after which a run hands its further members, scans and pictures
        /// over to the next wake. Well under a Worker's 30 s of CPU.
        slice_ms "sliceMs" = 5_000,
        /// On shared stores: milliseconds without a sign of life after which another process takes
        /// a run over. That uses up a run, so it should outlast a host's longest pause.
        lease_ms "leaseMs" = 30_000,
        /// Milliseconds after which an upload that no message uses is deleted. With 0, never.
        expire_unused_after_ms "expireUnusedAfterMs" = 0,
        /// Milliseconds without a call after which a session is deleted. With 0, never.
        expire_idle_after_ms "expireIdleAfterMs" = 0,
        /// Size of a part unless the caller asks for another. A failed part is sent again whole.
        part_bytes "partBytes" = 8 * MIB,
        /// The smallest part that a caller can ask for. R2 and S3 take no smaller one.
        min_part_bytes "minPartBytes" = 5 * MIB,
        /// The largest. A part for S3 is held in memory until it is whole.
        max_part_bytes "maxPartBytes" = 32 * MIB,
        /// Milliseconds after which a stalled upload, or what a trapped call left, is dropped.
        abandon_after_ms "abandonAfterMs" = 24 * 60 * 60 * 1000,
        /// A larger artifact moves to the blob store, unless it is Markdown for the agent.
        max_local_artifact_bytes "maxLocalArtifactBytes" = 32 * MIB,
        /// Bytes that are kept of a host preprocessor's answer for one artifact, and that are
        /// taken as one picture's text. Both pass through memory whole.
        max_answer_bytes "maxAnswerBytes" = 4 * MIB,
        /// Longer content is shown as a preview and an outline. A model pays for it at each turn.
        max_inline_content_bytes "maxInlineContentBytes" = 24 * KIB,
        /// Headings in such an outline, and files listed in an attachment block.
        max_listed_lines "maxListedLines" = 60,
        /// A route's JSON body, or the form fields beside a file. They are held whole.
        max_request_bytes "maxRequestBytes" = 256 * KIB,
        /// A history that is sent to the route `for-model`. It may hold files inline.
        max_history_bytes "maxHistoryBytes" = 64 * MIB,
    }
}
