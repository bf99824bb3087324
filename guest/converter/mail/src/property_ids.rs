//! The ids of the Outlook properties that both MSG and TNEF files have (MS-OXPROPS).

pub const SUBJECT: u16 = 0x0037;
pub const PLAIN_BODY: u16 = 0x1000;
pub const RTF_BODY: u16 = 0x1009;
pub const HTML_BODY: u16 = 0x1013;
pub const DISPLAY_NAME: u16 = 0x3001;
pub const FILE_DATA: u16 = 0x3701;
pub const SHORT_NAME: u16 = 0x3704;
pub const LONG_NAME: u16 = 0x3707;
pub const CONTENT_ID: u16 = 0x3712;

/// What may name an attachment, the best first.
pub const FILE_NAMES: [u16; 3] = [LONG_NAME, SHORT_NAME, DISPLAY_NAME];
