use super::{GIB, KIB, MIB};

limits! {
    /// [Uploads](uploads.md) explains how they are stored and converted. A *run* is one attempt to
    /// convert an upload.
    Uploads "Uploads and sessions" {
        /// The size of one upload. A larger file is refused as `too-large`.
        max_file_bytes "maxFileBytes" = 1024 * MIB,
        /// All that one session keeps: originals, artifacts, stored documents and placed copies,
        /// but not the agent's own files. Past it, a new file is refused as `limit-exceeded`, and
        /// an upload whose artifacts do not fit fails. A Durable Object holds 10 GB.
        max_session_bytes "maxSessionBytes" = 8 * GIB,
        /// The uploads of one session whose parts are still arriving, each of which holds room in
        /// the blob store. One more is refused as `limit-exceeded`.
        max_open_part_uploads "maxOpenPartUploads" = 100,
        /// The uploads that wait to be converted, in all sessions together. Past it, a session that
        /// has 16 waiting gets `unavailable`, and should try later. At twice as many, every session
        /// does.
        max_queued_uploads "maxQueuedUploads" = 2_000,
        /// The runs that an upload gets, where a crash or a closing session cuts them off. It then
        /// fails as `crashed`, so that one file cannot bring its host down for ever.
        max_runs "maxRuns" = 3,
        /// The times in a row that a run is tried again after a store has failed. The upload then
        /// fails. The pauses double from a second to a minute, so the default lasts about an hour.
        max_retries "maxRetries" = 60,
        /// The milliseconds after which a run pauses, and leaves its further members, scans and
        /// pictures to the host's next wake-up. The default is well under a Worker's 30 seconds of
        /// CPU time.
        slice_ms "sliceMs" = 5_000,
        /// The milliseconds that a process on shared stores may stay silent before another takes
        /// over its upload. That uses up one of `maxRuns`, so it should be longer than the host's
        /// longest pause.
        lease_ms "leaseMs" = 30_000,
        /// The milliseconds after which an upload that no message uses is deleted. With 0, it never
        /// is.
        expire_unused_after_ms "expireUnusedAfterMs" = 0,
        /// The milliseconds without any call after which a session is deleted, up to a sixteenth of
        /// that time late. With 0, it never is.
        expire_idle_after_ms "expireIdleAfterMs" = 0,
        /// The size of each part of an upload in parts, unless the caller asks for another. A part
        /// that fails is sent again whole.
        part_bytes "partBytes" = 8 * MIB,
        /// The smallest part size. A caller who asks for less gets this, since R2 and S3 take no
        /// smaller parts.
        min_part_bytes "minPartBytes" = 5 * MIB,
        /// The largest part size. A caller who asks for more gets this, since a part for S3 is held
        /// in memory until it is whole.
        max_part_bytes "maxPartBytes" = 32 * MIB,
        /// The milliseconds after which Satchel removes an upload whose bytes have stopped
        /// arriving, and whatever a crashed call left behind.
        abandon_after_ms "abandonAfterMs" = 24 * 60 * 60 * 1000,
        /// The size of an artifact that stays in the workspace. A larger one moves to the blob
        /// store, unless it is Markdown for the agent.
        max_local_artifact_bytes "maxLocalArtifactBytes" = 32 * MIB,
        /// The size of a result of your own preprocessor that is remembered for one artifact. A
        /// larger one is asked for again after a restart. The text of one picture is also cut at
        /// this size. Both pass through memory whole.
        max_answer_bytes "maxAnswerBytes" = 4 * MIB,
        /// The Markdown that an upload's record and its attachment block hold in full. Longer text
        /// is shown as its start and an outline, because a model pays for it at every turn.
        max_inline_content_bytes "maxInlineContentBytes" = 24 * KIB,
        /// The headings that such an outline lists, and the files that an attachment block lists.
        max_listed_lines "maxListedLines" = 60,
        /// The size of a route's JSON body, or of the form fields beside a file, which are held in
        /// memory whole. A larger request is refused as `too-large`.
        max_request_bytes "maxRequestBytes" = 256 * KIB,
        /// The size of a history that is sent to the route `for-model`, with any files that it
        /// holds inline. A larger one is refused.
        max_history_bytes "maxHistoryBytes" = 64 * MIB,
    }
}
