//! From Markdown's inline marks to styled text.

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};
use satchel_document::{Style, Text};

/// A line that ends before so many characters was meant to, as in an address. A longer one was only
/// wrapped.
const SHORT_LINE: usize = 50;
/// The HTML that is taken for a style. All other is text.
const TAGS: [(&str, Style); 11] = [
    ("b", Style::BOLD),
    ("strong", Style::BOLD),
    ("i", Style::ITALIC),
    ("em", Style::ITALIC),
    ("s", Style::STRIKE),
    ("del", Style::STRIKE),
    ("u", Style::INSERTED),
    ("ins", Style::INSERTED),
    ("sup", Style::SUPERSCRIPT),
    ("sub", Style::SUBSCRIPT),
    ("code", Style::CODE),
];

#[derive(Default)]
pub struct Inline {
    text: Text,
    /// Those of Markdown's open marks.
    styles: Vec<Style>,
    html_style: Style,
    link: Option<String>,
    /// The open picture's target and description, and how many pictures are open.
    picture: Option<(String, String, usize)>,
    is_in_comment: bool,
    line_start: usize,
}

impl Inline {
    pub fn is_inline(tag: TagEnd) -> bool {
        matches!(
            tag,
            TagEnd::Emphasis
                | TagEnd::Strong
                | TagEnd::Strikethrough
                | TagEnd::Link
                | TagEnd::Image
        )
    }

    pub fn take(&mut self) -> Text {
        std::mem::take(self).text
    }

    pub fn add(&mut self, event: Event) {
        if let Some((target, description, depth)) = &mut self.picture {
            match event {
                Event::Text(text) | Event::Code(text) => description.push_str(&text),
                Event::Start(Tag::Image { .. }) => *depth += 1,
                Event::End(TagEnd::Image) if *depth > 1 => *depth -= 1,
                Event::End(TagEnd::Image) => {
                    self.text.push_image(description, target);
                    self.picture = None;
                }
                _ => {}
            }
            return;
        }
        match event {
            Event::Text(text) => self.push(&text, Style::PLAIN),
            Event::Code(code) => self.push(&code, Style::CODE),
            Event::Html(html) | Event::InlineHtml(html) => self.add_html(&html),
            Event::FootnoteReference(label) => self.text.push_note(&label.to_lowercase()),
            Event::SoftBreak | Event::HardBreak => {
                let is_short =
                    self.text.as_str()[self.line_start..].chars().nth(SHORT_LINE).is_none();
                self.push(
                    if is_short || event == Event::HardBreak { "\n" } else { " " },
                    Style::PLAIN,
                );
                self.line_start = self.text.as_str().len();
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                self.picture = Some((dest_url.into_string(), String::new(), 1))
            }
            Event::Start(Tag::Link { link_type: LinkType::Email, dest_url, .. }) => {
                self.link = Some(format!("mailto:{dest_url}"))
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                self.link = Some(escaped(&dest_url)).filter(|url| leads_outside(url))
            }
            Event::End(TagEnd::Link) => self.link = None,
            Event::Start(Tag::Strong) => self.styles.push(self.style() | Style::BOLD),
            Event::Start(Tag::Emphasis) => self.styles.push(self.style() | Style::ITALIC),
            Event::Start(_) => self.styles.push(self.style() | Style::STRIKE),
            Event::End(_) => _ = self.styles.pop(),
            _ => {}
        }
    }

    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or_default()
    }

    fn push(&mut self, words: &str, style: Style) {
        self.text.push_linked(words, style | self.style() | self.html_style, self.link.as_deref());
    }

    fn add_html(&mut self, html: &str) {
        if self.is_in_comment || html.trim_start().starts_with("<!--") {
            let after = html.split_once("-->").map(|(_, after)| after.trim());
            self.is_in_comment = after.is_none();
            return self.push(after.unwrap_or_default(), Style::PLAIN);
        }
        let name = html.trim().trim_matches(['<', '>', '/', ' ']).to_ascii_lowercase();
        match TAGS.iter().find(|(known, _)| *known == name) {
            Some((_, style)) => {
                self.html_style = self.html_style.with(*style, !html.starts_with("</"))
            }
            None => self.push(if name == "br" { "\n" } else { html }, Style::PLAIN),
        }
    }
}

/// Any other target could run code or open a file, and would lead nowhere for the reader.
fn leads_outside(url: &str) -> bool {
    let scheme = url.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase());
    matches!(scheme.as_deref(), Some("http" | "https" | "mailto" | "tel"))
}

/// Word calls a file damaged if a link in it is no valid URI.
fn escaped(url: &str) -> String {
    let escape = |byte: u8| match byte.is_ascii_graphic() && !b"\"<>\\^`{|}".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    url.bytes().map(escape).collect()
}
