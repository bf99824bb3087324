//! What CSS and the old attributes of HTML make of an element's text.

use super::css::{self, Declared, Display, Property};
use super::tag::Tag;
use satchel_document::{Paint, SymbolFont};

/// What an element hands down to those inside it.
#[derive(Clone, Copy, Default)]
pub(super) struct Look {
    /// None for the page's, and unset if it is transparent.
    colour: Option<Paint>,
    background: Paint,
    has_effect: bool,
    is_invisible: bool,
    is_tiny: bool,
    pub font: Option<SymbolFont>,
}

impl Look {
    /// `is_unknown` tells that rules which were not read may hold for the element too.
    pub fn enter(&mut self, declared: &Declared, is_unknown: bool) {
        if is_unknown {
            *self = Self {
                colour: Some(Paint::Unknown),
                background: Paint::Unknown,
                font: self.font,
                ..Self::default()
            };
        }
        if declared.is_placed {
            self.background = Paint::Unknown;
        }
        self.colour = declared.colour.or(self.colour);
        self.background = if declared.has_picture {
            Paint::Unknown
        } else {
            declared.background.or(self.background)
        };
        self.has_effect |= declared.has_effect;
        self.is_invisible = declared.is_invisible().unwrap_or(self.is_invisible);
        self.is_tiny = declared.is_tiny.unwrap_or(self.is_tiny);
        self.font = declared.font.unwrap_or(self.font);
    }

    /// An element around this one has ended before it, and `outer` was around that.
    pub fn leave_early(&mut self, outer: Self) {
        *self = Self { colour: Some(Paint::Unknown), ..outer };
    }

    /// Something that is not among the open elements may paint behind the rest of this one.
    pub fn mark_background_unknown(&mut self) {
        self.background = Paint::Unknown;
    }

    /// Pages that hide their body show it again by script, so only its colours count.
    #[inline]
    pub fn hides_text(&self, page: &Self) -> bool {
        let colour = self.colour.or(page.colour).unwrap_or(Paint::BLACK);
        let has_no_contrast = colour == Paint::Unset
            || colour.is_lost_on(self.background.or(page.background).or(Paint::WHITE));
        self.is_invisible
            || self.is_tiny
            || (has_no_contrast && !self.has_effect && !page.has_effect)
    }
}

/// What a browser makes of a tag before any rule of the page.
pub(super) fn of_attributes(tag: &Tag) -> Declared {
    let mut declared = Declared::default();
    // These old attributes take digits without their sign, and more that CSS does not.
    let paint = |value| css::paint(value).or(Paint::Unknown);
    match &tag.name[..] {
        b"a" | b"button" | b"input" | b"select" | b"textarea" | b"mark" => {
            declared.set(Property::Colour(Paint::Unknown));
            declared.set(Property::Tiny(false));
        }
        b"table" => declared.set(Property::Tiny(false)),
        b"font" => {
            declared.colour = tag.get("color").map(paint);
            declared.is_tiny = tag.get("size").map(|_| false);
            declared.font = tag.get("face").map(SymbolFont::named);
        }
        b"body" => declared.colour = tag.get("text").map(paint),
        b"ol" | b"li" => declared.numeral = tag.get("type").and_then(css::numeral),
        _ => {}
    }
    declared.background = tag.get("bgcolor").map(paint).unwrap_or_default();
    declared.has_picture = tag.get("background").is_some();
    // The names that Tailwind and Bootstrap give it, whose sheets are seldom in the file.
    if tag.has_class(&["flex", "inline-flex", "d-flex", "grid"]) {
        declared.display = Some(Display::Boxes);
    }
    declared
}
