use super::{GIB, MIB};

limits! {
    /// Limits on Office and OpenDocument files, RTF and EPUB.
    Office {
        /// Bytes of one piece that is loaded whole: a stream or record of a DOC, XLS, XLSB or PPT
        /// file, a picture in RTF, a chapter of an EPUB. An embedded OLE object may have half of it.
        max_legacy_bytes "maxLegacyBytes" = 32 * MIB,
        /// Bytes of a workbook's shared strings, each counted as 64 or more. Past 16 MiB they spill
        /// to the workspace.
        max_shared_string_bytes "maxSharedStringBytes" = GIB,
        /// Bytes of a file's lookup tables: parts, relationships, styles, lists and notes.
        max_office_index_bytes "maxOfficeIndexBytes" = 24 * MIB,
        /// Bytes held for one tag, paragraph, table row or slide before it is written.
        max_office_block_bytes "maxOfficeBlockBytes" = 12 * MIB,
        /// Bytes of Markdown that the repeat counts of an OpenDocument file's rows and cells add.
        /// A count costs the file nothing; this much is a column filled to a sheet's last row.
        max_repeated_bytes "maxRepeatedBytes" = 32 * MIB,
        /// Values shown of one chart. They are held with its slide, and no reader takes in more.
        max_chart_values "maxChartValues" = 20_000,
        /// Elements or groups inside one another. Each level takes stack.
        max_office_depth "maxOfficeDepth" = 200,
    }
}
