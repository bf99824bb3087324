//! A start or end tag as it is read, and what its attributes say.

use super::css::{Declared, Identity};
use html5gum::State;
use satchel_document::Style;

/// The attributes that are kept.
const ATTRIBUTES: [&str; 32] = [
    "class",
    "href",
    "id",
    "style",
    "alt",
    "alttext",
    "background",
    "bgcolor",
    "checked",
    "close",
    "color",
    "colspan",
    "data-src",
    "encoding",
    "face",
    "height",
    "hidden",
    "media",
    "multiple",
    "name",
    "open",
    "rel",
    "reversed",
    "role",
    "rowspan",
    "selected",
    "size",
    "src",
    "start",
    "text",
    "type",
    "value",
];
/// Only a picture's `src` has reason to be longer.
const VALUE_BYTES: u64 = 64 << 10;
/// Longer than any name in [`ATTRIBUTES`].
const NAME_BYTES: usize = 16;
/// Names are compared by this many bytes.
pub(super) const COMPARED_BYTES: usize = 40;
const IDENTITY_BYTES: usize = 2 << 10;
pub(super) fn shortened(name: &[u8]) -> &[u8] {
    &name[..name.len().min(COMPARED_BYTES)]
}

/// A tag with the attributes that matter.
#[derive(Default)]
pub(super) struct Tag {
    pub name: Vec<u8>,
    /// Whether a `src` was dropped for its length.
    pub has_lost_picture: bool,
    attributes: Vec<(&'static str, String)>,
    /// The name and the value of the attribute that is being read.
    current: (Vec<u8>, Vec<u8>),
}

impl Tag {
    pub fn clear(&mut self) {
        self.name.clear();
        self.attributes.clear();
        self.has_lost_picture = false;
    }

    pub fn push_attribute_name(&mut self, part: &[u8]) {
        self.current.0.extend(part.iter().take(NAME_BYTES - self.current.0.len()));
    }

    /// An attribute that grows too long is dropped.
    pub fn push_attribute_value(&mut self, part: &[u8], max_picture_bytes: u64) {
        let (name, value) = &mut self.current;
        let is_picture = name.ends_with(b"src");
        let max_bytes = if is_picture { max_picture_bytes } else { VALUE_BYTES };
        if (value.len() + part.len()) as u64 > max_bytes {
            self.has_lost_picture |= is_picture;
            self.current = Default::default();
        } else if !name.is_empty() {
            value.extend_from_slice(part);
        }
    }

    pub fn end_attribute(&mut self) {
        let (name, value) = &mut self.current;
        let is_named =
            |known: &&str| name.first() == known.as_bytes().first() && known.as_bytes() == name;
        let known = if name.is_empty() { None } else { ATTRIBUTES.iter().copied().find(is_named) };
        if let Some(known) = known.filter(|known| self.attributes.iter().all(|it| it.0 != *known)) {
            self.attributes
                .push((known, String::from_utf8(std::mem::take(value)).unwrap_or_default()));
        }
        name.clear();
        value.clear();
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, value)| value.trim_ascii())
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.get(name)?.parse().ok()
    }

    pub fn content_state(&self) -> Option<State> {
        match &self.name[..] {
            b"script" => Some(State::ScriptData),
            b"style" | b"iframe" | b"noembed" | b"xmp" => Some(State::RawText),
            b"title" | b"textarea" => Some(State::RcData),
            b"plaintext" => Some(State::PlainText),
            _ => None,
        }
    }

    /// Whether a person would not see the element. An equation's MathML is kept out of sight beside
    /// the drawing of it, and is what they see.
    pub fn is_hidden(&self, declared: &Declared) -> bool {
        // React streams the parts of a page hidden, under such ids, and then moves them in place.
        let is_streamed = self.get("id").is_some_and(|id| id.starts_with("S:"));
        let is_equation = || self.name == b"mjx-assistive-mml" || self.has_class(&["katex-mathml"]);
        self.get("hidden").is_some_and(|value| value != "until-found" && !is_streamed)
            || (declared.is_gone() && !is_equation())
    }

    pub fn is_main(&self) -> bool {
        self.name == b"main" || self.get("role") == Some("main")
    }

    /// Whether it leads around a site, and is no part of what the page says.
    pub fn is_menu(&self) -> bool {
        self.name == b"nav"
            || matches!(self.get("role"), Some("navigation" | "search" | "menu" | "menubar"))
    }

    /// Whether the element draws an equation whose MathML is there too.
    pub fn is_drawn_equation(&self) -> bool {
        self.has_class(&["katex-html"])
    }

    /// Whether it brings in rules that are not in the file, such as a browser's for a dark page.
    pub fn brings_rules(&self) -> bool {
        match &self.name[..] {
            b"link" => {
                self.get("rel").is_some_and(|rel| rel.to_ascii_lowercase().contains("style"))
            }
            b"meta" => self.get("name") == Some("color-scheme"),
            b"script" => self.get("src").is_some(),
            _ => false,
        }
    }

    /// Its id and classes are needed only if there are rules to match them.
    pub fn identity(&self, is_whole: bool) -> Identity {
        let part = |name| {
            self.get(name)
                .filter(|it| is_whole && it.len() < IDENTITY_BYTES)
                .unwrap_or_default()
                .into()
        };
        Identity { name: shortened(&self.name).into(), id: part("id"), classes: part("class") }
    }

    /// `style`, with the weight and the slant that the element itself declares.
    pub fn restyle(&self, mut style: Style) -> Style {
        if let Some(weight) = self.css("font-weight") {
            style = style.with(Style::BOLD, weight.starts_with(['b', '6', '7', '8', '9']));
        }
        if let Some(slant) = self.css("font-style") {
            style = style.with(Style::ITALIC, slant.starts_with("italic"));
        }
        style
    }

    pub fn keeps_lines(&self) -> Option<bool> {
        self.css("white-space").map(|value| value.starts_with("pre"))
    }

    pub fn language(&self) -> Option<&str> {
        self.classes().find_map(|it| it.strip_prefix("language-").or(it.strip_prefix("lang-")))
    }

    #[inline]
    pub fn has_class(&self, names: &[&str]) -> bool {
        self.get("class").is_some() && self.classes().any(|class| names.contains(&class))
    }

    fn classes(&self) -> impl Iterator<Item = &str> {
        self.get("class").unwrap_or_default().split_ascii_whitespace()
    }

    fn css(&self, property: &str) -> Option<String> {
        let mut rules = self.get("style")?.rsplit(';').filter_map(|rule| rule.split_once(':'));
        let (_, value) = rules.find(|(name, _)| name.trim().eq_ignore_ascii_case(property))?;
        Some(value.trim().to_ascii_lowercase())
    }
}
