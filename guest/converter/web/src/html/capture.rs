//! Elements whose content is not running text, and is gathered until they end.

use super::css::MAX_SHEET_BYTES;
use super::element::Kind;
use super::tag::Tag;
use satchel_document::latex;

/// An equation or a choice that is longer than this ends there.
const MAX_BYTES: usize = 256 << 10;
const MAX_DEPTH: usize = 100;

pub(super) enum Capture {
    Sheet(String),
    Choice(Choice),
    Math(Math),
}

impl Capture {
    /// Takes a start tag, unless it shows that the captured element was never closed.
    pub fn open(&mut self, tag: &Tag) -> bool {
        let is_inside = !Kind::of(&tag.name).is_block() && !self.is_full();
        match self {
            Self::Choice(choice) if is_inside && tag.name != b"select" => choice.open(tag),
            Self::Math(math) if is_inside => math.open(tag),
            _ => return false,
        }
        true
    }

    /// Takes an end tag, unless it ends the captured element.
    pub fn close(&mut self, name: &[u8]) -> bool {
        match self {
            _ if Kind::of(name).is_block() => false,
            Self::Sheet(_) => false,
            Self::Choice(choice) => {
                choice.is_in_option &= name != b"option";
                name != b"select"
            }
            Self::Math(math) => math.close(name),
        }
    }

    /// Takes text, unless there is no more room for it.
    pub fn text(&mut self, text: &str) -> bool {
        match self {
            Self::Sheet(sheet) => {
                sheet.push_str(if sheet.len() > MAX_SHEET_BYTES { "" } else { text })
            }
            _ if self.is_full() => return false,
            Self::Choice(choice) => choice.text(text),
            Self::Math(math) => math.text(text),
        }
        true
    }

    fn is_full(&self) -> bool {
        match self {
            Self::Sheet(_) => false,
            Self::Choice(choice) => choice.shown.len() > MAX_BYTES,
            Self::Math(math) => math.bytes > MAX_BYTES || math.open.len() > MAX_DEPTH,
        }
    }
}

/// A drop-down list shows its chosen option, or else its first.
#[derive(Default)]
pub(super) struct Choice {
    pub shown: String,
    is_multiple: bool,
    has_options: bool,
    is_in_option: bool,
}

impl Choice {
    pub fn new(tag: &Tag) -> Self {
        Self { is_multiple: tag.get("multiple").is_some(), ..Self::default() }
    }

    fn open(&mut self, tag: &Tag) {
        if tag.name != b"option" {
            return;
        }
        let is_first = !std::mem::replace(&mut self.has_options, true);
        self.is_in_option = tag.get("selected").is_some() || (is_first && !self.is_multiple);
        if self.is_in_option && !self.is_multiple {
            self.shown.clear();
        } else if self.is_in_option && !self.shown.is_empty() {
            self.shown = format!("{}, ", self.shown.trim_end());
        }
    }

    fn text(&mut self, text: &str) {
        self.shown.push_str(if self.is_in_option { text } else { "" });
    }
}

#[derive(Default)]
struct Node {
    name: String,
    fences: [Option<String>; 2],
    is_tex: bool,
    parts: Vec<String>,
}

/// MathML, which becomes LaTeX unless it brings its own.
pub(super) struct Math {
    /// From the outside in.
    open: Vec<Node>,
    tex: Option<String>,
    bytes: usize,
}

impl Math {
    pub fn new(tag: &Tag) -> Self {
        let root = Node { name: "math".into(), ..Node::default() };
        Self { open: vec![root], tex: tag.get("alttext").map(String::from), bytes: 0 }
    }

    pub fn into_latex(mut self) -> String {
        self.unwind(1);
        let root = self.open.pop().unwrap_or_default();
        self.tex.unwrap_or_else(|| latex::mathml(&root.name, [None; 2], &root.parts))
    }

    fn open(&mut self, tag: &Tag) {
        let fences = ["open", "close"].map(|side| tag.get(side).map(String::from));
        let (name, is_tex) =
            (local_name(&tag.name), tag.get("encoding") == Some("application/x-tex"));
        self.bytes += 8 + name.len() + fences.iter().flatten().map(String::len).sum::<usize>();
        self.open.push(Node { name, fences, is_tex, parts: Vec::new() });
    }

    fn close(&mut self, name: &[u8]) -> bool {
        let name = local_name(name);
        let depth = self.open.iter().rposition(|node| node.name == name);
        depth.filter(|depth| *depth > 0).inspect(|depth| self.unwind(*depth));
        depth != Some(0)
    }

    fn text(&mut self, text: &str) {
        let node = self.open.last_mut().filter(|it| it.is_tex || latex::is_mathml_token(&it.name));
        if let Some(node) = node {
            self.bytes += text.len();
            node.parts.push(text.into());
        }
    }

    fn unwind(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(Node { name, fences, is_tex, parts }) = self.open.pop()
        {
            self.tex = self.tex.take().or_else(|| is_tex.then(|| parts.concat()));
            let latex = latex::mathml(&name, fences.each_ref().map(Option::as_deref), &parts);
            match self.open.last_mut() {
                // A token holds characters, which must not be escaped again.
                Some(outer) if latex::is_mathml_token(&outer.name) => outer.parts.extend(parts),
                Some(outer) => outer.parts.push(latex),
                None => {}
            }
        }
    }
}

fn local_name(name: &[u8]) -> String {
    String::from_utf8_lossy(name.rsplit(|byte| *byte == b':').next().unwrap_or(name)).into()
}
