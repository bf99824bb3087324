use super::MIB;

limits! {
    /// Unless a row says otherwise, passing one of these has the same result as for [any
    /// conversion](#any-conversion).
    Formats "Text, mail, archives and images" {
        /// The size of one piece that is held in memory whole: a CSV row, a picture inside HTML, a
        /// notebook cell, a mail's body, a whole mail in UTF-16 or with CR line ends, or a tar
        /// header.
        max_piece_bytes "maxPieceBytes" = 8 * MIB,
        /// The size of the directory of a ZIP, RAR or Parquet file, which takes several times as
        /// much in memory. A ZIP file with a larger one is still read, member by member from its
        /// start.
        max_directory_bytes "maxDirectoryBytes" = 4 * MIB,
        /// The memory that a decoder may hold: an archive's dictionary, or one page of each column
        /// of a Parquet file. Unless set, it is five eighths of the host's memory cap.
        max_decoder_memory "maxDecoderMemory" = 40 * MIB,
        /// The pixels along the longer side of an image's copy for a model. A larger image is
        /// scaled down, as the models would do themselves.
        model_image_edge "modelImageEdge" = 1568,
        /// The size to which that copy is compressed. As base64 it then stays under 5 MB, the
        /// lowest limit of any provider.
        model_image_bytes "modelImageBytes" = 3_750_000,
        /// The work of drawing one page, in units of about 10 ns. A page that needs more fails. The
        /// default stays under a Worker's 30 seconds of CPU time.
        max_drawing_work "maxDrawingWork" = 1_500_000_000,
    }
}
