//! The forms in which a conversion is printed.

use satchel::stores::Sink;
use satchel::{Items, Result, UploadSource};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::io::{self, Read};
use std::path::Path;

const BATCH_BYTES: usize = 64 << 10;

/// Where one file's output goes.
pub struct Printer<'a> {
    pub print: &'a mut dyn FnMut(&mut dyn Read) -> Result<()>,
    /// The file's path, if it is one of several and so must be named.
    pub source: Option<String>,
    pub out: Option<&'a Path>,
}

/// A line of JSON that says which of several files it is from.
#[derive(Serialize)]
struct Sourced<'a, T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
    #[serde(flatten)]
    item: T,
}

impl Printer<'_> {
    pub fn markdown(&mut self, content: UploadSource) -> Result<()> {
        let Some(path) = &self.source else { return (self.print)(&mut content.stream()) };
        let heading = format!("# {}\n\n", code_span(path));
        (self.print)(&mut heading.as_bytes().chain(content.stream()).chain(&b"\n"[..]))
    }

    /// One of several takes one line.
    pub fn report(&mut self, mut item: Value) -> Result<()> {
        let Some(source) = self.source.as_deref() else {
            return (self.print)(&mut format!("{item:#}\n").as_bytes());
        };
        if let Some(out) = self.out {
            item["out"] = out.to_string_lossy().into();
        }
        let line = serde_json::to_string(&Sourced { source: Some(source), item });
        (self.print)(&mut (line.map_err(io::Error::from)? + "\n").as_bytes())
    }

    /// Writes JSON Lines to a file, or with none prints them.
    pub fn lines(
        &mut self,
        items: Items<impl Serialize + DeserializeOwned>,
        mut file: Option<Box<dyn Sink>>,
    ) -> Result<()> {
        let (mut items, mut lines) = (items.peekable(), Vec::new());
        while let Some(item) = items.next() {
            let line = Sourced { source: self.source.as_deref(), item: item? };
            serde_json::to_writer(&mut lines, &line).map_err(io::Error::from)?;
            lines.push(b'\n');
            if lines.len() >= BATCH_BYTES || items.peek().is_none() {
                file.as_mut()
                    .map_or_else(|| (self.print)(&mut &lines[..]), |it| it.write(&lines))?;
                lines.clear();
            }
        }
        file.map_or(Ok(()), |file| file.finish())
    }
}

/// In which nothing of a name is read as Markdown, or steers a terminal.
fn code_span(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", text.replace(char::is_control, " "))
}
