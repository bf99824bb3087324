//! Text that is written as it is, in pieces of any size: code, and files that are Markdown.

/// Enough of a line's start to tell whether it is a marker or a fence.
const HEAD_BYTES: usize = 48;

/// Copies text, with line ends as `\n`, and defuses the lines that would pass for the writer's.
pub(crate) struct Verbatim {
    /// The backticks around a code block, or 0 for Markdown.
    pub fence: usize,
    /// The start of the current line, until it has been judged.
    head: Option<String>,
    after_return: bool,
}

impl Verbatim {
    pub fn new(fence: usize) -> Self {
        Self { fence, head: Some(String::new()), after_return: false }
    }

    pub fn push(&mut self, text: &str, out: &mut String) {
        for piece in text.split_inclusive(['\n', '\r']) {
            let after_return = std::mem::replace(&mut self.after_return, piece.ends_with('\r'));
            if after_return && piece == "\n" {
                continue;
            }
            let body = piece.trim_end_matches(['\n', '\r']);
            self.head.as_mut().unwrap_or(out).extend(body.split('\0'));
            if body.len() < piece.len() {
                self.end_line(out);
            } else if self.head.as_ref().is_some_and(|head| head.len() > HEAD_BYTES + self.fence) {
                self.release_head(out);
            }
        }
    }

    pub fn finish(mut self, out: &mut String) {
        if self.head.as_ref().is_none_or(|head| !head.is_empty()) {
            self.end_line(out);
        }
    }

    fn end_line(&mut self, out: &mut String) {
        let mut buffer = self.release_head(out);
        buffer.clear();
        self.head = Some(buffer);
        out.push('\n');
    }

    fn release_head(&mut self, out: &mut String) -> String {
        let head = self.head.take().unwrap_or_default();
        let backticks = head.trim_start_matches(' ').bytes().take_while(|b| *b == b'`').count();
        if head.starts_with("<!-- page ") || head.starts_with("<!-- slide ") {
            out.push(if self.fence == 0 { '\\' } else { ' ' });
        } else if self.fence > 0 && backticks >= self.fence {
            // Indented this far, it closes nothing.
            out.push_str("    ");
        }
        out.push_str(&head);
        head
    }
}
