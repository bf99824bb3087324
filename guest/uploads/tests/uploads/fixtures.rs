//! Toy formats that stand where the converter does.
//!
//! An archive is `ARCHIVE`, then for each member a `|`, its name, `=` and its bytes in hex. A scan
//! is `SCAN` and a page count. `PICTURE` holds one image. `LOCKED` needs a password.

use satchel_io::{Budget, Error, Result, Source, media, read_all};
use satchel_markdown::{Block, Draft, Text};
use satchel_uploads::testing::MemoryHost;

/// A host whose only preprocessor is the toy converter.
pub fn host() -> MemoryHost {
    let host = MemoryHost::default();
    add_builtins(&host);
    host
}

pub fn add_builtins(host: &MemoryHost) {
    host.preprocess("builtins", &["text/*"], &["upload", "member"], |source, kind, context, to| {
        let budget = Budget::unwatched(&context.options.limits);
        satchel_markdown::convert(toy, source, kind, context, to, &budget)
    });
}

pub fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let entries = members.iter().map(|(name, bytes)| format!("|{name}={}", hex(bytes)));
    format!("ARCHIVE{}", entries.collect::<String>()).into_bytes()
}

fn toy(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let text = String::from_utf8(read_all(source, u64::MAX, "file")?).unwrap();
    if let Some(members) = text.strip_prefix("ARCHIVE|") {
        return members.split('|').try_for_each(|member| {
            let (name, hex) = member.split_once('=').unwrap();
            let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
            let bytes: Vec<u8> = (0..hex.len()).step_by(2).map(byte).collect();
            draft.add_member(name, &mut &bytes[..])
        });
    }
    if let Some(pages) = text.strip_prefix("SCAN ") {
        return (1..=pages.parse().unwrap()).try_for_each(|page| {
            draft.block(Block::Page(page))?;
            draft.add_scan(media::PNG, page, "A scan.", |file| file.put(b"pixels"))
        });
    }
    match text.as_str() {
        "TRAP" => Err(Error::crashed("It trapped.")),
        "LOCKED" if draft.options.password.as_deref() != Some("sesame") => {
            Err(Error::encrypted("It needs a password."))
        }
        "PICTURE" => {
            let mut line = Text::new();
            line.push_image("", &draft.add_image(media::PNG, None, |file| file.put(b"pixels"))?);
            draft.block(Block::Paragraph(&line))?;
            draft.out.paragraph("After")
        }
        _ => text.lines().try_for_each(|line| match line.split_once(' ') {
            Some(("PAGE", number)) => draft.block(Block::Page(number.parse().unwrap())),
            Some(("H1", heading)) => draft.out.heading(1, heading),
            Some(("H2", heading)) => draft.out.heading(2, heading),
            _ => draft.out.paragraph(line),
        }),
    }
}
