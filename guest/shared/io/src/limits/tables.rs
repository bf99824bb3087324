use super::{GIB, MIB};

limits! {
    /// Limits on querying, comparing and making files.
    Tables {
        /// Units of about 10 ns for one query: under a Worker's 30 s of CPU. Of these it gets 300
        /// million, and 5,000 more for each row of its tables.
        max_query_work "maxQueryWork" = 2_500_000_000,
        /// Bytes that one query's sorts and joins write to the scratch folder.
        max_query_scratch_bytes "maxQueryScratchBytes" = GIB,
        /// Paragraphs and rows in each of two files that are compared. Each takes some 30 bytes.
        max_compared_blocks "maxComparedBlocks" = 250_000,
        /// Markdown that becomes one document: some 600 pages, and more than a model writes.
        max_document_bytes "maxDocumentBytes" = 2 * MIB,
        /// Units of about 10 ns for making one file: enough for some million rows.
        max_writing_work "maxWritingWork" = 10_000_000_000,
    }
}
