use super::MIB;

limits! {
    /// Limits on uploads.
    Uploads {
        /// Size of one upload.
        max_file_bytes "maxFileBytes" = 1024 * MIB,
    }
}
