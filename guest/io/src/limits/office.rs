use super::MIB;

limits! {
    /// Limits on Office and OpenDocument files.
    Office {
        /// Size of a file whose reader loads it whole.
        max_legacy_bytes "maxLegacyBytes" = 16 * MIB,
    }
}
