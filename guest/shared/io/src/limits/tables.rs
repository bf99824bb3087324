use super::GIB;

limits! {
    /// Limits on querying and comparing.
    Tables {
        /// Units of about 10 ns for one query: under a Worker's 30 s of CPU. Of these it gets 300
        /// million, and 5,000 more for each row of its tables.
        max_query_work "maxQueryWork" = 2_500_000_000,
        /// Bytes that one query's sorts and joins write to the scratch folder.
        max_query_scratch_bytes "maxQueryScratchBytes" = GIB,
        /// Paragraphs and rows in each of two files that are compared. Each takes some 30 bytes.
        max_compared_blocks "maxComparedBlocks" = 250_000,
    }
}
