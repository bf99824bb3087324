//! Text that keeps its lines and its spacing, and arrives in pieces of any size.

use crate::escape::{MAY_BE_MARKUP, block_opener, is_markup};
use crate::fence::{CODE_INDENT, Fence};
use satchel_document::strip_terminal_codes;

/// A longer line is written in parts.
const PART_BYTES: usize = 64 << 10;

pub(crate) enum Kind {
    Code(Fence),
    /// With the fence that the text has left open.
    Markdown(Option<Fence>),
    /// Escaped wherever it would read as markup.
    Plain {
        in_paragraph: bool,
    },
}

/// Copies text, with line ends as `\n`. A line that would pass for a page marker, or would close
/// the writer's code fence, is indented or escaped.
pub(crate) struct Verbatim {
    kind: Kind,
    line: String,
    /// Whether the start of `line` is not the start of the line.
    is_continued: bool,
    after_return: bool,
}

impl Verbatim {
    pub fn new(kind: Kind) -> Self {
        Self { kind, line: String::new(), is_continued: false, after_return: false }
    }

    pub fn push(&mut self, text: &str, out: &mut String) {
        let mut rest = text;
        while !rest.is_empty() {
            let end =
                memchr::memchr2(b'\n', b'\r', rest.as_bytes()).map_or(rest.len(), |at| at + 1);
            let piece;
            (piece, rest) = rest.split_at(end);
            let after_return = std::mem::replace(&mut self.after_return, piece.ends_with('\r'));
            if after_return && piece == "\n" {
                continue;
            }
            let body = piece.trim_end_matches(['\n', '\r']);
            self.append(body);
            if body.len() < piece.len() {
                self.end_line(out);
            } else if self.line.len() > PART_BYTES {
                // No markup reaches across a space.
                let end = self.line.rfind(' ').filter(|at| *at > PART_BYTES / 2);
                self.write(end.unwrap_or(self.line.len()), out);
                self.is_continued = true;
            }
        }
    }

    pub fn finish(mut self, out: &mut String) {
        if self.is_continued || !self.line.is_empty() {
            self.end_line(out);
        }
        if let Kind::Code(fence) | Kind::Markdown(Some(fence)) = self.kind {
            out.push_str(&format!("{fence}\n"));
        }
    }

    /// Leaves out control characters and a terminal's colour codes.
    fn append(&mut self, text: &str) {
        let is_dropped = |byte: u8| byte.is_ascii_control() && byte != b'\t';
        // Without an early exit, the loop takes many bytes in a step.
        if !text.bytes().fold(false, |found, byte| found | is_dropped(byte)) {
            return self.line.push_str(text);
        }
        let mut text = text.to_owned();
        strip_terminal_codes(&mut text);
        let spaced = text.chars().map(|c| if matches!(c, '\x0b' | '\x0c') { ' ' } else { c });
        self.line.extend(spaced.filter(|c| !u8::try_from(*c).is_ok_and(is_dropped)));
    }

    fn end_line(&mut self, out: &mut String) {
        self.write(self.line.len(), out);
        self.is_continued = false;
        out.push('\n');
    }

    fn write(&mut self, end: usize, out: &mut String) {
        let part = &self.line[..end];
        match &mut self.kind {
            Kind::Plain { in_paragraph: true } if self.is_continued => escape(part, None, out),
            _ if self.is_continued => out.push_str(part),
            Kind::Code(fence) => code_line(part, *fence, out),
            Kind::Markdown(fence) => markdown_line(part, fence, out),
            Kind::Plain { in_paragraph } => plain_line(part, in_paragraph, out),
        }
        self.line.drain(..end);
    }
}

fn code_line(line: &str, fence: Fence, out: &mut String) {
    if fence.is_closed_by(line) {
        out.extend(std::iter::repeat_n(' ', CODE_INDENT));
    } else if is_marker(line) {
        out.push(' ');
    }
    out.push_str(line);
}

fn markdown_line(line: &str, fence: &mut Option<Fence>, out: &mut String) {
    match *fence {
        Some(_) if is_marker(line) => out.push(' '),
        None if is_marker(line.trim_start()) => return out.push_str(&line.replace("<!", "<\\!")),
        open => *fence = Fence::after(open, line),
    }
    out.push_str(line);
}

fn plain_line(line: &str, in_paragraph: &mut bool, out: &mut String) {
    let text = line.trim_start_matches([' ', '\t']);
    let indent = &line[..line.len() - text.len()];
    let is_indented = indent.len() >= CODE_INDENT || indent.contains('\t');
    *in_paragraph = !text.is_empty() && (*in_paragraph || !is_indented);
    if *in_paragraph {
        out.push_str(indent);
        // Outside a list, `[x]` is text.
        let opener = block_opener(text.as_bytes()).filter(|_| !text.starts_with('['));
        escape(text, opener, out);
    } else if !text.is_empty() {
        out.push_str(line);
    }
}

/// `opener` is one more place that needs a backslash.
fn escape(text: &str, opener: Option<usize>, out: &mut String) {
    let bytes = text.as_bytes();
    let mut copied = 0;
    for (at, byte) in bytes.iter().enumerate() {
        let is_special = *byte != b' ' && MAY_BE_MARKUP[usize::from(*byte)];
        if (is_special && is_markup(bytes, at)) || opener == Some(at) {
            out.extend([&text[copied..at], "\\"]);
            copied = at;
        }
    }
    out.push_str(&text[copied..]);
}

fn is_marker(line: &str) -> bool {
    line.starts_with("<!-- page ") || line.starts_with("<!-- slide ")
}
