//! The properties of CSS that change what a text says, or whether it can be seen.

use satchel_document::{Numeral, Paint, Style, SymbolFont};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Display {
    None,
    Inline,
    InlineBlock,
    /// A box of its own.
    Block,
    /// So is each of its children.
    Boxes,
}

#[derive(Clone, Copy)]
pub enum Property {
    Display(Display),
    Invisible(bool),
    Transparent(bool),
    Tiny(bool),
    /// It has no height.
    Flat(bool),
    CutsOverflow(bool),
    Clipped(bool),
    OffPage(bool),
    /// It is laid over other elements.
    Placed(bool),
    Animated,
    /// Something else gives it room, whatever its height and its place say.
    Stretched,
    /// It keeps its neighbours at a distance.
    SetApart,
    /// A shadow or an outline shows its letters, whatever their colour.
    Effect,
    Colour(Paint),
    Background(Paint),
    Picture,
    Struck(bool),
    Script(Style),
    Font(Option<SymbolFont>),
    Numeral(Numeral),
}

/// What holds for one element.
#[derive(Clone, Copy, Default)]
pub struct Declared {
    pub display: Option<Display>,
    pub is_tiny: Option<bool>,
    pub is_placed: bool,
    pub is_set_apart: bool,
    pub has_effect: bool,
    /// None if it is inherited, and unset if it is transparent.
    pub colour: Option<Paint>,
    pub background: Paint,
    pub has_picture: bool,
    pub is_struck: bool,
    pub script: Style,
    pub font: Option<Option<SymbolFont>>,
    pub numeral: Option<Numeral>,
    is_invisible: Option<bool>,
    is_transparent: bool,
    is_flat: bool,
    cuts_overflow: bool,
    is_clipped: bool,
    is_off_page: bool,
    is_animated: bool,
    is_stretched: bool,
}

impl Declared {
    pub fn set(&mut self, property: Property) {
        match property {
            Property::Display(display) => self.display = Some(display),
            Property::Invisible(is) => self.is_invisible = Some(is),
            Property::Transparent(is) => self.is_transparent = is,
            Property::Tiny(is) => self.is_tiny = Some(is),
            Property::Flat(is) => self.is_flat = is,
            Property::CutsOverflow(does) => self.cuts_overflow = does,
            Property::Clipped(is) => self.is_clipped = is,
            Property::OffPage(is) => self.is_off_page = is,
            Property::Placed(is) => self.is_placed = is,
            Property::Animated => self.is_animated = true,
            Property::Stretched => self.is_stretched = true,
            Property::SetApart => self.is_set_apart = true,
            Property::Effect => self.has_effect = true,
            Property::Colour(paint) => self.colour = Some(paint),
            Property::Background(paint) => self.background = paint,
            Property::Picture => self.has_picture = true,
            Property::Struck(is) => self.is_struck = is,
            Property::Script(script) => self.script = script,
            Property::Font(font) => self.font = Some(font),
            Property::Numeral(numeral) => self.numeral = Some(numeral),
        }
    }

    /// Whether nothing in the element can be seen. What is animated fades or slides in.
    pub fn is_gone(&self) -> bool {
        let has_no_room = (self.is_flat && self.cuts_overflow) || self.is_off_page;
        let is_away = self.is_transparent || self.is_clipped || (has_no_room && !self.is_stretched);
        self.display == Some(Display::None) || (is_away && !self.is_animated)
    }

    pub fn is_invisible(&self) -> Option<bool> {
        self.is_invisible.map(|is| is && !self.is_animated)
    }
}

impl Property {
    /// Whether it is how pages fold away the tabs and slides that their scripts show.
    pub fn folds_away(self) -> bool {
        use Property::*;
        matches!(
            self,
            Display(self::Display::None)
                | Invisible(true)
                | Transparent(true)
                | Flat(true)
                | OffPage(true)
        )
    }

    /// What is left of it if it may or may not hold: it can show text, but hides none.
    pub fn if_uncertain(self) -> Option<Self> {
        use Property::*;
        match self {
            Display(self::Display::None) | Invisible(true) | Transparent(true) | Tiny(true) => None,
            Flat(true) | CutsOverflow(true) | Clipped(true) | OffPage(true) => None,
            Placed(false) | SetApart | Struck(_) | Script(_) | Font(_) | Numeral(_) => None,
            Background(Paint::Unset) => None,
            Display(_) => Some(Display(self::Display::Inline)),
            Colour(_) => Some(Colour(Paint::Unknown)),
            Background(_) => Some(Picture),
            other => Some(other),
        }
    }
}
