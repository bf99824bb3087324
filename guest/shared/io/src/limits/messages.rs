use super::MIB;

limits! {
    /// Limits on what goes to a model and back.
    Messages {
        /// File bytes in one request. An isolate holds about four copies of them.
        request_budget_bytes "requestBudgetBytes" = 16 * MIB,
        /// Text of one file in a request: some 100,000 tokens.
        max_text_bytes "maxTextBytes" = 400_000,
        /// Text of all files in a request. More would overflow a common context window.
        request_text_bytes "requestTextBytes" = 500_000,
        /// Text of one file in an AG-UI run: the figure that OpenBot's endpoints expect.
        max_run_text_characters "maxRunTextCharacters" = 120_000,
        /// How long one call waits for uploads in process. A person is waiting for the answer.
        upload_wait_ms "uploadWaitMs" = 30_000,
        /// Messages in one history. Each takes a little memory, and no context window holds more.
        max_messages "maxMessages" = 200_000,
        /// Files that one history, frame or run names. Each costs some host calls.
        max_references "maxReferences" = 10_000,
        /// Text in one tool answer: about 6,000 tokens, which every later request carries.
        max_tool_answer_bytes "maxToolAnswerBytes" = 24_000,
        /// Files in one directive. As base64 they must fit a WebSocket message of 32 MiB.
        max_directive_bytes "maxDirectiveBytes" = 20 * MIB,
        /// JSON that is handed back whole: a turn's text, or the originals of an AG-UI run.
        max_held_bytes "maxHeldBytes" = 16 * MIB,
        /// One event of an AG-UI stream. A snapshot repeats a whole request, base64 included.
        max_event_bytes "maxEventBytes" = 48 * MIB,
    }
}
