use super::MIB;

limits! {
    /// Limits on PDF files.
    Pdf {
        /// Bytes of one stream that must be held whole. Ends a Flate bomb.
        max_stream_bytes "maxStreamBytes" = 24 * MIB,
    }
}
