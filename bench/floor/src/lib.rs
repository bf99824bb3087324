//! The least that reading an Office file can cost in wasm: inflate each part, and scan its XML.

use quick_xml::{Reader, events::Event};
use std::error::Error;
use std::io::{BufReader, Cursor};
use std::sync::Mutex;
use zip::ZipArchive;

static FILE: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Makes room for a file, and says where the host is to put it.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(size: usize) -> *mut u8 {
    let mut file = FILE.lock().unwrap();
    file.resize(size, 0);
    file.as_mut_ptr()
}

/// Counts the file's bytes of text. Traps if it is no ZIP of XML.
#[unsafe(no_mangle)]
pub extern "C" fn scan() -> usize {
    text_bytes(&FILE.lock().unwrap()).unwrap()
}

fn text_bytes(file: &[u8]) -> Result<usize, Box<dyn Error>> {
    let mut archive = ZipArchive::new(Cursor::new(file))?;
    let (mut count, mut event) = (0, Vec::new());
    for index in 0..archive.len() {
        let part = BufReader::with_capacity(1 << 16, archive.by_index(index)?);
        let mut reader = Reader::from_reader(part);
        loop {
            event.clear();
            match reader.read_event_into(&mut event)? {
                Event::Text(text) => count += text.len(),
                Event::Eof => break,
                _ => {}
            }
        }
    }
    Ok(count)
}
