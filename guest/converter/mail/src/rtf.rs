//! The compressed RTF in which Outlook stores a formatted body.

/// What the format's window holds before the first byte.
const PRELUDE: &[u8; 207] =
    b"{\\rtf1\\ansi\\mac\\deff0\\deftab720{\\fonttbl;}{\\f0\\fnil \\froman \
    \\fswiss \\fmodern \\fscript \\fdecor MS Sans SerifSymbolArialTimes New RomanCourier{\\colortbl\
    \\red0\\green0\\blue0\r\n\\par \\pard\\plain\\f0\\fs20\\b\\i\\u\\tab\\tx";
const WINDOW_BYTES: usize = 4096;
/// What the header says of RTF that is stored as it is.
const UNCOMPRESSED: &[u8] = b"MELA";

/// `None` if the stream is damaged, or holds more than `max_bytes` (MS-OXRTFCP).
///
/// Each bit of a control byte announces a plain byte or a reference. A reference has twelve bits
/// for a position in a circular window, and four for a length less two. One to the present position
/// ends the stream.
pub(crate) fn decompress(stream: &[u8], max_bytes: u64) -> Option<Vec<u8>> {
    let (header, body) = stream.split_at_checked(16)?;
    if &header[8..12] == UNCOMPRESSED {
        return Some(body.into());
    }
    let mut out = PRELUDE.to_vec();
    let mut input = body.iter().copied();
    while out.len() as u64 <= max_bytes {
        let control = input.next()?;
        for bit in 0..8 {
            if control >> bit & 1 == 0 {
                out.push(input.next()?);
                continue;
            }
            let reference = usize::from(u16::from_be_bytes([input.next()?, input.next()?]));
            let distance = (out.len() + WINDOW_BYTES - (reference >> 4)) % WINDOW_BYTES;
            if distance == 0 {
                return Some(out.split_off(PRELUDE.len()));
            }
            for _ in 0..(reference & 0xf) + 2 {
                out.push(out[out.len().checked_sub(distance)?]);
            }
        }
    }
    None
}

/// Whether the RTF only wraps the plain body.
pub(crate) fn is_from_text(rtf: &[u8]) -> bool {
    const HEADER_BYTES: usize = 100;
    memchr::memmem::find(&rtf[..rtf.len().min(HEADER_BYTES)], b"\\fromtext").is_some()
}
