use super::{GIB, MIB};

limits! {
    /// A tool that would pass one of these answers with an error that names the limit.
    Tables "Tables and new files" {
        /// The most work that one SQL query may do, in units of about 10 ns. Up to this bound, a
        /// query gets 300 million units, and 5,000 more for each row of its tables. The default
        /// stays under a Worker's 30 seconds of CPU time.
        max_query_work "maxQueryWork" = 2_500_000_000,
        /// The bytes that the sorts and joins of one query may write to temporary files in the
        /// workspace.
        max_query_scratch_bytes "maxQueryScratchBytes" = GIB,
        /// The paragraphs and rows in each of two files that are compared. Each takes some 30 bytes
        /// of memory.
        max_compared_blocks "maxComparedBlocks" = 250_000,
        /// The size of the Markdown that becomes one document. The default is some 600 pages, which
        /// is more than a model writes.
        max_document_bytes "maxDocumentBytes" = 2 * MIB,
        /// The work of making one file, in units of about 10 ns. The default is enough for a few
        /// million rows.
        max_writing_work "maxWritingWork" = 10_000_000_000,
    }
}
