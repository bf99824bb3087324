//! What the formats are stored in: ZIP packages of XML, and OLE containers of binary records.

mod bytes;
mod local_header;
mod ole;
mod package;
mod part;
mod salvage;
mod xml;

pub use bytes::{Bytes, Cursor, code_page, utf16};
pub use ole::{Ole, OleStream, SIGNATURE as OLE_SIGNATURE};
pub use package::{Package, resolve};
pub use part::Part;
pub use xml::Xml;
