use super::MIB;

limits! {
    /// Limits on text, mail, archives and images.
    Formats {
        /// Size of a mail, which is parsed whole.
        max_mail_bytes "maxMailBytes" = 40 * MIB,
    }
}
