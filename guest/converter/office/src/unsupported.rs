//! Formats that are known and not read. Each is refused by name, with what to save it as.

use cfb::CompoundFile;
use satchel_draft::Draft;
use satchel_io::{Error, Result, Source};

/// A stream or storage at the root of an OLE container, the format that has it, and a better one.
const CONTAINERS: [(&str, &str, &str); 8] = [
    ("VisioDocument", "a drawing of Visio 2010 or older", "VSDX or PDF"),
    ("Quill", "a Publisher publication", "PDF"),
    ("Props", "a Project plan", "XLSX or PDF"),
    ("PerfectOffice_MAIN", "a WordPerfect document", "DOCX or PDF"),
    ("NativeContent_MAIN", "a Quattro Pro workbook", "XLSX"),
    ("MatOST", "a Works document", "DOCX or PDF"),
    ("PP40", "a presentation of PowerPoint 4", "PPTX or PDF"),
    ("StarWriterDocument", "a StarOffice document", "ODT or PDF"),
];

pub fn refusal(format: &str, better: &str) -> Error {
    Error::unsupported(format!("The file is {format}, which cannot be read. Save it as {better}."))
}

/// An OLE container that holds nothing readable is refused if it is known, and else kept.
pub fn container<F>(file: &CompoundFile<F>, source: &dyn Source, draft: &mut Draft) -> Result<()> {
    match CONTAINERS.iter().find(|(name, ..)| file.exists(name)) {
        Some((_, format, better)) => Err(refusal(format, better)),
        None => satchel_draft::keep_as_asset(source, draft),
    }
}

/// For a file that is named as a DOC or a PPT, and is no OLE container.
pub fn by_signature(head: &[u8]) -> Error {
    let format = match head {
        [0x9b | 0xdb, 0xa5, ..] => "a document of Word for Windows 1 or 2",
        [0x31 | 0x32, 0xbe, 0, 0, ..] => "a document of Write or Word for DOS",
        [0xfe, 0x34 | 0x37, 0, ..] => "a document of Word 5 for Mac, or older",
        [0xff, b'W', b'P', b'C', ..] => "a WordPerfect document",
        [0xed, 0xde, 0xad, 0x0b, ..] => "a presentation of PowerPoint 3 or older",
        _ => return Error::corrupt("The file is damaged, or is not what its name says."),
    };
    refusal(format, if format.contains("presentation") { "PPTX or PDF" } else { "DOCX or PDF" })
}
