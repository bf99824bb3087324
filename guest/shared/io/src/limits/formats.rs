use super::MIB;

limits! {
    /// Limits on text, mail, archives and images.
    Formats {
        /// Bytes of one piece that is held whole: a CSV row, a picture inside HTML, a
        /// notebook cell, a mail's body, a whole mail in UTF-16 or with CR line ends,
        /// a tar header.
        max_piece_bytes "maxPieceBytes" = 8 * MIB,
        /// Bytes of the directory of a ZIP, RAR or Parquet file, which takes several times as much in
        /// memory. Past this, a ZIP file's members are read from the front.
        max_directory_bytes "maxDirectoryBytes" = 4 * MIB,
        /// Bytes that a decoder may hold: an archive's dictionary, or a page of each column of a
        /// Parquet file. Unless set, five eighths of the host's memory cap.
        max_decoder_memory "maxDecoderMemory" = 40 * MIB,
        /// The longer edge of an image's model-sized copy. Models scale larger ones down.
        model_image_edge "modelImageEdge" = 1568,
        /// Bytes of that copy. As base64 it stays under 5 MB, the lowest limit of a provider.
        model_image_bytes "modelImageBytes" = 3_750_000,
        /// Units of about 10 ns for drawing one page: under a Worker's 30 s of CPU.
        max_drawing_work "maxDrawingWork" = 1_500_000_000,
    }
}
