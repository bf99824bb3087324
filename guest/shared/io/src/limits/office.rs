use super::{GIB, MIB};

limits! {
    /// These hold for Office and OpenDocument files, RTF and EPUB. Unless a row says otherwise,
    /// passing one has the same result as for [any conversion](#any-conversion).
    Office "Office files" {
        /// The size of one piece that is loaded whole: a stream or record of a DOC, XLS, XLSB or
        /// PPT file, a picture in RTF, or a chapter of an EPUB. An embedded OLE object may have
        /// half as much.
        max_legacy_bytes "maxLegacyBytes" = 32 * MIB,
        /// The size of a workbook's table of texts, in which each text counts as at least 64 bytes.
        /// What is over 16 MiB is kept in the workspace, not in memory.
        max_shared_string_bytes "maxSharedStringBytes" = GIB,
        /// The memory for a file's lookup tables: its parts, relationships, styles, lists and
        /// notes.
        max_office_index_bytes "maxOfficeIndexBytes" = 24 * MIB,
        /// The memory for one tag, paragraph, table row or slide before it is written.
        max_office_block_bytes "maxOfficeBlockBytes" = 12 * MIB,
        /// The Markdown that repeated rows and cells add to an OpenDocument file, in which a number
        /// alone can repeat a row a million times. Past it, a row is written once, with a line that
        /// says how often it occurs. The default is enough for a column that is filled to a sheet's
        /// last row.
        max_repeated_bytes "maxRepeatedBytes" = 32 * MIB,
        /// The values that are shown of one chart, all of which are held in memory with its slide.
        /// Further ones are left out, with a notice.
        max_chart_values "maxChartValues" = 20_000,
        /// The depth of elements or groups inside one another. Each level takes room on the stack.
        max_office_depth "maxOfficeDepth" = 200,
    }
}
