use super::MIB;

limits! {
    /// Limits on text, mail, archives and images.
    Formats {
        /// Bytes of one piece that is held whole: a CSV row, a picture inside HTML, a
        /// notebook cell, a mail's body, a whole mail in UTF-16 or with CR line ends,
        /// a tar header.
        max_piece_bytes "maxPieceBytes" = 8 * MIB,
        /// Bytes of a ZIP file's directory, which takes several times as much in memory. Past
        /// this, members are read from the front.
        max_directory_bytes "maxDirectoryBytes" = 4 * MIB,
        /// The longer edge of an image's model-sized copy. Models scale larger ones down.
        model_image_edge "modelImageEdge" = 1568,
        /// Bytes of that copy. As base64 it stays under 5 MB, the lowest limit of a provider.
        model_image_bytes "modelImageBytes" = 3_750_000,
        /// Units of about 10 ns for drawing one page: under a Worker's 30 s of CPU.
        max_drawing_work "maxDrawingWork" = 1_500_000_000,
    }
}
