//! Works out how each element is set, and adds its text accordingly.

use super::{Builder, Gap};
use crate::html::css::{Declared, Display, Identity};
use crate::html::element::Kind;
use crate::html::look::{self, Look};
use crate::html::tag::Tag;
use satchel_document::{Paint, Style};
use satchel_io::Result;

/// The `html` and `body` elements. Their tags may be missing, or come before the rules for them.
pub(super) struct Page {
    /// Each with what its attributes declare, and its `style`.
    elements: [(Identity, Declared, String); 2],
    look: Look,
}

impl Default for Page {
    fn default() -> Self {
        let named = |name: &str| Identity { name: name.as_bytes().into(), ..Identity::default() };
        let elements =
            ["html", "body"].map(|name| (named(name), Declared::default(), String::new()));
        Self { elements, look: Look::default() }
    }
}

impl Builder<'_, '_> {
    pub(super) fn declared(&self, tag: &Tag, identity: &Identity) -> Result<Declared> {
        let mut declared = look::of_attributes(tag);
        let style = tag.get("style");
        if style.is_none() && self.sheets.is_empty() {
            return Ok(declared);
        }
        let around = self.stack.iter().rev().map(|open| &open.identity);
        let page = self.page.elements.iter().rev().map(|(identity, ..)| identity);
        let elements = std::iter::once(identity).chain(around).chain(page);
        self.sheets.apply(elements, style, &mut declared, self.flow.draft.budget)?;
        Ok(declared)
    }

    /// Takes the tag of an element that is never among the open ones.
    pub(super) fn pass_over(&mut self, tag: &Tag, declared: &Declared) -> Result<()> {
        let Some(element) = self.page.elements.iter_mut().find(|it| *it.0.name == *tag.name) else {
            let is_painted =
                declared.background != Paint::Unset || declared.has_picture || self.is_unknown(tag);
            let is_behind_cells = is_painted
                && matches!(&tag.name[..], b"thead" | b"tbody" | b"tfoot" | b"col" | b"colgroup");
            // A picture that is laid over its parent may be behind the text beside it.
            if is_behind_cells || declared.is_placed {
                self.format.look.mark_background_unknown();
            }
            return Ok(());
        };
        *element = (
            tag.identity(true),
            look::of_attributes(tag),
            tag.get("style").unwrap_or_default().into(),
        );
        self.style_page()
    }

    pub(super) fn style_page(&mut self) -> Result<()> {
        let Page { elements, look } = &mut self.page;
        *look = Look::default();
        for (index, (_, declared, style)) in elements.iter().enumerate() {
            let (mut declared, around) =
                (*declared, elements[..=index].iter().rev().map(|it| &it.0));
            self.sheets.apply(around, Some(style), &mut declared, self.flow.draft.budget)?;
            look.enter(&declared, self.sheets.has_unknown_rules && index == 0);
        }
        Ok(())
    }

    /// Whether rules that were not read may hold for an element.
    pub(super) fn is_unknown(&self, tag: &Tag) -> bool {
        self.sheets.has_unknown_rules && tag.get("class").or(tag.get("id")).is_some()
    }

    /// What parts an element from the text beside it.
    pub(super) fn gap_around(&self, kind: Kind, tag: &Tag, declared: &Declared) -> Gap {
        let is_box = self.stack.last().is_some_and(|outer| outer.holds_boxes)
            || matches!(declared.display, Some(Display::Block | Display::Boxes))
            || declared.is_set_apart;
        let may_be_box = declared.display == Some(Display::InlineBlock)
            || declared.is_placed
            || self.is_unknown(tag);
        match kind {
            Kind::Inline(Style::SUPERSCRIPT | Style::SUBSCRIPT) => Gap::None,
            _ if self.format.in_code => Gap::None,
            Kind::Inline(Style::PLAIN) | Kind::Link if is_box => Gap::Words,
            _ if is_box || may_be_box => Gap::Figures,
            _ => Gap::None,
        }
    }

    /// That of text at this point.
    pub(super) fn style(&self) -> Style {
        self.format.style
            | Style::PLAIN.with(Style::HIDDEN, self.format.look.hides_text(&self.page.look))
    }

    pub(super) fn push(&mut self, text: &str) {
        let Some(style) = self.flow.draft.admit(text, self.style()) else {
            self.gap = self.gap.max(if text.contains(char::is_whitespace) {
                Gap::Words
            } else {
                Gap::Figures
            });
            return;
        };
        let Some(next) = text.chars().next() else { return };
        let before = || self.text.as_str().chars().next_back().unwrap_or(' ');
        let is_parted = match std::mem::take(&mut self.gap) {
            Gap::None => false,
            Gap::Figures => before().is_ascii_digit() && next.is_ascii_digit(),
            // A price is often set in pieces: `$`, `12`, `.99`.
            Gap::Words => !"$€£¥([ ".contains(before()) && !".,;:!?%)] ".contains(next),
        };
        if is_parted {
            self.text.push(" ", Style::PLAIN);
        }
        let drawn = self.format.look.font.map(|font| font.draw_all(text));
        self.text.push_linked(drawn.as_deref().unwrap_or(text), style, self.format.link.as_deref());
    }
}
