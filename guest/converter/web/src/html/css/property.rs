//! The properties of CSS that change what a text says, or whether it can be seen.

use satchel_document::{Numeral, Paint, Style, SymbolFont};

/// Pixels. What is moved this far to the left or up is meant to be off the page.
const OFF_PAGE: f32 = -900.0;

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
    Ground(Paint),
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
    pub ground: Paint,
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
            Property::Ground(paint) => self.ground = paint,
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
    pub fn doubted(self) -> Option<Self> {
        use Property::*;
        match self {
            Display(self::Display::None) | Invisible(true) | Transparent(true) | Tiny(true) => None,
            Flat(true) | CutsOverflow(true) | Clipped(true) | OffPage(true) => None,
            Placed(false) | SetApart | Struck(_) | Script(_) | Font(_) | Numeral(_) => None,
            Ground(Paint::Unset) => None,
            Display(_) => Some(Display(self::Display::Inline)),
            Colour(_) => Some(Colour(Paint::Unknown)),
            Ground(_) => Some(Picture),
            other => Some(other),
        }
    }
}

/// Hands each property in a list of declarations to `add`, with whether it is important.
pub fn read(declarations: &str, add: &mut dyn FnMut(Property, bool)) {
    for (name, value) in declarations.split(';').filter_map(|it| it.split_once(':')) {
        let (name, value) = (name.trim().to_ascii_lowercase(), value.to_ascii_lowercase());
        let (value, is_important) =
            value.split_once('!').map_or((&*value, false), |it| (it.0, true));
        declare(&name, value.trim(), &mut |property| add(property, is_important));
    }
}

fn declare(name: &str, value: &str, add: &mut dyn FnMut(Property)) {
    use Property::*;
    let is_at_most = |most: f32| pixels(value).is_some_and(|length| length <= most);
    let is_set = !matches!(value, "none" | "normal" | "initial" | "unset" | "inherit");
    match name.trim_start_matches("-webkit-") {
        "display" => add(Display(display(value))),
        "visibility" => add(Invisible(matches!(value, "hidden" | "collapse"))),
        "opacity" => add(Transparent(value.parse::<f32>().is_ok_and(|it| it < 0.03))),
        "font-size" => add(Tiny(is_at_most(1.0))),
        "font" => add(Tiny(value.starts_with("0/"))),
        "height" | "max-height" => add(Flat(is_at_most(1.0))),
        "min-height" => add_if(!is_at_most(1.0), Stretched, add),
        "flex" | "flex-grow" => add(Stretched),
        "bottom" | "right" => add_if(is_at_most(OFF_PAGE), Stretched, add),
        "width" | "min-width" => add_if(value != "auto" && !is_at_most(1.0), SetApart, add),
        "overflow" | "overflow-y" => add(CutsOverflow(matches!(value, "hidden" | "clip"))),
        "clip" => {
            let mut edges = value
                .trim_start_matches("rect")
                .split(['(', ')', ',', ' '])
                .filter(|it| !it.is_empty());
            add(Clipped(edges.all(|edge| pixels(edge).is_some_and(|it| it <= 1.0))));
        }
        "clip-path" => add(Clipped(matches!(value, "inset(50%)" | "inset(100%)"))),
        "left" | "top" | "text-indent" => add(OffPage(is_at_most(OFF_PAGE))),
        "position" => add(Placed(matches!(value, "absolute" | "fixed"))),
        "transition"
        | "transition-property"
        | "animation"
        | "animation-name"
        | "transform"
        | "will-change" => {
            add_if(is_set, Animated, add);
        }
        "float" => add_if(is_set, SetApart, add),
        "padding-top" | "padding-bottom" => add_if(value.ends_with('%'), Stretched, add),
        "margin-top" if pixels(value).is_some_and(|it| it < 0.0) => add(Placed(true)),
        "margin-left" | "margin-right" | "padding-left" | "padding-right" => {
            add_if(is_gap(value), SetApart, add)
        }
        "margin" | "padding" => {
            let mut sides =
                value.split_whitespace().skip(usize::from(value.contains(' '))).step_by(2);
            add_if(sides.any(is_gap), SetApart, add);
        }
        "text-shadow" | "text-stroke" | "text-stroke-width" | "text-fill-color"
        | "mix-blend-mode" | "background-clip" | "filter" | "color-scheme" => {
            add_if(is_set, Effect, add)
        }
        "box-shadow" => add_if(value.contains("inset"), Picture, add),
        "color" => add(Colour(paint(value))),
        "background" | "background-color" => {
            add(Ground(if is_set { paint(value) } else { Paint::Unset }))
        }
        "background-image" => add_if(is_set, Picture, add),
        "text-decoration" | "text-decoration-line" => add(Struck(value.contains("line-through"))),
        "vertical-align" if value == "super" => add(Script(Style::SUPERSCRIPT)),
        "vertical-align" if value == "sub" => add(Script(Style::SUBSCRIPT)),
        "font-family" => add(Font(value.split(',').next().and_then(SymbolFont::named))),
        "list-style" | "list-style-type" => {
            value.split(' ').filter_map(numeral).for_each(|it| add(Numeral(it)))
        }
        _ => {}
    }
}

fn add_if(holds: bool, property: Property, add: &mut dyn FnMut(Property)) {
    if holds {
        add(property);
    }
}

/// Unset if it is transparent.
pub fn paint(value: &str) -> Paint {
    match csscolorparser::parse(value).map(|colour| colour.to_rgba8()) {
        Ok([.., 0]) => Paint::Unset,
        Ok([red, green, blue, 255]) => Paint::rgb([red, green, blue]),
        _ => Paint::Unknown,
    }
}

/// A length, if its unit does not depend on other elements.
pub fn pixels(value: &str) -> Option<f32> {
    let (number, unit) = value.split_at(value.find(char::is_alphabetic).unwrap_or(value.len()));
    let unit = match unit {
        "" | "px" => 1.0,
        "pt" => 4.0 / 3.0,
        "em" | "rem" => 16.0,
        _ => return None,
    };
    Some(number.parse::<f32>().ok()? * unit)
}

/// Whether a margin is as wide as a space.
fn is_gap(value: &str) -> bool {
    value == "auto" || pixels(value).is_some_and(|length| length >= 4.0)
}

fn display(value: &str) -> Display {
    match value {
        "none" => Display::None,
        "inline-block" => Display::InlineBlock,
        "block" | "list-item" | "table-cell" | "table-row" | "table" => Display::Block,
        _ if value.ends_with("flex") || value.ends_with("grid") || value.ends_with("box") => {
            Display::Boxes
        }
        _ => Display::Inline,
    }
}

/// By its name in CSS, or by the `type` of a list.
pub fn numeral(name: &str) -> Option<Numeral> {
    Some(match name {
        "1" | "decimal" => Numeral::Decimal,
        "decimal-leading-zero" => Numeral::TwoDigits,
        "a" | "lower-alpha" | "lower-latin" => Numeral::LowerLetter,
        "A" | "upper-alpha" | "upper-latin" => Numeral::UpperLetter,
        "i" | "lower-roman" => Numeral::LowerRoman,
        "I" | "upper-roman" => Numeral::UpperRoman,
        _ => return None,
    })
}
