use super::MIB;

limits! {
    /// These bound what goes to a model and comes back. The provider's own limits, the [model
    /// entries](#model-entries), apply as well. A file that does not fit is [sent in a smaller
    /// form](providers.md#what-a-file-becomes), and the request says so.
    Messages "Models and protocols" {
        /// The bytes of all files in one request. A JavaScript host holds about four copies of them
        /// in memory.
        request_budget_bytes "requestBudgetBytes" = 16 * MIB,
        /// The text of one file in a request; the default is some 100,000 tokens. Longer text is
        /// cut, with a note on how to read on.
        max_text_bytes "maxTextBytes" = 400_000,
        /// The text of all files in a request. More than the default would overflow a common
        /// context window.
        request_text_bytes "requestTextBytes" = 500_000,
        /// The characters of one file's text in an AG-UI run. Longer text is cut. The default is
        /// what OpenBot's endpoints expect.
        max_run_text_characters "maxRunTextCharacters" = 120_000,
        /// The milliseconds that one call waits for uploads that are still being converted. After
        /// that, the model is told that the file is not ready, since a person is waiting for the
        /// answer.
        upload_wait_ms "uploadWaitMs" = 30_000,
        /// The messages in one history. A longer one is refused as `limit-exceeded`. Each takes a
        /// little memory, and no context window holds more.
        max_messages "maxMessages" = 200_000,
        /// The files that one history, frame or run may name, each of which costs some calls to the
        /// stores. A history or a run with more is refused; a frame loses the further ones, and
        /// says so.
        max_references "maxReferences" = 10_000,
        /// The text in one answer of a tool. A longer answer is cut, and says how to get the rest.
        /// The default is about 6,000 tokens, which every later request carries.
        max_tool_answer_bytes "maxToolAnswerBytes" = 24_000,
        /// The bytes of the files that one turn sends back in its directive. Past it, `send_file`
        /// tells the model to compress or split the file. As base64 they must fit a WebSocket
        /// message of 32 MiB.
        max_directive_bytes "maxDirectiveBytes" = 20 * MIB,
        /// The JSON that a call hands back in one piece: the text of a turn, or the original
        /// messages of an AG-UI run. With more, the call fails.
        max_held_bytes "maxHeldBytes" = 16 * MIB,
        /// The size of one event in an AG-UI stream. A larger one ends the stream with an error. A
        /// snapshot event repeats the whole request, with its files as base64.
        max_event_bytes "maxEventBytes" = 48 * MIB,
    }
}
